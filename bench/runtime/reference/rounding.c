#include "rounding.h"
#include "common/check.h"
#include "jitter.h"

#include <errno.h>
#include <fenv.h>
#include <float.h>
#include <omp.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { UP = 0, DOWN = 1, FIRST_RANDOM = 2, FIRST_REORDERED = 6, PASSES = 10 };
enum { POOL = 64 }; /* elements whose largest deviation is a sound estimate for their like */

static const double float_ceiling = 1e-3, double_ceiling = 1e-9;

/* What the passes found in one output. A deviation counts in the binade above it, and none in 0. */
struct spread {
    size_t count[OB_BINADES][OB_BINADES]; /* by the expected value's binade, then the deviation's */
    size_t elements[OB_BINADES];          /* by the expected value's binade, over all passes */
    double largest[PASSES];
    double grain; /* the least deviation that is assumed */
    int passes;   /* that finished */
};

/* The geometric mean of a spread of the elements; 0 if none is a normal number. */
static double typical_magnitude(const struct ob_array *array, const void *data) {
    double logs = 0, value;
    int count = 0;
    for (size_t i = 0; i < array->count; i += 1 + array->count / 4099) {
        ob_load(array, data, i, 1, &value);
        if (isnormal(value) && !ob_is_poison(array, data, i)) {
            logs += log(fabs(value));
            count++;
        }
    }
    return count ? exp(logs / count) : 0;
}

void ob_allow_tolerance(const struct ob_arrays *arrays, const struct ob_expected *expected,
                        int which) {
    const struct ob_array *array = &arrays->shape.array[which];
    struct ob_allowance *allowance = &expected->allowance[which];
    if (array->number != OB_REAL)
        return;
    allowance->floor = ob_is_float(array) ? FLT_MIN : DBL_MIN;
    /* A difference of nearly equal numbers is not held to digits that it does not have. */
    if (!arrays->model->reference)
        allowance->floor += 0.01 * typical_magnitude(array, expected->plain[which]);
    allowance->ceiling = arrays->shape.tolerance > 0 ? arrays->shape.tolerance
                         : ob_is_float(array)        ? float_ceiling
                                                     : double_ceiling;
    for (int binade = 0; binade < OB_BINADES; binade++)
        allowance->rounding[binade] = DBL_MAX;
}

static void record_deviations(struct spread *spread, int pass, const struct ob_array *array,
                              const void *got, const void *plain) {
    static size_t count[OB_BINADES][OB_BINADES]; /* this pass's own, which needs no atomics */
    size_t elements[OB_BINADES] = {0};
    double largest = 0, off[OB_BLOCK], values[OB_BLOCK];
    for (size_t first = 0; first < array->count; first += OB_BLOCK) {
        size_t length = ob_block_length(array, first);
        ob_distances(array, got, plain, first, off);
        ob_load(array, plain, first, length, values);
        for (size_t i = 0; i < length; i++) {
            int row = ob_binade(values[i]);
            int column = off[i] == 0 ? 0 : ob_binade(off[i] * (1 - DBL_EPSILON)) + 1;
            count[row][column < OB_BINADES ? column : OB_BINADES - 1]++;
            elements[row]++;
            largest = off[i] > largest && off[i] < INFINITY ? off[i] : largest;
        }
    }
    for (int row = 0; row < OB_BINADES; row++) {
        if (!elements[row])
            continue;
        for (int column = 0; column < OB_BINADES; column++)
            __atomic_add_fetch(&spread->count[row][column], count[row][column], __ATOMIC_RELAXED);
        __atomic_add_fetch(&spread->elements[row], elements[row], __ATOMIC_RELAXED);
        memset(count[row], 0, sizeof count[row]);
    }
    spread->largest[pass] = largest;
    __atomic_add_fetch(&spread->passes, 1, __ATOMIC_RELAXED);
}

static bool is_small_real(const struct ob_array *array) {
    return ob_is_output(array) && array->number == OB_REAL && array->count < POOL;
}

bool ob_has_small_output(const struct ob_shape *shape) {
    for (int i = 0; i < shape->count; i++)
        if (ob_is_output(&shape->array[i]) && shape->array[i].count < POOL)
            return true;
    return false;
}

