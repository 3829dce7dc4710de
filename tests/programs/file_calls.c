/* file_calls DIRECTORY: changes the files `old` and `stale` there through libc, and checks the
 * results. It prints the first call that fails. */
#include <err.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(condition) ((condition) ? (void)0 : err(1, "%s", #condition))

int main(int argc, char **argv) {
    struct stat status;
    glob_t matches;
    char template[] = "temporaryXXXXXX";
    CHECK(argc == 2 && chdir(argv[1]) == 0);
    int descriptor = open("old", O_RDONLY);
    CHECK(descriptor >= 0 && fchmod(descriptor, 0600) == 0);
    CHECK(stat("old", &status) == 0 && (status.st_mode & 0777) == 0600);
    CHECK(truncate("old", 1) == 0 && link("old", "linked") == 0);
    CHECK(open("stale", O_WRONLY | O_CREAT | O_EXCL, 0600) < 0);
    CHECK(remove("stale") == 0 && access("stale", F_OK) != 0);
    CHECK(mkstemp(template) >= 0 && rename(template, "renamed") == 0);
    CHECK(tmpfile() != NULL);
    CHECK(glob("[lors]*", 0, NULL, &matches) == 0 && matches.gl_pathc == 3);
    CHECK(freopen("old", "a", stdout) && puts("ne") >= 0 && fflush(stdout) == 0);
    CHECK(stat("linked", &status) == 0 && status.st_size == 4);
    execle("/bin/sh", "sh", "-c", "echo child >from-child", NULL, (char *[]){NULL});
    err(1, "execle");
}
