/* Takes the copy "source" of a user's program, and fills in the default BUILD and RUN commands. */
#ifndef PROJECT_IMPORT_H
#define PROJECT_IMPORT_H

#include "run/project.h"

void project_import_directory(Project *project);

/* `file_name` is a source in `project->home`. Unless RUN is set, `project->run_commands` holds
 * arguments on entry, and commands on return. */
void project_import_source(Project *project, const char *file_name);

#endif
