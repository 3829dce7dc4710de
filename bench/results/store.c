#include "results/store.h"
#include "base/files.h"
#include "results/csv.h"
#include "results/load.h"
#include "results/totals.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

G_NORETURN static void refuse(const char *folder, const char *file) {
    die("%s already holds a %s, and a run is never overwritten: choose another folder%s", folder,
        file, equal(file, "results.csv") ? ", or finish that run with RESUME=1 (--resume)" : "");
}

void store_require_new(const char *folder, const char *files) {
    g_autoptr(GPtrArray) names = split(files, " ");
    EACH (const char, file, names)
        if (*folder && exists(text("%s/%s", folder, file)))
            refuse(folder, file);
}

static void link_latest(const char *name) {
    const char *temporary = text("results/.latest-%d", getpid());
    if (symlink(name, temporary) || rename(temporary, "results/latest"))
        die("cannot link results/latest: %s", g_strerror(errno));
}

const char *store_folder(const char *chosen) {
    make_folder(*chosen ? chosen : "results");
    if (*chosen)
        return chosen;
    g_autoptr(GDateTime) time = g_date_time_new_now_local();
    const char *stamp = keep(g_date_time_format(time, "%Y-%m-%d-%H%M%S")), *name = stamp;
    for (int copy = 2; mkdir(text("results/%s", name), 0777); copy++) {
        if (errno != EEXIST)
            die("cannot create results/%s: %s", name, g_strerror(errno));
        name = text("%s-%d", stamp, copy);
    }
    link_latest(name);
    return text("results/%s", name);
}

const char *store_existing(const char *chosen) {
    if (!*chosen && !exists("results/latest"))
        die("there is no results/latest here: name the run with RESULTS= (--results)");
    return *chosen ? chosen : "results/latest";
}

const char *store_pin(const char *path) {
    const char *latest = text("%s/", absolute("results/latest")),
               *run = keep(g_file_read_link("results/latest", NULL));
    return run && g_str_has_prefix(absolute(path), latest)
               ? text("results/%s/%s", run, absolute(path) + strlen(latest))
               : path;
}

/* Holds the folder until exit. A file system without locks protects only a new run. */
static void claim(const char *folder, bool resume) {
    const char *path = text("%s/results.csv", folder);
    int lock = open(folder, O_RDONLY | O_CLOEXEC);
    if (flock(lock, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK)
        die("another offbench is writing to %s", folder);
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | (resume ? 0 : O_EXCL), 0666);
    if (file < 0 && errno == EEXIST)
        refuse(folder, "results.csv");
    if (file < 0)
        die("cannot create %s: %s", path, g_strerror(errno));
    close(file);
}

Store store_open(const char *folder, const Setup *setup, bool resume) {
    Store store = {.folder = folder, .setup = *setup};
    claim(folder, resume);
    const char *saved = read_file(load_path(folder));
    store.rows = *saved ? load_rows(folder, NULL) : g_ptr_array_new();
    store.keys = row_set_of(store.rows);
    if (store.rows->len) {
        store.setup = load_setup(folder);
        setup_require_same(&store.setup, setup);
        g_autoptr(GString) header = g_string_new("");
        csv_append_fields(header, NULL, row_fields, NULL);
        if (!g_str_has_prefix(saved, header->str))
            die("cannot resume: the columns of %s have been changed", load_path(folder));
        load_details(folder, store.rows);
    } else {
        setup_write(text("%s/run.txt", folder), setup);
        store_save(&store);
    }
    return store;
}

Row *store_adopt(Store *store, Row *row) {
    Row *own = g_hash_table_lookup(store->keys, row);
    if (own)
        return own;
    g_hash_table_add(store->keys, row);
    add(store->rows, row);
    return row;
}

void store_write_rows(const char *path, const GPtrArray *rows) {
    g_autoptr(GString) table = g_string_new("");
    csv_append_fields(table, NULL, row_fields, NULL);
    EACH (const Row, row, rows)
        if (row->status)
            csv_append_fields(table, NULL, row_fields, row);
    write_file(path, table->str);
}

static void append_rounds(GString *table, const Row *row, const char *size) {
    g_autoptr(GString) list = g_string_new("");
    EACH (const GArray, seconds, row->by_round) {
        g_string_truncate(list, 0);
        for (guint i = 0; i < seconds->len; i++)
            g_string_append_printf(list, i ? " %.6g" : "%.6g", g_array_index(seconds, double, i));
        csv_append(table,
                   LIST(row->kernel, row->variant, size, list->str, text("%u", seconds_index + 1)));
    }
}

static void save_program_files(const Store *store) {
    g_autoptr(GPtrArray) identities = g_ptr_array_new();
    EACH (const Row, row, store->rows)
        if (row->identity && row_is_construct(row))
            add(identities, row->identity);
    if (identities->len)
        csv_write_structs(text("%s/constructs.csv", store->folder), construct_fields, identities);
    if (store->totals)
        csv_write_structs(text("%s/totals.csv", store->folder), totals_fields, store->totals);
}

void store_save(const Store *store) {
    g_autoptr(GString) samples = g_string_new("");
    g_autoptr(GString) regions = g_string_new("");
    csv_append(samples, LIST("kernel", "variant", "size", "seconds", "round"));
    csv_append_fields(regions, LIST("kernel", "variant", "size"), region_fields, NULL);
    EACH (const Row, row, store->rows) {
        const char *size = text("%.0f", row->size);
        if (row->by_round)
            append_rounds(samples, row, size);
        if (row->by_region)
            EACH (const Region, region, row->by_region)
                csv_append_fields(regions, LIST(row->kernel, row->variant, size), region_fields,
                                  region);
    }
    write_file(text("%s/samples.csv", store->folder), samples->str);
    write_file(text("%s/regions.csv", store->folder), regions->str);
    save_program_files(store);
    store_write_rows(text("%s/results.csv", store->folder), store->rows);
}

void store_finish(Store *store) {
    store_save(store);
    store->setup.rows = store->rows->len;
    setup_write(text("%s/run.txt", store->folder), &store->setup);
}