static void run_pass(int pass, const struct ob_models *models, const struct ob_arrays *arrays) {
    if (pass >= FIRST_REORDERED) {
        omp_set_num_threads(2 + pass - FIRST_REORDERED);
        omp_set_teams_thread_limit(2 + pass - FIRST_REORDERED);
        models->reordered.step(arrays->shape.n, arrays->data);
        return;
    }
    ob_jitter_start(pass);
    fesetround(pass == UP ? FE_UPWARD : pass == DOWN ? FE_DOWNWARD : FE_TONEAREST);
    (pass < FIRST_RANDOM ? &models->plain : &models->dithered)->step(arrays->shape.n, arrays->data);
    fesetround(FE_TONEAREST);
}

/* In a process of its own, because other rounding can make a loop crash or never end. */
static void start_pass(int pass, struct spread *spreads, const struct ob_models *models,
                       const struct ob_arrays *arrays, const struct ob_expected *expected,
                       double seconds) {
    pid_t child = fork();
    if (child < 0)
        ob_quit("skipped", "cannot start a process for the reference: %s", strerror(errno));
    if (child)
        return;
    omp_set_num_threads(1);
    for (int i = 0; i < arrays->shape.count; i++)
        if (arrays->shape.array[i].role != OB_IN)
            ob_array_fill(arrays, i);
    alarm(5 + (unsigned)(seconds * (pass < FIRST_RANDOM ? 5 : 50)));
    run_pass(pass, models, arrays);
    alarm(0);
    /* Order matters only to sums, and a race must not widen what the other outputs are allowed. */
    for (int i = 0; i < arrays->shape.count; i++)
        if ((pass < FIRST_REORDERED ? ob_is_output : is_small_real)(&arrays->shape.array[i]))
            record_deviations(&spreads[i], pass, &arrays->shape.array[i], arrays->data[i],
                              expected->plain[i]);
    _exit(0);
}

static double typical_input(const struct ob_arrays *arrays) {
    double most = 0;
    for (int i = 0; i < arrays->shape.count; i++)
        if (ob_is_input(&arrays->shape.array[i]) && arrays->shape.array[i].number == OB_REAL)
            most = fmax(most, typical_magnitude(&arrays->shape.array[i], arrays->data[i]));
    return most > 0 ? most : 1;
}

/* The operations that can have gone into one element of an output. */
static double terms_of(const struct ob_shape *shape, const struct ob_array *output) {
    double most = fmax((double)shape->n, shape->flops);
    for (int i = 0; i < shape->count; i++)
        most = fmax(most, (double)shape->array[i].count);
    return fmax(most / (double)output->count, 4);
}

/* A short sum can come out the same in every pass, and still not in a variant. Its lowest set bit
 * shows how large its partial sums were, though none is far larger than the inputs. */
static double grain_of(const struct ob_arrays *arrays, const struct ob_array *array,
                       const void *plain) {
    double most = (ob_is_float(array) ? FLT_EPSILON : DBL_EPSILON) * typical_input(arrays) *
                  fmin(terms_of(&arrays->shape, array), 16);
    double grain = 0, value;
    for (size_t i = 0; i < array->count; i++) {
        int exponent;
        ob_load(array, plain, i, 1, &value);
        uint64_t bits = isfinite(value) ? (uint64_t)ldexp(fabs(frexp(value, &exponent)), 53) : 0;
        if (isfinite(value))
            grain = fmax(grain, bits ? ldexp((double)(bits & -bits), exponent - 53) : most);
    }
    return fmin(grain, most);
}

/* An output that moves further than its terms could move it if they had one sign is a difference.
 * Its own size then says nothing of its accuracy, so the ceiling follows the inputs' size. */
static void set_ceiling(struct ob_allowance *allowance, const struct spread *spread,
                        const struct ob_arrays *arrays, const struct ob_array *array,
                        const void *plain) {
    double terms = terms_of(&arrays->shape, array);
    double moved = fmax(spread->grain, fmin(spread->largest[UP], spread->largest[DOWN]));
    for (int pass = FIRST_REORDERED; pass < PASSES; pass++)
        moved = fmax(moved, spread->largest[pass]);
    double typical = typical_magnitude(array, plain);
    if (array->number != OB_REAL || moved > terms * DBL_EPSILON * typical)
        allowance->ceiling = float_ceiling;
    if (array->number == OB_REAL && moved > terms * FLT_EPSILON * typical)
        allowance->floor = fmax(allowance->floor, typical_input(arrays) * sqrt(terms));
}

