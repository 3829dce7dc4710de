#include <ob/kernel.h>
#include <ob/library.h>

#include <dlfcn.h>

void *ob_library_open(const char *const *names, bool (*starts)(void *library)) {
    for (; *names; names++) {
        void *library = dlopen(*names, RTLD_LAZY);
        if (library && (!starts || starts(library)))
            return library;
    }
    return NULL;
}

void *ob_library_function(void *library, const char *name) {
    void *function = dlsym(library, name);
    if (!function)
        ob_quit("skipped", "the library that was found has no %s", name);
    return function;
}
