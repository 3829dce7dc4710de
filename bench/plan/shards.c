#include "plan/shards.h"
#include "base/files.h"
#include "plan/selection.h"
#include "results/load.h"
#include "results/store.h"

const char *shard_folder(const char *run, int part) {
    return text("%s/parts/%d", run, part);
}

void shard_plan(const char *run, const GPtrArray *workloads, int part, int parts) {
    g_autoptr(GPtrArray) own = select_part(workloads, part, parts);
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_free);
    EACH (const Workload, workload, own)
        EACH (const Candidate, candidate, workload->candidates)
            for (guint i = 0; i < workload->sizes->len; i++) {
                Row *row = row_new();
                row->kernel = workload->kernel.name;
                row->form = workload->kernel.form;
                row->variant = candidate->name;
                row->tier = candidate->tier;
                row->size = g_array_index(workload->sizes, double, i);
                row_skip(row, SKIP_MISSING, text("missing: task %d did not finish", part));
                add(rows, row);
            }
    make_folder(shard_folder(run, part));
    store_write_rows(text("%s/plan.csv", shard_folder(run, part)), rows);
}

/* Format 1 did not record that a run had finished, and saved only whole rows. */
bool shard_finished(const char *run, int part) {
    Setup setup = load_setup(shard_folder(run, part));
    return setup.rows > 0 || setup.format == 1;
}

GPtrArray *shard_rows(const char *run, int part) {
    const char *folder = shard_folder(run, part);
    GPtrArray *rows = load_rows(text("%s/plan.csv", folder), NULL);
    if (!shard_finished(run, part))
        return rows;
    g_autoptr(GPtrArray) saved = load_rows(folder, NULL);
    g_autoptr(GHashTable) keys = row_set_of(saved);
    load_details(folder, saved);
    EACH (const Row, owed, rows)
        if (g_hash_table_contains(keys, owed))
            rows->pdata[owed_index] = g_hash_table_lookup(keys, owed);
    return rows;
}
