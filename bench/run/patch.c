#include "run/patch.h"
#include "base/files.h"
#include "source/codegen/edit.h"

#include <unistd.h>

void patch_write(const Program *program, GHashTable *edits, const char *path) {
    const Project *project = program->project;
    g_autoptr(GString) patch = g_string_new("");
    EACH (const SourceFile, file, program->files) {
        if (!g_hash_table_contains(edits, file->name))
            continue;
        write_file(project_path(project, "edited"),
                   edit_file(file, g_hash_table_lookup(edits, file->name)));
        /* A tab ends a name that has spaces in it. */
        process_run(LIST("sh", "-c",
                         "diff -u --label \"a/$0\t\" --label \"b/$0\t\" \"$1\" edited >difference",
                         project_get_patch_name(project, file->name),
                         project_file(project, "source", file->name)),
                    project->scratch);
        g_string_append(patch, read_file(project_path(project, "difference")));
    }
    if (patch->len)
        write_file(path, patch->str);
    else
        unlink(path);
}
