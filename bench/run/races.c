#include "run/races.h"
#include "base/files.h"
#include "toolchain/build.h"

static Unit *race_unit(const Testbed *testbed, const Kernel *kernel, const GPtrArray *switches) {
    g_autoptr(GPtrArray) all = g_ptr_array_copy(kernel->switches, NULL, NULL);
    g_ptr_array_extend(all, (GPtrArray *)switches, NULL, NULL);
    return unit_for(&testbed->toolchain, UNIT_RACE, kernel->source, all);
}

/* With the candidate's values for the kernel's own macros. */
static Unit *unit_with(const Testbed *testbed, const Kernel *kernel, const Candidate *candidate,
                       const char *list) {
    g_autoptr(GPtrArray) switches = split(list, ";");
    EACH (const char, entry, candidate->switches)
        if (unit_switch(kernel->switches, text("%.*s", (int)strcspn(entry, "="), entry)) &&
            !contains(kernel->switches, entry))
            add(switches, entry);
    return race_unit(testbed, kernel, switches);
}

/* Every loop that OFFLOAD declares parallel, whatever a directive makes of it. Under `parallel for`
 * a shared scalar is really shared, but the loop's own clauses may need a target. */
static Unit *nest_unit(const Testbed *testbed, const Kernel *kernel, const Candidate *candidate) {
    Unit *unit = unit_with(testbed, kernel, candidate,
                           "DIRECTIVE=parallel for schedule(runtime); COLLAPSE=6");
    return unit->error ? unit_with(testbed, kernel, candidate, "COLLAPSE=6") : unit;
}

/* The loop may have a schedule of its own. */
static Unit *inner_unit(const Testbed *testbed, const Kernel *kernel, const Candidate *candidate) {
    Unit *unit = unit_with(testbed, kernel, candidate,
                           "INNER_ALONE; INNER_DIRECTIVE=parallel for schedule(runtime)");
    return unit->error
               ? unit_with(testbed, kernel, candidate, "INNER_ALONE; INNER_DIRECTIVE=parallel for")
               : unit;
}

void races_add_units(const Testbed *testbed, const Kernel *kernel, const Candidate *candidate,
                     GPtrArray *units) {
    if (!toolchain_has(&testbed->toolchain, "archer"))
        return;
    /* Clauses in the user's directive may be what makes the loop right. */
    const char *own = candidate->custom ? unit_switch(candidate->switches, "DIRECTIVE") : "";
    if (kernel->source.own && !g_regex_match_simple("private|reduction|linear|ordered", own, 0, 0))
        add(units, nest_unit(testbed, kernel, candidate));
    if (kernel->source.own && (unit_switch(candidate->switches, "INNER_DIRECTIVE") ||
                               (candidate->code && kernel->loops.inner > 0)))
        add(units, inner_unit(testbed, kernel, candidate));
    if (candidate->custom)
        add(units, race_unit(testbed, kernel, candidate->switches));
}

/* The array that holds an address, from the lines "array ADDRESS BYTES NAME". */
static const char *array_at(const Reply *reply, guint64 address) {
    const char *name = "a variable";
    EACH (const char, line, reply->lines) {
        char *rest = (char *)line_value(line, "array");
        guint64 start = rest ? g_ascii_strtoull(rest, &rest, 16) : 0;
        if (rest && address - start < g_ascii_strtoull(rest, &rest, 10))
            name = text("an element of%s", rest);
    }
    return name;
}

