/* offbench compare: each row of a new run against the same row of an old one. */
#include "cli/commands.h"
#include "report/compared.h"
#include "results/load.h"

static const double default_threshold = 3; /* percent */

static void *load_side(void *path) {
    Setup setup = load_setup(path);
    Side *side = NEW(Side, load_rows(path, COMPARISON_COLUMNS), setup);
    if (!side->rows->len)
        die("%s has a header but no rows", load_path(path));
    side->totals = load_program_details(path, side->rows, &side->setup);
    return side;
}

int command_compare(const Settings *settings) {
    if (settings->operands->len != 2)
        die("compare needs two runs, as folders or CSV files: make compare OLD=... NEW=...");
    GThread *beside = g_thread_new("old", load_side, settings->operands->pdata[0]);
    const Side *new = load_side(settings->operands->pdata[1]), *old = g_thread_join(beside);
    double threshold = isnan(settings->threshold) ? default_threshold : settings->threshold;
    Comparison comparison = comparison_of(old, new, threshold / 100, settings->noise / 100);
    if (comparison.only_new->len == new->rows->len && !comparison.is_same_program)
        die("the two runs have no row in common, so there is nothing to compare");
    compared_print(&comparison, old, new);
    return comparison.regressions || comparison.objections->len ? EXIT_FINDING : EXIT_SUCCESS;
}