static double binade_start(int binade) {
    return binade ? ldexp(1, binade - (DBL_MAX_EXP - 1)) : 0;
}

/* The largest deviation among the elements of a binade. A few that pass the ceiling have crossed a
 * threshold: they are counted in `flips`, and say nothing of the others. */
static double largest_deviation(const struct spread *spread, int row, double ceiling,
                                size_t *flips) {
    enum { RARE = 50 };
    size_t past = 0;
    int top = 0, top_below = 0;
    for (int column = 1; column < OB_BINADES; column++) {
        if (!spread->count[row][column])
            continue;
        top = column;
        if (binade_start(column) > ceiling)
            past += spread->count[row][column];
        else
            top_below = column;
    }
    *flips += past;
    return binade_start(past > spread->elements[row] / RARE && row ? top : top_below);
}

/* Returns whether the ceiling binds. */
static bool set_rounding(struct ob_allowance *allowance, const struct spread *spread,
                         const struct ob_array *array, double slack) {
    enum { MOST_FLIPS_IN = 50 };
    double deviation[OB_BINADES] = {0};
    size_t flips = 0;
    for (int row = 0; row < OB_BINADES; row++)
        if (spread->elements[row])
            deviation[row] = largest_deviation(
                spread, row, ob_ceiling(allowance, 2 * binade_start(row)), &flips);
    allowance->flips = flips <= array->count / MOST_FLIPS_IN ? flips : 0;

    bool binds = false;
    for (int row = 0; row < OB_BINADES; row++) {
        allowance->rounding[row] = 0;
        double pooled = spread->grain, elements = 0;
        for (int reach = 0; spread->elements[row] && elements < POOL && reach < OB_BINADES; reach++)
            for (int other = row - reach; other <= row + reach; other += reach ? 2 * reach : 1)
                if (other >= 0 && other < OB_BINADES - 1) {
                    pooled = fmax(pooled, deviation[other]);
                    elements += (double)spread->elements[other] / spread->passes;
                }
        /* The largest of a few deviations can be far below the next one drawn. */
        if (elements > 0)
            allowance->rounding[row] = fmin(slack * (3 + 13 / elements) * pooled, DBL_MAX);
        binds |= allowance->rounding[row] > ob_ceiling(allowance, 2 * binade_start(row));
    }
    return binds;
}

bool ob_allow_rounding(const struct ob_models *models, const struct ob_arrays *arrays,
                       const struct ob_expected *expected, double seconds) {
    const struct ob_shape *shape = &arrays->shape;
    struct spread *spreads = mmap(NULL, shape->count * sizeof *spreads, PROT_READ | PROT_WRITE,
                                  MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (spreads == MAP_FAILED)
        ob_quit("skipped", "no host memory for the reference: %s", strerror(errno));
    int count = ob_has_small_output(shape) ? FIRST_REORDERED : FIRST_RANDOM;
    for (int i = 0; i < shape->count && models->reordered.step; i++)
        count = is_small_real(&shape->array[i]) ? PASSES : count;
    omp_pause_resource_all(omp_pause_soft); /* libgomp's threads do not survive a fork */
    for (int pass = 0; pass < count; pass++) {
        start_pass(pass, spreads, models, arrays, expected, seconds);
        while (pass % 2 && wait(NULL) > 0) /* two at a time, for their memory */
            continue;
    }

    bool binds = false;
    for (int i = 0; i < shape->count; i++) {
        /* If no pass finished, the ceiling is all that is known. */
        if (!ob_is_output(&shape->array[i]) || !spreads[i].passes)
            continue;
        struct ob_allowance *allowance = &expected->allowance[i];
        if (is_small_real(&shape->array[i]))
            spreads[i].grain = grain_of(arrays, &shape->array[i], expected->plain[i]);
        set_ceiling(allowance, &spreads[i], arrays, &shape->array[i], expected->plain[i]);
        binds |= set_rounding(allowance, &spreads[i], &shape->array[i], models->relaxed ? 16 : 1);
    }
    return binds;
}
