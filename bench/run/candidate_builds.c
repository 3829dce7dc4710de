#include "run/candidate_builds.h"
#include "run/edited_copies.h"
#include "source/codegen/copies.h"
#include "source/codegen/statement_edits.h"

CandidateBuilds create_candidate_builds(const Program *program, const GPtrArray *constructs) {
    const double typical_cpu_s = 0.1, typical_gpu_s = 0.7;
    bool is_cpu = toolchain_has(&program->project->testbed->toolchain, "cpu");
    return (CandidateBuilds){program,
                             constructs,
                             g_ptr_array_new(),
                             g_hash_table_new(NULL, NULL),
                             g_hash_table_new(NULL, NULL),
                             is_cpu ? typical_cpu_s : typical_gpu_s};
}

/* K builds take compile_s / K + K * run_s. Each must also be worth building the rest of the program
 * again. */
guint choose_build_count(const CandidateBuilds *builds, guint copy_count, double run_s) {
    double compile_s = builds->seconds_per_copy * copy_count,
           count = fmin(round(sqrt(compile_s / run_s)), compile_s / builds->program->build_s);
    return (guint)fmax(1, fmin(count, MIN(copy_count, (guint)process_cores())));
}

int find_copy_number(const CandidateBuild *build, RegionCopy copy) {
    GPtrArray *rewrites = g_hash_table_lookup(build->rewrites, copy.construct);
    guint index;
    return !rewrites                                          ? -1
           : !copy.rewrite                                    ? 0
           : g_ptr_array_find(rewrites, copy.rewrite, &index) ? (int)index + 1
                                                              : -1;
}

const CandidateBuild *find_build(const CandidateBuilds *builds, RegionCopy copy) {
    EACH (const CandidateBuild, build, builds->builds)
        if (find_copy_number(build, copy) >= 0)
            return build;
    return NULL;
}

static void add_copy(const CandidateBuilds *builds, CandidateBuild *build, RegionCopy copy) {
    if (!g_hash_table_contains(build->rewrites, copy.construct))
        g_hash_table_insert(build->rewrites, (void *)copy.construct, g_ptr_array_new());
    const Rewrite *rewrites[] = {copy.rewrite,
                                 g_hash_table_lookup(builds->references, copy.construct)};
    for (size_t i = 0; i < G_N_ELEMENTS(rewrites); i++)
        if (rewrites[i])
            add_unique(g_hash_table_lookup(build->rewrites, copy.construct), rewrites[i]);
}

/* Drops the copies that have errors, and returns the edits that add the others. */
static GHashTable *list_build_edits(const CandidateBuilds *builds, const CandidateBuild *build) {
    GHashTable *edits = g_hash_table_new(NULL, NULL);
    EACH (const Construct, construct, builds->constructs) {
        GPtrArray *rewrites = g_hash_table_lookup(build->rewrites, construct);
        if (!rewrites)
            continue;
        for (guint i = rewrites->len; i-- > 0;)
            if (g_hash_table_contains(builds->errors, rewrites->pdata[i]))
                g_ptr_array_remove_index(rewrites, i);
        add_copies(get_file_edits(edits, construct->target->file), construct->target,
                   (int)construct_index, rewrites);
    }
    return edits;
}

/* Gives each error in `log` to the copy in whose lines it lies; or, if none does, one to all
 * copies. Returns false if the build has no copy. */
static bool record_errors(CandidateBuilds *builds, const CandidateBuild *build, const char *log) {
    g_autoptr(GPtrArray) lines = split(log, "\n");
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    bool is_attributed = false;
    EACH (const Construct, construct, builds->constructs) {
        GPtrArray *rewrites = g_hash_table_lookup(build->rewrites, construct);
        if (!rewrites)
            continue;
        g_ptr_array_extend(all, rewrites, NULL, NULL);
        EACH (const char, line, lines) {
            char *error = strstr(line, "error: ");
            guint number = error ? find_copy_in_message(construct->target, line) : 0;
            if (number && number <= rewrites->len)
                g_hash_table_insert(builds->errors, rewrites->pdata[number - 1], error),
                    is_attributed = true;
        }
    }
    const char *error = strstr(log, "error") ? strstr(log, "error") : log;
    for (guint i = 0; !is_attributed && i < all->len; i++)
        g_hash_table_insert(builds->errors, all->pdata[i],
                            (void *)text("the build with it and others failed: %.*s",
                                         (int)MIN(strcspn(error, "\n"), 200), error));
    return all->len;
}

/* Compiles `pending`, and leaves in it the builds that must be compiled again. */
static void compile_builds(CandidateBuilds *builds, GPtrArray *pending) {
    g_autofree EditedBuild *edited = g_new(EditedBuild, pending->len);
    EACH (const CandidateBuild, build, pending)
        edited[build_index] = (EditedBuild){build->copy, list_build_edits(builds, build)};
    build_edited_copies(builds->program, edited, pending->len);
    for (guint i = pending->len; i-- > 0;) {
        g_hash_table_unref(edited[i].edits);
        if (!edited[i].log || !record_errors(builds, pending->pdata[i], edited[i].log))
            g_ptr_array_remove_index(pending, i);
    }
}

void build_candidates(CandidateBuilds *builds, const GPtrArray *copies, guint build_count) {
    g_ptr_array_set_size(builds->builds, 0);
    for (guint i = 0; i < build_count; i++)
        add(builds->builds, NEW(CandidateBuild, i ? text("copies%u", i + 1) : "copies",
                                g_hash_table_new(NULL, NULL)));
    EACH (CandidateBuild, build, builds->builds)
        for (guint i = build_index; i < copies->len; i += build_count)
            add_copy(builds, build, *(const RegionCopy *)copies->pdata[i]);
    g_autoptr(GPtrArray) pending = copy_array(builds->builds);
    double start_time = now();
    compile_builds(builds, pending);
    builds->seconds_per_copy =
        fmax(now() - start_time - builds->program->build_s, 0) * build_count / copies->len;
    while (pending->len)
        compile_builds(builds, pending);
}
