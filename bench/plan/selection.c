#include "plan/selection.h"
#include "plan/search_space.h"
#include "run/kernel_runner.h"

/* A name without its form's prefix asks for that variant in every form. */
static bool is_named(const Workload *workload, const Offer *offer, const char *name) {
    return equal(name, offer->candidate.name) ||
           equal(name, offer->candidate.name + strlen(workload->prefix));
}

static bool is_wanted(const Workload *workload, const Offer *offer, const char *name) {
    return offer->suits && (equal(name, "all") || (equal(name, "default") && offer->by_default) ||
                            is_named(workload, offer, name));
}

static bool suits_any(const Testbed *testbed, const GPtrArray *workloads, const char *name) {
    g_autoptr(GString) known = g_string_new("");
    bool listed = catalog_owner(name);
    EACH (const Workload, workload, workloads) {
        g_autoptr(GPtrArray) offers = catalog_offers(&testbed->toolchain, workload);
        g_string_append_printf(known, "\n  %s:", workload->kernel.name);
        EACH (const Offer, offer, offers) {
            if (is_wanted(workload, offer, name))
                return true;
            listed |= is_named(workload, offer, name);
            if (offer->suits)
                g_string_append_printf(known, " %s", offer->candidate.name);
        }
    }
    if (!listed)
        die("unknown variant '%s'. Use all, default, or some of these:%s", name, known->str);
    return false;
}

/* A variant that suits none of the kernels gets rows that say why. */
static Candidate *misfit(const Workload *workload, const GPtrArray *offers, const char *name) {
    EACH (Offer, offer, offers)
        if (is_named(workload, offer, name))
            return &offer->candidate;
    return NEW(Candidate, text("%s%s", workload->prefix, name), .switches = g_ptr_array_new(),
               .skip = text("belongs to another kernel, such as %s", catalog_owner(name)));
}

static GPtrArray *choose_candidates(const Testbed *testbed, const Workload *workload,
                                    const GPtrArray *names, const GPtrArray *misfits) {
    const Settings *settings = &testbed->settings;
    GPtrArray *chosen = g_ptr_array_new();
    if (settings->exhaustive || equal(settings->command, "tune")) {
        Space space = space_new(&testbed->toolchain, REWRITE_DIRECTIVES, workload_nest(workload),
                                workload->prefix);
        g_autoptr(GArray) points =
            space_around(&space, (Point){{0}}, settings->exhaustive ? ALL_AXES : space.stage[0]);
        for (guint i = 0; i < points->len; i++)
            add(chosen, space_candidate(&space, g_array_index(points, Point, i)));
    } else if (*settings->directive) {
        add(chosen, catalog_custom(workload, settings->directive));
    } else {
        g_autoptr(GPtrArray) offers = catalog_offers(&testbed->toolchain, workload);
        EACH (const Offer, offer, offers)
            EACH (const char, name, names)
                if (is_wanted(workload, offer, name) && !g_ptr_array_find(chosen, offer, NULL))
                    add(chosen, &offer->candidate);
        EACH (const char, name, misfits)
            add(chosen, misfit(workload, offers, name));
    }
    return chosen;
}

/* Each candidate with each of a macro's values. A library has no use for them. */
static GPtrArray *with_values(const GPtrArray *candidates, const Macro *macro) {
    GPtrArray *all = g_ptr_array_new();
    EACH (const Candidate, candidate, candidates)
        EACH (const char, value, macro->values) {
            Candidate *copy = g_memdup2(candidate, sizeof *candidate);
            if (candidate->tier != TIER_BASELINE) {
                copy->name = text("%s-%s=%s", candidate->name, macro->name, value);
                copy->role = value_index ? ROLE_NONE : candidate->role;
                copy->switches = g_ptr_array_copy(candidate->switches, NULL, NULL);
                add(copy->switches, text("%s=%s", macro->name, value));
            }
            if (candidate->tier != TIER_BASELINE || !value_index)
                add(all, copy);
        }
    return all;
}

/* A user's kernel has sizes that suit it; a shipped one's largest is for its tuned variants. */
static GArray *size_to_tune(const Workload *workload) {
    const GArray *sizes = workload->sizes;
    guint index = workload->kernel.source.own ? sizes->len - 1 : sizes->len / 2;
    return settings_sizes(text("%.0f", g_array_index(sizes, double, index)));
}

GPtrArray *select_workloads(const Testbed *testbed) {
    const Settings *settings = &testbed->settings;
    g_autoptr(GPtrArray) beside = g_ptr_array_new();
    testbed_add_units(testbed, beside);
    g_autoptr(GPtrArray) all = catalog_open(testbed, settings->kernel, beside);
    g_autoptr(GPtrArray) names = settings_list(*settings->variant ? settings->variant : "default");
    g_autoptr(GPtrArray) misfits = g_ptr_array_new();
    EACH (const char, name, names)
        if (!suits_any(testbed, all, name))
            add(misfits, name);
    bool tuning = equal(settings->command, "tune");
    GPtrArray *workloads = g_ptr_array_new();
    g_autoptr(GPtrArray) macros = settings_macros(settings->define);
    EACH (Workload, workload, all) {
        workload->candidates = choose_candidates(testbed, workload, names, misfits);
        EACH (const Macro, macro, macros)
            if (!tuning && macro->values->len > 1)
                workload->candidates = with_values(workload->candidates, macro);
        if (!workload->candidates->len)
            continue;
        kernel_pattern(testbed, &workload->kernel);
        if (*settings->sizes)
            workload->sizes = settings_sizes(settings->sizes);
        else if (settings->exhaustive || tuning)
            workload->sizes = size_to_tune(workload);
        add(workloads, workload);
    }
    return workloads;
}

const Candidate *select_baseline(const Testbed *testbed, const Workload *workload) {
    g_autoptr(GPtrArray) offers = catalog_offers(&testbed->toolchain, workload);
    EACH (const Offer, offer, offers)
        if (offer->candidate.tier == TIER_BASELINE && !offer->candidate.skip)
            return &offer->candidate;
    return NULL;
}

void select_units(const Testbed *testbed, const GPtrArray *workloads, GPtrArray *units) {
    EACH (const Workload, workload, workloads) {
        g_autoptr(GPtrArray) candidates = g_ptr_array_copy(workload->candidates, NULL, NULL);
        if (select_baseline(testbed, workload))
            add(candidates, select_baseline(testbed, workload));
        kernel_runner_add_units(testbed, &workload->kernel, candidates, units);
    }
}

guint select_count(const GPtrArray *workloads) {
    guint count = 0;
    EACH (const Workload, workload, workloads)
        count += workload->candidates->len;
    return count;
}

GPtrArray *select_part(const GPtrArray *workloads, int part, int parts) {
    GPtrArray *chosen = g_ptr_array_new();
    gint64 place = 0, count = select_count(workloads);
    EACH (const Workload, workload, workloads) {
        Workload *own = g_memdup2(workload, sizeof *workload);
        own->candidates = g_ptr_array_new();
        EACH (const Candidate, candidate, workload->candidates)
            if (place++ * parts / count == part - 1)
                add(own->candidates, candidate);
        if (own->candidates->len)
            add(chosen, own);
    }
    return chosen;
}
