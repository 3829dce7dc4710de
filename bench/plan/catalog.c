#include "plan/catalog.h"
#include "base/files.h"
#include "source/frontend/directive_summary.h"
#include "toolchain/build.h"

static const char *const default_kernels = "matmul transform adjacency outlinks gemv";

static const char *table_path(const char *kernel) {
    return text("variants/%s/variants.txt", kernel);
}

static bool is_shipped(const char *name) {
    return !strchr(name, '/') && exists(text("%s/%s", home(), table_path(name)));
}

static GPtrArray *shipped_names(void) {
    GPtrArray *names = split(default_kernels, " ");
    g_autoptr(GDir) folder = g_dir_open(text("%s/variants", home()), 0, NULL);
    for (const char *name; (name = g_dir_read_name(folder));)
        if (is_shipped(name) && !contains(names, name))
            add(names, text("%s", name));
    return names;
}

static Workload locate(const char *name) {
    if (is_shipped(name))
        return (Workload){{name, .source = {text("variants/%s/%s.c", name, name), false}},
                          .table = table_read(table_path(name))};
    if (!g_str_has_suffix(name, ".c"))
        die("unknown kernel '%s'. The kernels are %s; or give the path of your own .c file", name,
            join(shipped_names(), ", "));
    if (!g_file_test(name, G_FILE_TEST_IS_REGULAR))
        die("there is no kernel file %s", name);
    const char *file = name_of(name);
    if (strpbrk(file, "\"\\:;=%|") || equal(file, ".c") || !g_utf8_validate(file, -1, NULL))
        die("make cannot build a file named %s: leave \" \\ : ; = %% and | out of its name", file);
    return (Workload){{text("%.*s", (int)strlen(file) - 2, file), .source = {name, true}},
                      .table = table_read("variants/own-kernel.txt")};
}

static void add_form(GPtrArray *workloads, Workload workload, const Line *form) {
    workload.prefix = form ? form->tags->pdata[0] : "";
    workload.kernel.form = form ? form->tags->pdata[1] : "";
    workload.kernel.switches = form ? form->switches : g_ptr_array_new();
    add(workloads, g_memdup2(&workload, sizeof workload));
}

static GPtrArray *forms_of(const char *name) {
    GPtrArray *forms = g_ptr_array_new();
    Workload workload = locate(name);
    EACH (const Line, line, workload.table)
        if (equal(line->name, "form"))
            add_form(forms, workload, line);
    if (!forms->len)
        add_form(forms, workload, NULL);
    return forms;
}

Nest workload_nest(const Workload *workload) {
    return (Nest){(int)workload->kernel.loops.depth, workload->kernel.loops.inner > 0};
}

/* How many times a kernel's arrays, or its FLOPS, exceed what a default run should be given. */
static double excess(const Testbed *testbed, const Kernel *kernel, double size) {
    Description needs = kernel_describe(testbed, kernel, size);
    bool cpu = toolchain_has(&testbed->toolchain, "cpu");
    return fmax(needs.bytes / (cpu ? 3e8 : 2e9), needs.flops / (cpu ? 1e9 : 1e10));
}

/* The table's sizes are too large for work that outgrows the nest's depth, as n-body sums do. */
static GArray *fit_sizes(const Testbed *testbed, const Kernel *kernel, GArray *sizes) {
    if (!kernel->source.own || *testbed->settings.sizes)
        return sizes;
    double largest = g_array_index(sizes, double, sizes->len - 1);
    double growth = excess(testbed, kernel, largest) / excess(testbed, kernel, floor(largest / 2));
    if (excess(testbed, kernel, largest) <= 1 || growth < 1.5 * exp2(kernel->loops.depth))
        return sizes;
    while (largest >= 8 && excess(testbed, kernel, largest) > 1)
        largest = floor(largest / 2);
    return settings_sizes(text("%.0f %.0f %.0f", floor(largest / 4), floor(largest / 2), largest));
}

GPtrArray *catalog_open(const Testbed *testbed, const char *list, const GPtrArray *beside) {
    GPtrArray *workloads = g_ptr_array_new();
    g_autoptr(GPtrArray) names = settings_list(*list ? list : default_kernels);
    EACH (const char, name, names) {
        GPtrArray *forms = forms_of(name);
        const char *called = ((Workload *)forms->pdata[0])->kernel.name;
        EACH (const Workload, other, workloads)
            if (!g_ascii_strcasecmp(other->kernel.name, called))
                die("two kernels are named %s: rename one of the files", called);
        g_ptr_array_extend_and_steal(workloads, forms);
    }
    g_autoptr(GPtrArray) units =
        beside ? g_ptr_array_copy((GPtrArray *)beside, NULL, NULL) : g_ptr_array_new();
    EACH (Workload, workload, workloads) {
        kernel_define(testbed, &workload->kernel);
        kernel_add_units(testbed, &workload->kernel, units);
    }
    build_units(&testbed->toolchain, units);
    EACH (Workload, workload, workloads) {
        kernel_open(testbed, &workload->kernel);
        EACH (const Line, line, workload->table)
            if (!workload->sizes && equal(line->name, "sizes") &&
                line_suits_device(line, &testbed->toolchain) &&
                line_suits_nest(line, workload_nest(workload)))
                workload->sizes = fit_sizes(testbed, &workload->kernel,
                                            settings_sizes(join(line->switches, " ")));
    }
    return workloads;
}

