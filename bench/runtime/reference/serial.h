/* Makes the reference of a kernel from its own loop, run serially on the host. */
#ifndef OB_SERIAL_H
#define OB_SERIAL_H

#include "rounding.h"

/* Quits if the loop is unsound, or has nothing to show at this size. */
void ob_serial_reference(const struct ob_models *models, size_t n,
                         const struct ob_expected *expected);

#endif
