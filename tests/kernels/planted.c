/* A sum of two arrays, with the fault that a macro names. */
#include "offbench.h"

#include <signal.h>
#include <unistd.h>

#define ARRAYS IN(float, a, n) IN(float, b, n) OUT(float, c, n)
#define FLOPS n

static int launches;

static void before_launch(OB_UNUSED size_t n) {
    launches++;
#if defined(SIGNAL_IF_COLLAPSED) && COLLAPSE > 1
    raise(SIGNAL_IF_COLLAPSED);
#endif
#ifdef CRASH_AT
    if (n == CRASH_AT)
        raise(SIGSEGV);
#endif
#ifdef HANG_AT
    if (n == HANG_AT) {
        fork();
        for (;;)
            pause();
    }
#endif
#ifdef RUN_AT_LAUNCH /* a shell command, which runs in the first launch of each process */
    if (launches == 1 && system(RUN_AT_LAUNCH))
        abort();
#endif
#ifdef CHATTER
    printf("status wrong\n");
    fflush(stdout);
#endif
}

STEP {
    before_launch(n);
    OB_UNUSED int launch = launches;
    OFFLOAD(1)
    for (size_t i = 0; i < n; i++) {
        OBSERVE();
        float sum = a[i] + b[i];
#ifdef ONE_PERCENT
        sum *= i == n / 2 ? 1.01f : 1;
#endif
#ifdef ONLY_LAUNCH
        sum *= i == n / 2 && launch == ONLY_LAUNCH ? 1.01f : 1;
#endif
#ifdef NOT_A_NUMBER
        sum = i == n / 2 ? NAN : sum;
#endif
#ifdef STRAY_WRITE
        if (i == n - 1)
            c[n + 2] = sum;
#endif
#ifdef INPUT_WRITE
        ((float *)a)[i] = 0;
#endif
#ifdef UNWRITTEN
        if (i == n - 1)
            continue;
#endif
        c[i] = sum;
    }
}
