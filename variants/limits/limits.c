/* The roofline of the device: memory bandwidth, arithmetic rates, and the cost of a launch. */
#include "../team.h"
#include <ob/cuda.h>
#include <ob/device.h>
#include <ob/sample.h>

enum { THREADS = 256 };

struct arrays {
    size_t count; /* of floats */
    float *a, *b, *c;
};

#ifdef __clang__

enum { STREAMS = 3, FACTOR = 3 };

/* A GPU is fastest with 16 bytes for each thread. A CPU would read each line before it writes it,
 * which is traffic that is not counted. */
#ifdef OB_GPU
#define SPREAD(count) num_teams(teams_for(CEIL_DIV(count, THREADS))) thread_limit(THREADS)
#define STORE(value, to) (*(to) = (value))
#else
#define SPREAD(count)
#define STORE(value, to) __builtin_nontemporal_store(value, to)
#endif

static void stream(void *context) {
    const struct arrays *job = context;
    size_t count = job->count / 4;
    float4 *a = (float4 *)job->a, *b = (float4 *)job->b, *c = (float4 *)job->c;
    OMP(target teams distribute parallel for SPREAD(count) is_device_ptr(a, b, c))
    for (size_t i = 0; i < count; i++)
        STORE(b[i] + FACTOR * c[i], &a[i]);
}

#else

/* GCC's own triad reaches less than half of the bandwidth, so the driver's copy sets the limit. */
enum { STREAMS = 2, FACTOR = 0 };

static void stream(void *context) {
    const struct arrays *job = context;
    int device = omp_get_default_device();
    omp_target_memcpy(job->a, job->b, job->count * sizeof(float), 0, 0, device, device);
    ob_cuda_wait();
}

#endif

static void require(bool right, const char *what) {
    if (!right)
        ob_quit("wrong", "the device got the %s wrong", what);
}

static float fetch(const void *address) {
    float value = NAN;
    omp_target_memcpy(&value, address, sizeof value, 0, 0, omp_get_initial_device(),
                      omp_get_default_device());
    return value;
}

static void measure_bandwidth(void) {
    const struct ob_device *device = ob_device();
    size_t bytes = device->gpu ? (size_t)1 << 30 : 2 * device->cache;
    while (device->memory && 4 * bytes > device->memory)
        bytes /= 2;
    size_t count = bytes / sizeof(float), last = count - 1;
    float *a = ob_device_alloc(bytes), *b = ob_device_alloc(bytes), *c = ob_device_alloc(bytes);
    OB_EVERY_THREAD(is_device_ptr(b, c))
    for (size_t i = 0; i < count; i++) {
        b[i] = (float)(i % 65521);
        c[i] = (float)(i % 251);
    }
    double seconds = ob_time("stream_s", stream, &(struct arrays){count, a, b, c});
    require(fetch(&a[last]) == (float)(last % 65521 + FACTOR * (last % 251)), "triad");
    ob_fact("gbps", "%.6g", STREAMS * 1e-9 * (double)bytes / seconds);
    ob_device_free(a);
    ob_device_free(b);
    ob_device_free(c);
}

/* Enough independent multiply-adds to fill the pipelines, and few enough to stay in registers. */
#if defined(OB_GPU)
enum { CHAINS = 16, ROUNDS = 1 << 12, SHARES = 8 };
#define VECTOR(real) real
#else
#ifdef __AVX512F__
enum { VECTOR_BYTES = 64 };
#elif defined(__AVX__)
enum { VECTOR_BYTES = 32 };
#else
enum { VECTOR_BYTES = 16 };
#endif
enum { CHAINS = 12, ROUNDS = 1 << 20, SHARES = 1 };
#define VECTOR(real) __attribute__((vector_size(VECTOR_BYTES))) real
#endif

struct chains {
    size_t workers;
    float one; /* unknown to the compiler */
    float *out;
};

#define DEFINE_CHAINS(name, real) \
    __attribute__((min_vector_width(512))) static void name(void *context) { \
        typedef VECTOR(real) vector; \
        const struct chains *job = context; \
        size_t workers = job->workers; \
        real one = job->one; \
        float *out = job->out; \
        OB_EVERY_THREAD(is_device_ptr(out)) \
        for (size_t worker = 0; worker < workers; worker++) { \
            vector x[CHAINS], total = {0}; \
            for (int chain = 0; chain < CHAINS; chain++) \
                for (size_t lane = 0; lane < sizeof(vector) / sizeof(real); lane++) \
                    ((real *)&x[chain])[lane] = one * (real)(chain * 16 + lane); \
            UNROLL(32) \
            for (int round = 0; round < ROUNDS; round++) { \
                UNROLL(16) \
                for (int chain = 0; chain < CHAINS; chain++) \
                    x[chain] = x[chain] * one + 1; \
            } \
            for (int chain = 0; chain < CHAINS; chain++) \
                total += x[chain] - (real)(chain * 16 + ROUNDS); \
            out[worker] = 1; \
            for (size_t lane = 0; lane < sizeof(vector) / sizeof(real); lane++) \
                out[worker] += (float)(((real *)&total)[lane] - (real)(CHAINS * lane)); \
        } \
    }
DEFINE_CHAINS(float_chains, float)
DEFINE_CHAINS(double_chains, double)

static void measure_arithmetic(const char *name, void (*chains)(void *), size_t lanes) {
    size_t workers = SHARES * (ob_device()->capacity ? ob_device()->capacity : (size_t)1 << 18);
    float *out = ob_device_alloc(workers * sizeof *out);
    double seconds = ob_time("chains_s", chains, &(struct chains){workers, 1, out});
    require(fetch(&out[workers - 1]) == 1, "multiply-adds");
    ob_fact(name, "%.6g", 2e-9 * (double)(workers * lanes) * CHAINS * ROUNDS / seconds);
    ob_device_free(out);
}

static double empty_region(void *unused) {
    (void)unused;
    double start = ob_now();
#pragma omp target
    {
    }
    return ob_now() - start;
}

EXPERIMENT {
    measure_bandwidth();
    measure_arithmetic("fp32", float_chains, sizeof(VECTOR(float)) / sizeof(float));
    measure_arithmetic("fp64", double_chains, sizeof(VECTOR(double)) / sizeof(double));
    struct ob_samples warm_up = {0}, samples = {0};
    ob_sample(&warm_up, empty_region, NULL, 1);
    ob_sample(&samples, empty_region, NULL, 1);
    ob_fact("launch_s", "%.6g", ob_median(&samples));
}
