/* Runs a command so that it writes only to the scratch directory.
 *
 *   sandbox ROOT BUILD_ROOT COMMAND...
 *
 * The preloaded library redirects writes to ROOT; overlay.h describes it and the arguments. Where
 * the kernel has Landlock, that denies the writes that bypass libc. */
#include "overlay.h"

#include <dlfcn.h>
#include <err.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { EXIT_SANDBOX_ERROR = 125 };

/* From <linux/landlock.h> and <sys/syscall.h>, whose older versions lack them. */
enum { CREATE_RULESET = 444, ADD_RULE = 445, RESTRICT_SELF = 446 };
enum { QUERY_VERSION = 1, RULE_PATH_BENEATH = 1 };
enum {
    ACCESS_WRITE_FILE = 1 << 1,
    ACCESS_REMOVE_AND_MAKE = 0x1ff << 4,
    ACCESS_REFER = 1 << 13,    /* since ABI version 2 */
    ACCESS_TRUNCATE = 1 << 14, /* since ABI version 3 */
};
struct __attribute__((packed)) path_beneath_rule {
    uint64_t allowed_access;
    int32_t parent_descriptor;
};

/* Returns false if the kernel lacks Landlock, or has only its first version, which forbids renaming
 * a file into another directory. */
static bool restrict_writes(const char *scratch) {
    long version = syscall(CREATE_RULESET, NULL, 0, QUERY_VERSION);
    if (version < 2)
        return false;
    uint64_t access = ACCESS_WRITE_FILE | ACCESS_REMOVE_AND_MAKE | ACCESS_REFER |
                      (version >= 3 ? ACCESS_TRUNCATE : 0);
    int ruleset = (int)syscall(CREATE_RULESET, &access, sizeof access, 0);
    const char *writable_paths[] = {scratch, "/dev", "/dev/shm", "/proc", "/sys", NULL};
    for (const char **path = writable_paths; *path; path++) {
        struct path_beneath_rule rule = {access, open(*path, O_PATH | O_CLOEXEC)};
        if (rule.parent_descriptor >= 0 && syscall(ADD_RULE, ruleset, RULE_PATH_BENEATH, &rule, 0))
            err(EXIT_SANDBOX_ERROR, "error: cannot add a Landlock rule for %s", *path);
    }
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || syscall(RESTRICT_SELF, ruleset, 0))
        err(EXIT_SANDBOX_ERROR, "error: cannot enable Landlock");
    return true;
}

int main(int argc, char **argv) {
    if (argc < 4)
        errx(EXIT_SANDBOX_ERROR, "usage: sandbox ROOT BUILD_ROOT COMMAND...");
    char root[PATH_MAX], library[PATH_MAX], *config, *preloads;
    snprintf(root, sizeof root, "%s", argv[1]);
    const char *scratch = dirname(root), *user_preloads = getenv("LD_PRELOAD");
    snprintf(library, sizeof library, "%s/" OVERLAY_LIBRARY, scratch);
    /* The dynamic loader only warns about a library that it cannot preload. */
    if (!dlopen(library, RTLD_NOW))
        errx(EXIT_SANDBOX_ERROR, "error: %s", dlerror());
    if (asprintf(&config, "%d:%s:%s", restrict_writes(scratch), argv[1], argv[2]) < 0 ||
        asprintf(&preloads, "%s%s%s", library, user_preloads ? ":" : "",
                 user_preloads ? user_preloads : "") < 0 ||
        setenv(OVERLAY_VARIABLE, config, true) || setenv("LD_PRELOAD", preloads, true))
        err(EXIT_SANDBOX_ERROR, "error: cannot set the environment");
    execvp(argv[3], argv + 3);
    err(EXIT_SANDBOX_ERROR, "error: cannot run %s", argv[3]);
}
