/* The instructions of NVIDIA's Hopper GPUs that OpenMP has no words for, as inline PTX. The host
 * compiles the same functions with empty bodies, and never calls them. */
#ifndef HOPPER_H
#define HOPPER_H

#include "team.h"

#ifdef __NVPTX__
#define PTX(...) __asm__ volatile(__VA_ARGS__)
#else
#define PTX(...) (void)0
#pragma clang diagnostic ignored "-Wunused-parameter"
#endif

/* Four warps that drive the tensor cores together. One product is 64 x 128 x 16, and each thread
 * holds 64 of its sums. */
enum { WARP = 32, WARPGROUP = 128, MMA_M = 64, MMA_N = 128, MMA_K = 16, MMA_SUMS = 64 };

/* A thread's share of a 64 x 16 matrix of halves. */
typedef struct {
    uint32_t pair[4];
} fragment;

/* Points `pointer` at shared memory for one of what it points to. OpenMP's allocate directive does
 * not keep the alignment that the copy engine needs. */
#ifdef __NVPTX__
#define DECLARE_SHARED(pointer) \
    PTX("{ .shared .align 128 .b8 " #pointer "[%1]; cvta.shared.u64 %0, " #pointer \
        "; }" : "=l"(pointer) : "n"(sizeof *(pointer)))
#else
#define DECLARE_SHARED(pointer) pointer = __builtin_alloca(sizeof *(pointer))
#endif

INLINE uint32_t shared_address(OB_UNUSED const void *pointer) {
    uint64_t address = 0;
    PTX("cvta.to.shared.u64 %0, %1;" : "=l"(address) : "l"(pointer));
    return (uint32_t)address;
}

/* The same pointer, in a form from which the compiler can tell to use shared memory's own loads. */
INLINE void *known_shared(void *pointer) {
#ifdef __NVPTX__
    pointer = (void *)(__attribute__((address_space(3))) void *)(uintptr_t)shared_address(pointer);
#endif
    return pointer;
}

INLINE void sync_team(void) {
    PTX("bar.sync 0;" :: : "memory");
}

/* Adds 1 to a counter in shared memory that wraps round after `last`. Returns its old value. */
INLINE uint32_t count_round(uint32_t counter, uint32_t last) {
    uint32_t old = 0;
    PTX("atom.shared.inc.u32 %0, [%1], %2;" : "=r"(old) : "r"(counter), "r"(last) : "memory");
    return old;
}

/* Orders this thread's shared-memory accesses before those of the copy engine and tensor cores. */
INLINE void fence_async(void) {
    PTX("fence.proxy.async.shared::cta;" :: : "memory");
}

INLINE void copy_barrier_init(uint32_t barrier) {
    PTX("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(barrier) : "memory");
}

/* Has the copy engine fill shared memory. The barrier changes phase when the bytes are there. */
INLINE void copy_start(uint32_t to, const void *from, uint32_t bytes, uint32_t barrier) {
    PTX("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier),
        "r"(bytes) : "memory");
    PTX("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::
            "r"(to),
        "l"(from), "r"(bytes), "r"(barrier) : "memory");
}

INLINE void copy_wait(uint32_t barrier, uint32_t phase) {
    PTX("{ .reg .pred done;\n"
        "again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;\n"
        "@!done bra again; }" ::"r"(barrier),
        "r"(phase) : "memory");
}

/* Loads four 8 x 8 blocks of halves. Each lane of the warp names one row of one block. */
INLINE fragment load_fragment(uint32_t row) {
    fragment a = {{0}};
    PTX("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];" : "=r"(a.pair[0]),
        "=r"(a.pair[1]), "=r"(a.pair[2]), "=r"(a.pair[3]) : "r"(row) : "memory");
    return a;
}

/* Names a 128 x 16 matrix of halves in shared memory, stored as [k / 8][column][k % 8]. */
INLINE uint64_t describe_operand(uint32_t address) {
    const uint64_t next_8_of_k = MMA_N * 16, next_8_columns = 8 * 16; /* bytes */
    return address >> 4 | next_8_of_k >> 4 << 16 | next_8_columns >> 4 << 32;
}

INLINE void mma_begin(void) {
    PTX("wgmma.fence.sync.aligned;" :: : "memory");
}

#define SUMS_4(d, i) "+f"(d[i]), "+f"(d[i + 1]), "+f"(d[i + 2]), "+f"(d[i + 3])
#define SUMS_16(d, i) SUMS_4(d, i), SUMS_4(d, i + 4), SUMS_4(d, i + 8), SUMS_4(d, i + 12)
#define ALL_SUMS(d) SUMS_16(d, 0), SUMS_16(d, 16), SUMS_16(d, 32), SUMS_16(d, 48)

/* Queues d = a b, or d += a b, on the tensor cores. */
INLINE void mma(float d[MMA_SUMS], fragment a, uint64_t b, int add) {
    PTX("{ .reg .pred add; setp.ne.b32 add, %69, 0;\n"
        "wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 {"
        "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "
        "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, "
        "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, "
        "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
        "}, {%64, %65, %66, %67}, %68, add, 1, 1, 0; }" : ALL_SUMS(d) : "r"(a.pair[0]),
        "r"(a.pair[1]), "r"(a.pair[2]), "r"(a.pair[3]), "l"(b), "r"(add));
}

/* Keeps the compiler from moving arithmetic on d past this point. */
INLINE void pin_sums(float d[MMA_SUMS]) {
    PTX("" : ALL_SUMS(d));
}

/* Waits for the queued products, after which d may be read. */
INLINE void mma_finish(float d[MMA_SUMS]) {
    PTX("wgmma.commit_group.sync.aligned;\n"
        "wgmma.wait_group.sync.aligned 0;" : ALL_SUMS(d)::"memory");
}

#endif
