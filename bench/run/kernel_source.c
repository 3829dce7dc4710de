#include "run/kernel_source.h"
#include "base/files.h"
#include "run/candidate_rewrite.h"
#include "source/codegen/copies.h"
#include "source/dataflow/targets.h"
#include "source/dataflow/traits.h"
#include "source/frontend/directive_summary.h"
#include "source/frontend/frontend.h"
#include "toolchain/build.h"

const char *kernel_source_problem(const Testbed *testbed) {
    const char *lack = toolchain_lacks(&testbed->toolchain, "libclang");
    return testbed->toolchain.prebuilt ? "this pack has no compiler"
           : lack                      ? text("that %s", lack)
                                       : NULL;
}

static Unit *unit_to_read(const Testbed *testbed, const Kernel *kernel,
                          const Candidate *candidate) {
    if (kernel_source_problem(testbed) || candidate->code ||
        unit_switch(candidate->switches, "SOURCE"))
        return NULL;
    g_autoptr(GPtrArray) switches = g_ptr_array_copy(kernel->switches, NULL, NULL);
    EACH (const char, entry, candidate->switches)
        if (unit_switch_is_source(entry) && !g_str_has_prefix(entry, "FLAGS="))
            add(switches, entry);
    return unit_for(&testbed->toolchain, UNIT_SYNTAX, kernel->source, switches);
}

void kernel_source_add_units(const Testbed *testbed, const Kernel *kernel,
                             const Candidate *candidate, GPtrArray *units) {
    Unit *unit = unit_to_read(testbed, kernel, candidate);
    if (unit)
        add(units, unit);
}

const GPtrArray *kernel_source_targets(const Testbed *testbed, const Kernel *kernel,
                                       const Candidate *candidate) {
    static GHashTable *read;
    read = read ? read : g_hash_table_new(NULL, NULL);
    Unit *unit = unit_to_read(testbed, kernel, candidate);
    if (g_hash_table_contains(read, unit))
        return g_hash_table_lookup(read, unit);
    GPtrArray *targets = g_ptr_array_new();
    g_hash_table_insert(read, unit, targets);
    if (unit)
        build_unit(&testbed->toolchain, unit);
    if (!unit || unit->error)
        return targets;
    const char *path = keep(realpath(
        kernel->source.own ? kernel->source.path : text("%s/%s", home(), kernel->source.path),
        NULL));
    Codebase *codebase = codebase_create("", true);
    codebase_add_unit(codebase, read_file(unit_product(unit, "description")));
    g_autoptr(GPtrArray) all = find_targets(codebase);
    EACH (const Target, target, all)
        if (equal(target->file->path, path))
            add(targets, target);
    return targets;
}

const Rewrite *kernel_source_rewrite(const Testbed *testbed, const Target *target,
                                     const Candidate *candidate) {
    /* OFFLOAD stands for any directive, so a rewrite must write its own. */
    const Rewrite *rewrite = unit_switch(candidate->switches, "KEEP_DIRECTIVE")
                                 ? NULL
                                 : rewrite_as_candidate(testbed, target, candidate);
    return rewrite && !is_question(testbed, rewrite) ? rewrite : NULL;
}

bool kernel_source_is_region(const Target *target, const Region *region) {
    const Directive *first = get_first_directive(target);
    for (int line = get_directive_line(first); line <= file_get_line(target->file, first->span.end);
         line++)
        if (equal(region->region, text("%s:%d", target->file->name, line)))
            return true;
    return false;
}

/* Without offbench's own macros, and without the indentation that all of its lines have. */
static const char *pasteable(const Target *target, const Rewrite *rewrite) {
    g_autoptr(GRegex) own = g_regex_new(
        text("^[ \\t]*(OWN_DIRECTIVE\\(\\d\\)|OBSERVE\\(\\);)\\r?\\n|^\\Q%s\\E|OBSERVE\\(\\); *",
             file_get_indent(target->file, target->nest->span.begin)),
        G_REGEX_MULTILINE, 0, NULL);
    return keep(g_regex_replace_literal(own, valid_text(rewrite->code), -1, 0, "", 0, NULL));
}

