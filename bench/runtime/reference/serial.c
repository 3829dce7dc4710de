#include "serial.h"
#include "rounding.h"

#include <fenv.h>
#include <ob/sample.h>
#include <omp.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define EACH_ARRAY(i, arrays) for (int i = 0; i < (arrays)->shape.count; i++)

/* Returns how many elements of an input differ from what it began with, and keeps a random choice
 * of them if there is an `allowance`. */
static size_t count_changes(const struct ob_arrays *arrays, int which,
                            struct ob_allowance *allowance) {
    const struct ob_array *array = &arrays->shape.array[which];
    size_t changes = 0;
#pragma omp parallel for if (!allowance && array->count > 1 << 16) reduction(+ : changes)
    for (size_t first = 0; first < array->count; first += OB_BLOCK) {
        size_t count = ob_block_length(array, first);
        double values[OB_BLOCK], before[OB_BLOCK];
        const char *after = (const char *)arrays->data[which] + first * array->width;
        ob_input_block(arrays, which, first, values);
        ob_store(array, before, 0, count, values);
        if (ob_same(array, before, after, 0, count))
            continue;
        ob_load(array, before, 0, count, values);
        /* Once there are enough witnesses, one from each block keeps them spread out. */
        for (size_t i = 0, taken = 0; i < count && (!taken || changes < OB_WITNESSES); i++) {
            if (ob_same(array, before, after, i, 1))
                continue;
            size_t slot = changes < OB_WITNESSES
                              ? changes
                              : (size_t)(ob_random(OB_MAX_ARRAYS, changes) * (double)changes);
            if (allowance && slot < OB_WITNESSES)
                allowance->witnesses[slot] = (struct ob_witness){first + i, values[i]};
            changes++, taken++;
        }
    }
    if (allowance)
        allowance->witness_count = changes < OB_WITNESSES ? (int)changes : OB_WITNESSES;
    return changes;
}

enum written { NOTHING, NO_NUMBER, A_NUMBER };

static enum written written_to(const struct ob_array *array, const void *data) {
    enum written written = NOTHING;
    for (size_t i = 0; i < array->count; i++) {
        double value;
        if (ob_is_poison(array, data, i))
            continue;
        ob_load(array, data, i, 1, &value);
        if (isfinite(value))
            return A_NUMBER;
        written = NO_NUMBER;
    }
    return written;
}

static bool is_zero(const struct ob_array *array, const void *data, size_t index) {
    static const uint64_t zero;
    return !memcmp((const char *)data + index * array->width, &zero, array->width);
}

/* Runs the loop again, with other guards round array `guarded`, and with zeros for poison in array
 * `zeroed`. Either may be -1. Returns whether a result depends on that. */
static bool depends_on(const struct ob_arrays *arrays, const struct ob_expected *expected,
                       int guarded, int zeroed) {
    EACH_ARRAY (i, arrays) {
        ob_guards_fill(arrays, i, i == guarded);
        if (i == zeroed)
            memset(arrays->data[i], 0, ob_array_bytes(&arrays->shape.array[i]));
        else if (arrays->shape.array[i].role != OB_IN)
            ob_array_fill(arrays, i);
    }
    arrays->model->step(arrays->shape.n, arrays->data);
    EACH_ARRAY (i, arrays) {
        const struct ob_array *array = &arrays->shape.array[i];
        const void *got = arrays->data[i], *plain = expected->plain[i];
        if (!ob_is_output(array) || ob_same(array, got, plain, 0, array->count))
            continue;
        for (size_t at = 0; at < array->count; at++)
            if (!ob_same(array, got, plain, at, 1) &&
                !(i == zeroed && is_zero(array, got, at) && ob_is_poison(array, plain, at)))
                return true;
    }
    return false;
}

static void require_defined_reads(const struct ob_arrays *arrays,
                                  const struct ob_expected *expected) {
    if (depends_on(arrays, expected, -1, -1))
        ob_quit("wrong", "a second run of the serial loop gives other results: the step must not "
                         "keep a state, or draw random numbers, between its calls");
    EACH_ARRAY (i, arrays) {
        const struct ob_array *array = &arrays->shape.array[i];
        if (!ob_is_input(array) && depends_on(arrays, expected, -1, i))
            ob_quit("wrong", "%s is read before it is written: fill it first, or declare it INOUT",
                    array->name);
        if (array->role != OB_RESULT && depends_on(arrays, expected, i, -1))
            ob_quit("wrong", "the results depend on what lies outside the %zu elements of %s",
                    array->count, array->name);
    }
}

