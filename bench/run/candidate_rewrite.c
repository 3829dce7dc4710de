#include "run/candidate_rewrite.h"
#include "base/fields.h"

int get_granted_assumptions(const Settings *settings) {
    g_autoptr(GPtrArray) names = split(settings->assume, ", ");
    int kinds = 0;
    EACH (const char, name, names) {
        int index = choice_of(assumption_names, name);
        if (index < 0)
            die("ASSUME has the unknown value '%s'; the values are %s", name,
                replace(spell_assumption_kinds(~0), ",", ", "));
        kinds |= 1 << index;
    }
    return kinds;
}

static const Rewrite *rewrite_with_switches(const Testbed *testbed, const Target *target,
                                            const GPtrArray *switches, bool is_launch) {
    ScheduleOptions options =
        parse_schedule_options(switches, is_launch, !toolchain_has(&testbed->toolchain, "cpu"));
    return rewrite_target(target, &options, get_granted_assumptions(&testbed->settings));
}

const Rewrite *rewrite_as_candidate(const Testbed *testbed, const Target *target,
                                    const Candidate *candidate) {
    const Rewrite *rewrite = rewrite_with_switches(testbed, target, candidate->switches,
                                                   candidate->kind == REWRITE_LAUNCH);
    return !rewrite->nest.preconditions.refusal && rewrite->kind == candidate->kind ? rewrite
                                                                                    : NULL;
}

bool is_question(const Testbed *testbed, const Rewrite *rewrite) {
    return get_assumption_kinds(&rewrite->nest.preconditions) &
           ~get_granted_assumptions(&testbed->settings);
}

const Rewrite *rewrite_as_plain_launch(const Testbed *testbed, const Target *target) {
    g_autoptr(GPtrArray) no_switches = g_ptr_array_new();
    return rewrite_with_switches(testbed, target, no_switches, true);
}

const char *explain_unshaped(const Testbed *testbed, const Target *target) {
    return rewrite_as_plain_launch(testbed, target)->nest.preconditions.reason;
}