void kernel_source_annotate(Region *region, const GPtrArray *targets, const Unit *unit, bool gpu) {
    EACH (const Target, target, targets) {
        if (!kernel_source_is_region(target, region))
            continue;
        const Rewrite *built = kernel_source_as_built(target, unit);
        region->directive = *built->directives ? built->directives : describe_directives(target);
        region->code = pasteable(target, built);
        region->traits = find_traits(target, region->directive, gpu);
        /* OBSERVE outside an inner parallel loop sees only each team's first thread. */
        if (region->threads == 1 && gpu &&
            summarize_directives(region->directive)->inner_leaves & LEAF_PARALLEL)
            region->threads = NAN;
    }
}

/* Adds the edit that replaces OFFLOAD or INNER by the pragmas that the compiler got for it. */
static void expand_macro(Rewrite *rewrite, const Directive *directive, const Unit *unit,
                         GPtrArray *texts) {
    const Target *target = rewrite->nest.target;
    const SourceFile *file = target->file;
    const char *indent = file_get_indent(file, directive->span.begin), *lines = "";
    EACH (const Pragma, pragma, unit->pragmas)
        if (equal(pragma->file, file->name) && pragma->line >= get_directive_line(directive) &&
            pragma->line <= file_get_line(file, directive->span.end)) {
            lines = text("%s\n#pragma omp %s", lines, pragma->words);
            add(texts, pragma->words);
        }
    if (!*lines) {
        edit_delete(rewrite->edits, file, directive->span);
        return;
    }
    Span span = directive->span;
    /* Without OFFLOAD, the kernel's default sizes still need its depth. */
    if (directive == get_first_directive(target))
        lines = text("OWN_DIRECTIVE(%d)%s", get_collapse_depth(directive), lines);
    else if (file_starts_line(file, span.begin))
        span.begin = file_get_line_start(file, span.begin), lines++;
    edit_add(rewrite->edits, span,
             text("%s%s", lines, file_ends_line(file, span.end) ? "" : text("\n%s", indent)));
}

Rewrite *kernel_source_as_built(const Target *target, const Unit *unit) {
    Rewrite *rewrite = NEW(Rewrite, create_loop_nest(target), .edits = g_ptr_array_new());
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    EACH (const Directive, directive, target->file->directives)
        if (span_contains(target->span, directive->span) &&
            (equal(directive->macro_name, "OFFLOAD") || equal(directive->macro_name, "INNER")))
            expand_macro(rewrite, directive, unit, texts);
    rewrite->directives = join(texts, "; ");
    rewrite->code = edit_copy(target->file, target->span, rewrite->edits);
    return rewrite;
}

const char *kernel_source_to_measure(const GPtrArray *targets, const GPtrArray *rewrites) {
    g_autoptr(GPtrArray) edits = g_ptr_array_new();
    EACH (const Target, target, targets)
        if (rewrites->pdata[target_index])
            add_numbered_rewrite(edits, target, rewrites->pdata[target_index]);
    return edit_file(((const Target *)targets->pdata[0])->file, edits);
}

const char *kernel_source_to_save(const Kernel *kernel, const GPtrArray *targets,
                                  const GPtrArray *rewrites) {
    g_autoptr(GPtrArray) edits = g_ptr_array_new();
    EACH (const Rewrite, rewrite, rewrites)
        if (rewrite)
            g_ptr_array_extend(edits, rewrite->edits, NULL, NULL);
    const char *code = edit_file(((const Target *)targets->pdata[0])->file, edits);
    return kernel->source.own ? code
                              : replace(code, text("#include \"%s.h\"", kernel->name),
                                        text("#include \"%s/%s.h\"", kernel->name, kernel->name));
}