/* The sanitizer reports two accesses, each with its stack. */
static const char *describe_race(const Reply *reply) {
    g_autoptr(GRegex) pattern =
        g_regex_new("(read|write) of size \\d+ at 0x(\\w+).*\n(?:frame .*\n)*?"
                    "frame .*/(.*\\.[ch]:\\d+)\n",
                    G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    const char *accesses[2] = {NULL, NULL}, *target = "";
    g_regex_match(pattern, reply->log, 0, &match);
    for (int i = 0; i < 2 && g_match_info_matches(match); i++, g_match_info_next(match, NULL)) {
        bool writes = g_ascii_tolower(*keep(g_match_info_fetch(match, 1))) == 'w';
        accesses[i] =
            text("%s at %s", writes ? "written" : "read", keep(g_match_info_fetch(match, 3)));
        target = array_at(reply, g_ascii_strtoull(keep(g_match_info_fetch(match, 2)), NULL, 16));
    }
    const char *what = accesses[0] ? text("%s is %s, and %s by another thread", target, accesses[0],
                                          accesses[1] ? accesses[1] : "used")
                                   : "two threads use one place, and one writes it";
    return text("a race, at size %s: %s. The threads must not repeat or depend on each other's "
                "iterations; a reduction, an atomic, a variable declared in the loop or a second "
                "array can cure that",
                reply->note, what);
}

static RaceCheck run_check(const Testbed *testbed, const Kernel *kernel, const Unit *unit,
                           const GArray *sizes) {
    enum { MOST_SIZES = 3 };
    if (unit->error)
        return (RaceCheck){NULL, text("not run: for the host, %s", unit->error)};
    g_autoptr(GPtrArray) argv = split(
        "env -u OMP_THREAD_LIMIT -u OMP_TARGET_OFFLOAD -u UBSAN_OPTIONS OMP_TOOL=enabled "
        "OMP_DYNAMIC=false "
        "OMP_WAIT_POLICY=passive KMP_TEAMS_THREAD_LIMIT=64 KMP_WARNINGS=off KMP_AFFINITY=disabled",
        " ");
    add(argv, text("OMP_TOOL_LIBRARIES=%s/libarcher.so", testbed->toolchain.runtime));
    g_autofree char *symbolizer = g_find_program_in_path("addr2line");
    add(argv, text("TSAN_OPTIONS=ignore_noninstrumented_modules=1 halt_on_error=1 exitcode=66 "
                   "atexit_sleep_ms=0 color=never stack_trace_format='frame %%s:%%l' "
                   "external_symbolizer_path='%s'",
                   symbolizer ? symbolizer : ""));
    add(argv, unit_product(unit, "race.out"));
    add(argv, testbed->settings.seed);
    add(argv, kernel_pattern(testbed, kernel));
    for (guint i = 0; i < MIN(sizes->len, MOST_SIZES); i++)
        add(argv, text("%.0f", g_array_index(sizes, double, sizes->len - 1 - i)));
    add(argv, NULL);
    g_auto(Reply) reply = reply_of((const char **)argv->pdata, 60);
    if (reply.status == STATUS_WRONG)
        return (RaceCheck){describe_race(&reply), "failed"};
    return (RaceCheck){NULL, reply.status == STATUS_OK ? RACE_CHECK_PASSED
                                                       : text("not run: %s", reply.note)};
}

RaceCheck races_check(const Testbed *testbed, const Kernel *kernel, const Candidate *candidate,
                      const GArray *sizes) {
    static GHashTable *done;
    done = done ? done : g_hash_table_new(NULL, NULL);
    const char *lack = toolchain_lacks(&testbed->toolchain, "archer");
    if (lack && (kernel->source.own || candidate->custom))
        return (RaceCheck){NULL, text("not run: it %s", lack)};

    g_autoptr(GPtrArray) units = g_ptr_array_new();
    races_add_units(testbed, kernel, candidate, units);
    build_units(&testbed->toolchain, units);
    RaceCheck result = {NULL, units->len ? RACE_CHECK_PASSED : ""};
    EACH (Unit, unit, units) {
        if (!g_hash_table_contains(done, unit)) {
            RaceCheck check = run_check(testbed, kernel, unit, sizes);
            g_hash_table_insert(done, unit, g_memdup2(&check, sizeof check));
        }
        const RaceCheck *check = g_hash_table_lookup(done, unit);
        if (check->race)
            return *check;
        result = equal(check->outcome, RACE_CHECK_PASSED) ? result : *check;
    }
    return result;
}
