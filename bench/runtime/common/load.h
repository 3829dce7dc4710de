#ifndef OB_LOAD_H
#define OB_LOAD_H

#include <ob/kernel.h>

/* Opens one compilation of a kernel, which stays loaded. Quits if it cannot. */
struct ob_kernel ob_load_kernel(const char *path);

#endif
