/* offbench merge: joins the parts of a submitted run into an ordinary one. */
#include "base/format.h"
#include "cli/commands.h"
#include "plan/shards.h"
#include "report/report.h"
#include "report/terminal.h"
#include "results/load.h"
#include "results/store.h"

int command_merge(const Settings *settings) {
    const char *run = store_existing(settings->results);
    Setup submitted = setup_read(text("%s/submit.txt", run));
    if (!(submitted.parts > 0))
        die("%s was not made by 'offbench submit', so it has no parts", run);
    Store store = {.folder = run, .setup = submitted, .rows = g_ptr_array_new()};
    g_autoptr(GPtrArray) devices = g_ptr_array_new();
    for (int part = 1; part <= submitted.parts; part++) {
        g_ptr_array_extend_and_steal(store.rows, shard_rows(run, part));
        if (!shard_finished(run, part))
            continue;
        store.setup = load_setup(shard_folder(run, part));
        if (!contains(devices, store.setup.device))
            add(devices, store.setup.device);
    }
    store.setup.device = join(devices, "; ");
    store.setup.build = submitted.build;
    store.setup.format = RESULTS_FORMAT;
    store_finish(&store);

    guint missing = 0;
    EACH (const Row, row, store.rows)
        missing += row->skip == SKIP_MISSING;
    terminal_print(store.rows);
    report_write_if_possible(run);
    printf("\nMerged %s into %s.\n", format_plural(store.rows->len - missing, "row"), run);
    if (missing)
        printf("%s missing: submit again with RESULTS=%s to run only those.\n",
               format_plural(missing, "row"), run);
    return terminal_print_failures(store.rows, !missing) || missing ? EXIT_FINDING : EXIT_SUCCESS;
}
