#include "run/host.h"
#include "base/files.h"

#include <sys/resource.h>

/* The number after `label` in a file; infinity if there is none. */
static double number_in(const char *path, const char *label) {
    g_autofree char *contents = NULL;
    const char *at =
        g_file_get_contents(path, &contents, NULL, NULL) ? strstr(contents, label) : NULL;
    double number = at ? strtod(at + strlen(label), NULL) : 0;
    return number > 0 ? number : INFINITY;
}

double host_memory(void) {
    double bytes = 1024 * number_in("/proc/meminfo", "MemAvailable:");
    struct rlimit address_space;
    if (!getrlimit(RLIMIT_AS, &address_space))
        bytes = fmin(bytes, (double)address_space.rlim_cur);

    /* A container or a Slurm job may be limited at any level of its control group. */
    g_autoptr(GPtrArray) groups = split(read_file("/proc/self/cgroup"), "\n");
    EACH (const char, group, groups) {
        bool unified = g_str_has_prefix(group, "0::");
        if (!unified && !g_regex_match_simple("^\\d+:(.*,)?memory[,:]", group, 0, 0))
            continue;
        for (const char *folder =
                 text("/sys/fs/cgroup%s%s", unified ? "" : "/memory", strchr(group, '/'));
             !equal(folder, "/sys/fs"); folder = folder_of(folder))
            bytes = fmin(bytes, number_in(text("%s/%s", folder,
                                               unified ? "memory.max" : "memory.limit_in_bytes"),
                                          ""));
    }
    return bytes;
}
