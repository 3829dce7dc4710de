/* Reads what OBSERVE() has marked. */
#ifndef OB_MARKS_H
#define OB_MARKS_H

#include <ob/kernel.h>

/* Counts are 0 when nothing was marked or the marks ran out. */
struct ob_workers {
    size_t teams, threads;
};

/* Gives an observed compilation the marks to write to. */
void ob_marks_lend(const struct ob_kernel *observed);

/* Counts and clears the marks of the default device. */
struct ob_workers ob_marks_collect(void);

/* Whether any iteration has run on the host since the marks there were last collected. */
bool ob_marks_on_host(void);

#endif
