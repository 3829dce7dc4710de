/* One kernel at one size, with its inputs made and mapped once for all of its variants. */
#ifndef OB_SESSION_H
#define OB_SESSION_H

#include "common/check.h"
#include "resident.h"

struct ob_session {
    struct ob_kernel model;
    struct ob_arrays arrays; /* the model's, and during a visit the variant's further scratch */
    int model_arrays;
    struct ob_expected expected;
    struct ob_resident sides[2], *resident; /* on the device and on the host; the one in use */
};

/* With `time_mapping`, also reports the time and the bytes that it takes to map the arrays. */
void ob_session_open(struct ob_session *session, const char *model, size_t n, const char *expected,
                     bool time_mapping);
void ob_session_close(struct ob_session *session);

/* Moves to the variant's side and gives it its scratch arrays; and takes those away again. */
void ob_session_admit(struct ob_session *session, const struct ob_kernel *variant);
void ob_session_dismiss(struct ob_session *session);

/* Checks the outputs of the last launch. Null, with the verdict, if they are wrong. */
const struct ob_outcome *ob_session_check(struct ob_session *session,
                                          const struct ob_kernel *variant,
                                          struct ob_verdict *verdict);

#endif