/* A line whose name ends in * stands for every line of directives.txt. Its tags name the sets of
 * those that run by default. */
static void expand(GPtrArray *lines, const Line *wildcard) {
    EACH (const Line, shared, table_read("variants/directives.txt")) {
        Line *line = NEW(Line, replace(wildcard->name, "*", shared->name),
                         g_ptr_array_copy(shared->tags, NULL, NULL),
                         g_ptr_array_copy(wildcard->switches, NULL, NULL));
        g_ptr_array_extend(line->switches, shared->switches, NULL, NULL);
        if (!contains(wildcard->tags, shared->tags->pdata[0]))
            add(line->tags, "extra");
        add(lines, line);
    }
}

static GPtrArray *variant_lines(const Workload *workload) {
    GPtrArray *lines = g_ptr_array_new();
    EACH (const Line, line, workload->table) {
        if (g_str_has_suffix(line->name, "*"))
            expand(lines, line);
        else if (!equal(line->name, "sizes") && !equal(line->name, "form"))
            add(lines, line);
    }
    return lines;
}

static Candidate candidate_of(const Workload *workload, const Line *line) {
    Candidate candidate = {text("%s%s", workload->prefix, line->name), TIER_DIRECTIVE,
                           .switches = line->switches};
    EACH (const char, tag, line->tags)
        if (choice_of(tier_names, tag) > 0)
            candidate.tier = choice_of(tier_names, tag);
    if (candidate.tier == TIER_DIRECTIVE && !line->switches->len)
        candidate.role = ROLE_PLAIN;
    return candidate;
}

static const char *unsuited(const Line *line) {
    const char *trait = line_tag(line, "if-");
    if (!trait)
        return "does not suit this kernel's loops";
    return equal(trait, "inner") ? "needs a loop with INNER() before it"
                                 : text("needs a nest with OFFLOAD(%c) or deeper", *trait);
}

GPtrArray *catalog_offers(const Toolchain *toolchain, const Workload *workload) {
    GPtrArray *offers = g_ptr_array_new();
    g_autoptr(GPtrArray) lines = variant_lines(workload);
    EACH (const Line, line, lines) {
        Offer *offer = NEW(Offer, candidate_of(workload, line),
                           !contains(line->tags, "extra") && line_suits_device(line, toolchain),
                           line_suits_nest(line, workload_nest(workload)));
        if (!offer->suits)
            offer->candidate.skip = unsuited(line);
        else if (line_tag(line, "needs-"))
            offer->candidate.skip = toolchain_lacks(toolchain, line_tag(line, "needs-"));
        add(offers, offer);
    }
    return offers;
}

Candidate *catalog_custom(const Workload *workload, const char *directive) {
    GPtrArray *switches = g_ptr_array_new();
    add(switches, text("DIRECTIVE=%s", directive));
    if (summarize_directives(directive)->clause_kinds & CLAUSE_REDUCTION)
        add(switches, "WHOLE_DIRECTIVE");
    return NEW(Candidate, text("%scustom", workload->prefix),
               summarize_directives(directive)->leaves & LEAF_TARGET ? TIER_DIRECTIVE : TIER_HOST,
               .switches = switches, .custom = true);
}

/* Rows that stand for the variants of a kernel, with only their names, forms and tiers. */
static GHashTable *listed_rows(const char *kernel) {
    GHashTable *listed = row_set_new();
    g_autoptr(GPtrArray) forms = forms_of(kernel);
    EACH (const Workload, form, forms) {
        g_autoptr(GPtrArray) lines = variant_lines(form);
        EACH (const Line, line, lines) {
            Candidate candidate = candidate_of(form, line);
            g_hash_table_add(listed, NEW(Row, kernel, candidate.name, form->kernel.form,
                                         .tier = candidate.tier, .role = candidate.role));
        }
    }
    return listed;
}

const char *catalog_owner(const char *variant) {
    g_autoptr(GPtrArray) kernels = shipped_names();
    EACH (const char, kernel, kernels) {
        g_autoptr(GHashTable) listed = listed_rows(kernel);
        if (g_hash_table_contains(listed, &(Row){.kernel = kernel, .variant = variant}))
            return kernel;
    }
    return NULL;
}

void catalog_annotate(const GPtrArray *rows) {
    g_autoptr(GPtrArray) kernels = shipped_names();
    EACH (const char, kernel, kernels) {
        g_autoptr(GHashTable) listed = listed_rows(kernel);
        g_autoptr(GPtrArray) forms = forms_of(kernel);
        EACH (Row, row, rows) {
            if (g_ascii_strcasecmp(row->kernel, kernel))
                continue;
            const Row *known =
                g_hash_table_lookup(listed, &(Row){.kernel = kernel, .variant = row->variant});
            if (known && !row->tier)
                row->tier = known->tier, row->role = known->role;
            EACH (const Workload, form, forms)
                if (!*row->form &&
                    !g_ascii_strncasecmp(row->variant, form->prefix, strlen(form->prefix)))
                    row->form = form->kernel.form;
        }
    }
}
