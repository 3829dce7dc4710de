#include "jitter.h"

#include <dlfcn.h>
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdint.h>

static uint64_t state; /* 0 until jitter starts */

static unsigned random_bits(void) {
    state = state * UINT64_C(6364136223846793005) + 1;
    return (unsigned)(state >> 40);
}

void ob_jitter_start(unsigned seed) {
    state = (seed + 1) * UINT64_C(0x9E3779B97F4A7C15);
}

void ob_on_basic_block(void) __asm__("__sanitizer_cov_trace_pc");
void ob_on_basic_block(void) {
    static const int directions[] = {FE_TONEAREST, FE_TONEAREST, FE_UPWARD, FE_DOWNWARD};
    unsigned bits = state ? random_bits() : 1;
    if (bits % 8 == 0) /* a change of direction is slow */
        fesetround(directions[bits / 8 % 4]);
}

/* A whole number, such as pow(2, 3), is exact in any library, and may serve as an index. */
static double jitter(double value, double epsilon) {
    if (!state || value == floor(value))
        return value;
    return value * (1 + (random_bits() % 2 ? 2 : -2) * epsilon);
}

/* The reference program's own functions of these names come before the library's. */
#define WRAP(type, epsilon, name, parameters, arguments) \
    type name parameters { \
        static type(*real) parameters; \
        if (!__atomic_load_n(&real, __ATOMIC_RELAXED)) \
            __atomic_store_n(&real, (type(*) parameters)dlsym(RTLD_NEXT, #name), \
                             __ATOMIC_RELAXED); \
        return (type)jitter(real arguments, epsilon); \
    }
#define UNARY(name) \
    WRAP(double, DBL_EPSILON, name, (double x), (x)) \
    WRAP(float, FLT_EPSILON, name##f, (float x), (x))
#define BINARY(name) \
    WRAP(double, DBL_EPSILON, name, (double x, double y), (x, y)) \
    WRAP(float, FLT_EPSILON, name##f, (float x, float y), (x, y))

/* clang-format off */
UNARY(sin) UNARY(cos) UNARY(tan) UNARY(asin) UNARY(acos) UNARY(atan) BINARY(atan2)
UNARY(sinh) UNARY(cosh) UNARY(tanh) UNARY(asinh) UNARY(acosh) UNARY(atanh)
UNARY(exp) UNARY(exp2) UNARY(exp10) UNARY(expm1) UNARY(log) UNARY(log2) UNARY(log10) UNARY(log1p)
UNARY(cbrt) BINARY(pow) BINARY(hypot) UNARY(erf) UNARY(erfc) UNARY(lgamma) UNARY(tgamma)
UNARY(j0) UNARY(j1) UNARY(y0) UNARY(y1)

void sincos(double x, double *sine, double *cosine) { *sine = sin(x), *cosine = cos(x); }
void sincosf(float x, float *sine, float *cosine) { *sine = sinf(x), *cosine = cosf(x); }
/* clang-format on */
