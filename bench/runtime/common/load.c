#include "load.h"

#include <dlfcn.h>
#include <ob/library.h>
#include <string.h>

struct ob_kernel ob_load_kernel(const char *path) {
    void *library = dlopen(path, RTLD_NOW);
    if (!library) {
        const char *error = dlerror(), *cause = strstr(error, ": ");
        ob_quit("compile-error", "%s", cause ? cause + 2 : error);
    }
    struct ob_kernel kernel;
    ((void (*)(struct ob_kernel *))ob_library_function(library, "ob_export"))(&kernel);
    return kernel;
}
