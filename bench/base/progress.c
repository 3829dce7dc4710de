#include "base/progress.h"
#include "base/process.h"

#include <unistd.h>

Progress progress_start(unsigned total) {
    return (Progress){0, total, now()};
}

void progress_step(Progress *progress, const char *what, bool notable) {
    progress->done++;
    progress->total = MAX(progress->total, progress->done);
    double elapsed_s = now() - progress->start,
           known_s = elapsed_s / progress->done * progress->total,
           expected_s = progress->known_share ? known_s / progress->known_share : known_s;
    if (progress->deadline)
        expected_s = fmin(expected_s, fmax(progress->deadline - progress->start, elapsed_s));
    int left = (int)ceil(expected_s - elapsed_s);
    const char *line = text("[%u/%u, %d:%02d left] %s", progress->done, progress->total, left / 60,
                            left % 60, what);
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "\r%.79s\033[K", line);
    else if (notable || progress->done % 10 == 0)
        fprintf(stderr, "%s\n", line);
}

void progress_end(void) {
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
}
