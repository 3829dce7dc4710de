#include "analysis/outputs.h"
#include "analysis/binary_output.h"
#include "analysis/text_output.h"

typedef struct {
    const RunOutputs *references, *patched;
    int reference_count;
    Rounding rounding;
    OutputComparison *comparison;
} RunComparer;

static int compare_names(const void *first, const void *second) {
    return strverscmp(*(const char *const *)first, *(const char *const *)second);
}

/* Returns the sorted names in `outputs` that all references have, or those that some lack. */
static GPtrArray *list_names(const RunComparer *comparer, const RunOutputs *outputs,
                             bool selects_common) {
    GPtrArray *names = g_ptr_array_new();
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, outputs->paths);
    for (void *name; g_hash_table_iter_next(&iterator, &name, NULL);) {
        bool is_common = true;
        for (int run = 0; run < comparer->reference_count; run++)
            is_common &= g_hash_table_contains(comparer->references[run].paths, name);
        if (is_common == selects_common)
            add(names, name);
    }
    g_ptr_array_sort(names, compare_names);
    return names;
}

/* `names` has the output's name in each reference, and then in the patched run. */
static void compare_output(const RunComparer *comparer, const char *const *names) {
    const char *patched_name = names[comparer->reference_count];
    OutputFiles files = {valid_text(names[0]),
                         .reference_count = comparer->reference_count,
                         .patched_path =
                             g_hash_table_lookup(comparer->patched->paths, patched_name),
                         .reference_root = comparer->references[0].build_root,
                         .patched_root = comparer->patched->build_root,
                         .rounding = comparer->rounding};
    for (int run = 0; run < comparer->reference_count; run++) {
        files.reference_paths[run] =
            g_hash_table_lookup(comparer->references[run].paths, names[run]);
        if (!files.reference_paths[run])
            return;
    }
    if (!files.patched_path)
        comparer->comparison->difference = text("%s: it is missing", files.name);
    else if (binary_output_detect(files.reference_paths[0]))
        binary_output_compare(&files, comparer->comparison);
    else
        text_output_compare(&files, comparer->comparison);
}

/* Returns true if `name` differs from one of `names` only in its digits. */
static bool has_numbered_sibling(const GPtrArray *names, const char *name) {
    g_autoptr(GPtrArray) parts = split(name, G_CSET_DIGITS);
    EACH (const char, other, names) {
        g_autoptr(GPtrArray) other_parts = split(other, G_CSET_DIGITS);
        if (equal(join(parts, "0"), join(other_parts, "0")))
            return true;
    }
    return false;
}

/* Outputs whose names vary, as with a process ID, are paired in sorted order. If their count varies
 * too, they are masked. `names` has a list for each reference, and then for the patched run. */
static void compare_varying_names(const RunComparer *comparer, GPtrArray *const *names) {
    OutputComparison *comparison = comparer->comparison;
    const GPtrArray *actual_names = names[comparer->reference_count];
    bool count_varies = false;
    for (int run = 1; run < comparer->reference_count; run++)
        count_varies |= names[run]->len != names[0]->len;
    if (!count_varies && actual_names->len < names[0]->len)
        comparison->difference =
            text("%s: it is missing", valid_text(names[0]->pdata[actual_names->len]));
    for (guint i = 0; i < actual_names->len && !comparison->difference; i++) {
        const char *name = actual_names->pdata[i], *paired_names[MAX_REFERENCE_RUNS + 1] = {0};
        bool is_expected = !count_varies && actual_names->len == names[0]->len;
        for (int run = 0; count_varies && run < comparer->reference_count; run++)
            is_expected |= has_numbered_sibling(names[run], name);
        if (!is_expected) {
            comparison->difference = text("%s: it is new", valid_text(name));
            return;
        }
        comparison->varying_token_count++;
        comparison_add_mask_example(comparison, text("[%s]", valid_text(name)));
        if (count_varies)
            continue;
        for (int run = 0; run <= comparer->reference_count; run++)
            paired_names[run] = names[run]->pdata[i];
        compare_output(comparer, paired_names);
    }
}

void outputs_compare(const RunOutputs *references, int reference_count, const RunOutputs *patched,
                     Rounding rounding, OutputComparison *comparison) {
    g_assert(reference_count > 0 && reference_count <= MAX_REFERENCE_RUNS);
    RunComparer comparer = {references, patched, reference_count, rounding, comparison};
    g_autoptr(GPtrArray) common_names = list_names(&comparer, references, true);
    EACH (const char, name, common_names) {
        const char *names[MAX_REFERENCE_RUNS + 1];
        for (int run = 0; run <= reference_count; run++)
            names[run] = name;
        if (g_hash_table_contains(patched->paths, name))
            compare_output(&comparer, names);
        else
            comparison->difference = text("%s: it is missing", valid_text(name));
        if (comparison->difference)
            return;
    }
    GPtrArray *varying_names[MAX_REFERENCE_RUNS + 1];
    for (int run = 0; run <= reference_count; run++)
        varying_names[run] =
            list_names(&comparer, run < reference_count ? &references[run] : patched, false);
    compare_varying_names(&comparer, varying_names);
    for (int run = 0; run <= reference_count; run++)
        g_ptr_array_unref(varying_names[run]);
}
