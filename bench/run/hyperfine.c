#include "run/hyperfine.h"
#include "base/files.h"
#include "base/process.h"
#include "results/csv.h"

#include <unistd.h>

/* 1.13 brought --shell=none. An older one would take that for the name of a shell. */
const char *hyperfine_version(void) {
    Finished done = process_run(LIST("hyperfine", "--version"), NULL);
    return done.ok && strverscmp(done.output, "hyperfine 1.13") >= 0 ? done.output : NULL;
}

static void take_median(Record *record, void *median) {
    *(double *)median = csv_number(record, "median", record->cells[0], false);
}

double hyperfine_time(const char *const *argv, int runs, double seconds) {
    int descriptor;
    const char *export = memory_file(&descriptor), *command = "";
    for (; *argv; argv++)
        command = text("%s %s", command, keep(g_shell_quote(*argv)));
    Process process =
        process_start(LIST("hyperfine", "--shell=none", "--style=none", "--command-name=job",
                           text("--runs=%d", runs), "--export-csv", export, command),
                      NULL, STDOUT_FILENO);
    for (double deadline = now() + seconds; process_line(&process, deadline);)
        continue;
    process_stop(&process, NULL);
    double median = NAN;
    if (lseek(descriptor, 0, SEEK_END) > 0)
        csv_read(export, LIST("median"), 1, take_median, &median);
    close(descriptor);
    return median;
}
