#include "run/edited_copies.h"
#include "base/files.h"
#include "source/codegen/copies.h"

#include <utime.h>

static ProjectBuild start_edited_build(const Program *program, const EditedBuild *build,
                                       bool is_incremental) {
    const Project *project = program->project;
    if (!is_incremental)
        project_copy(project, "source", build->copy);
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    EACH (const Target, target, program->targets) {
        const SourceFile *file = target->file;
        const GPtrArray *own = g_hash_table_lookup(build->edits, file->name);
        if (g_hash_table_add(written, (void *)file->name) &&
            exists(project_file(project, "source", file->name)))
            write_file(project_file(project, build->copy, file->name),
                       own ? print_file_with_copies(file, own) : file->text);
    }
    /* The project's own rules may not know which headers a source includes. */
    EACH (const TranslationUnit, unit, program->codebase->units)
        EACH (const SourceFile, file, unit->files)
            if (file->is_in_project && g_hash_table_contains(written, file->name))
                utime(replace(program->sources->pdata[unit_index],
                              project_path(project, "original"),
                              project_path(project, build->copy)),
                      NULL);
    return project_start_build(project, build->copy, NULL);
}

void build_edited_copies(const Program *program, EditedBuild *builds, guint build_count) {
    enum { MIN_TIMEOUT_S = 90, TIMEOUT_FACTOR = 20 };
    const Project *project = program->project;
    double timeout_s = MIN_TIMEOUT_S + TIMEOUT_FACTOR * program->build_s;
    g_autofree ProjectBuild *running = g_new(ProjectBuild, build_count);
    g_autofree bool *is_incremental = g_new(bool, build_count);
    for (guint i = 0; i < build_count; i++) {
        is_incremental[i] = exists(project_path(project, builds[i].copy));
        running[i] = start_edited_build(program, &builds[i], is_incremental[i]);
    }
    for (guint i = 0; i < build_count; i++) {
        builds[i].log = project_finish_build(project, &running[i], timeout_s);
        /* The failure may be that of a command which works only once, such as mkdir. */
        if (is_incremental[i] && builds[i].log && !strstr(builds[i].log, ": error: ")) {
            running[i] = start_edited_build(program, &builds[i], false);
            builds[i].log = project_finish_build(project, &running[i], timeout_s);
        }
    }
}