/* A reference with no number in it would pass a step that does nothing. */
static void require_sound(const struct ob_arrays *arrays, const struct ob_expected *expected,
                          double seconds) {
    const double affordable_s = 1;
    bool changed = false;
    const char *no_number = NULL;
    EACH_ARRAY (i, arrays) {
        const struct ob_array *array = &arrays->shape.array[i];
        ob_guards_require(arrays, i);
        if (array->role == OB_IN && count_changes(arrays, i, NULL))
            ob_input_changed(array);
        if (!ob_is_output(array))
            continue;
        enum written written = written_to(array, arrays->data[i]);
        changed |= array->role == OB_INOUT ? count_changes(arrays, i, &expected->allowance[i]) > 0
                                           : written != NOTHING;
        no_number = written == NO_NUMBER ? array->name : no_number;
    }
    if (!changed || no_number || seconds * (2 * arrays->shape.count + 1) < affordable_s)
        require_defined_reads(arrays, expected);
    if (no_number)
        ob_quit("wrong",
                "the serial loop leaves no finite value in %s: write an INPUT that suits it",
                no_number);
    if (!changed)
        ob_quit("skipped", "the serial loop changes no output at this size, so nothing can be "
                           "checked");
}

/* Copies between the arrays of the loop as written and in double, whose floats alone differ. */
static void convert(const struct ob_array *from, const void *source, const struct ob_array *to,
                    void *destination) {
    if (from->width == to->width) {
        memcpy(destination, source, ob_array_bytes(from));
        return;
    }
    ob_poison(destination, ob_array_bytes(to));
    for (size_t i = 0; i < from->count; i++) {
        double value;
        ob_load(from, source, i, 1, &value);
        if (!ob_is_poison(from, source, i))
            ob_store(to, destination, i, 1, &value);
    }
}

/* In a process of its own: code that depends on a float's size may do anything. */
static void run_wide(const struct ob_kernel *model, struct ob_arrays *arrays,
                     const struct ob_expected *expected, double seconds) {
    if (fork()) {
        wait(NULL);
        return;
    }
    omp_set_num_threads(1);
    struct ob_arrays wide = {.model = model};
    model->shape(arrays->shape.n, &wide.shape);
    EACH_ARRAY (i, arrays) {
        ob_array_create(&wide, i);
        ob_array_fill(arrays, i);
        convert(&arrays->shape.array[i], arrays->data[i], &wide.shape.array[i], wide.data[i]);
        ob_array_destroy(arrays, i);
    }
    alarm(2 + (unsigned)(5 * seconds));
    model->step(wide.shape.n, wide.data);
    alarm(0);
    EACH_ARRAY (i, arrays) {
        const struct ob_array *array = &arrays->shape.array[i];
        if (!ob_is_output(array) || array->number != OB_REAL)
            continue;
        convert(&wide.shape.array[i], wide.data[i], array, expected->wide[i]);
        expected->allowance[i].has_wide =
            !ob_same(array, expected->wide[i], expected->plain[i], 0, array->count);
    }
    _exit(0);
}

void ob_serial_reference(const struct ob_models *models, size_t n,
                         const struct ob_expected *expected) {
    struct ob_arrays arrays = ob_arrays_create(&models->plain, n);
    double start = ob_now();
    feclearexcept(FE_INEXACT);
    models->plain.step(n, arrays.data);
    bool rounds = fetestexcept(FE_INEXACT);
    double seconds = ob_now() - start;
    EACH_ARRAY (i, &arrays)
        if (ob_is_output(&arrays.shape.array[i]))
            memcpy(expected->plain[i], arrays.data[i], ob_array_bytes(&arrays.shape.array[i]));
    require_sound(&arrays, expected, seconds);

    bool own_tolerance = arrays.shape.tolerance > 0;
    if (!rounds && !own_tolerance && !models->relaxed && !ob_has_small_output(&arrays.shape))
        return;
    EACH_ARRAY (i, &arrays) {
        const struct ob_array *array = &arrays.shape.array[i];
        if (ob_is_output(array))
            ob_allow_tolerance(&arrays, expected, i);
        ob_guards_fill(&arrays, i, 0);
        if (!ob_is_input(array)) /* each pass fills its own */
            madvise(arrays.data[i], ob_array_bytes(array) / OB_GUARD * OB_GUARD, MADV_DONTNEED);
    }
    if ((own_tolerance || ob_allow_rounding(models, &arrays, expected, seconds)) &&
        models->wide.step)
        run_wide(&models->wide, &arrays, expected, seconds);
}
