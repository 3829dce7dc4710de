/* Macros that replace functions of libc when this library is preloaded. */
#ifndef OB_INTERPOSE_H
#define OB_INTERPOSE_H

#include "overlay.h"

#include <dlfcn.h>
#include <fcntl.h>

/* Begins the definition of the function `name`. The assembler label avoids conflicts with the
 * attributes and inline versions in libc's headers. */
#define INTERPOSE(type, name, parameters) \
    __attribute__((visibility("default"))) type interposed_##name parameters __asm__(#name); \
    type interposed_##name parameters

/* Exports the interposed function `name` under the name `alias_name` too. */
#define ALIAS(name, alias_name) \
    extern __typeof__(interposed_##name) interposed_##alias_name __asm__(#alias_name) \
        __attribute__((alias(#name), visibility("default")))

/* The definition of `name` that this library hides. */
#define NEXT(name) \
    ({ \
        static void *_Atomic next_function; \
        if (!next_function) \
            next_function = dlsym(RTLD_NEXT, #name); \
        (__typeof__(&interposed_##name))next_function; \
    })

/* Defines `name` to resolve its parameter `path`, and then to call the next definition with
 * `arguments`. It returns `failure` if the path cannot be resolved. */
#define REDIRECT(type, failure, name, directory, access, follow, parameters, arguments) \
    INTERPOSE(type, name, parameters) { \
        struct overlay_entry entry; \
        return overlay_resolve_path(&entry, directory, &path, access, follow) ? NEXT(name) \
                                                                                    arguments \
                                                                              : (failure); \
    }

#endif
