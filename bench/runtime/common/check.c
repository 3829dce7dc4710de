#include "check.h"

#include <inttypes.h>
#include <stdio.h>

enum { TEXT = 32 };

static double distance(double got, double expected) {
    if (got == expected || (isnan(got) && isnan(expected)))
        return 0;
    return isnan(got - expected) ? INFINITY : fabs(got - expected);
}

/* Poison keeps its bits when it is read as a double, and most of them when a float is widened. */
static bool is_unwritten(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits == OB_POISON || bits >> 29 == (UINT64_C(7) << 32 | (uint32_t)OB_POISON);
}

static void real_text(char text[TEXT], double value, int digits) {
    if (is_unwritten(value))
        snprintf(text, TEXT, "unwritten");
    else
        snprintf(text, TEXT, "%.*g", digits, value);
}

static void element_text(char text[TEXT], const struct ob_array *array, const void *data,
                         size_t index) {
    double value;
    ob_load(array, data, index, 1, &value);
    if (array->number == OB_REAL)
        real_text(text, value, ob_is_float(array) ? 9 : 17);
    else if ((array->width >= 4 || array->number == OB_BOOL) && ob_is_poison(array, data, index))
        snprintf(text, TEXT, "unwritten");
    else if (array->width < 8)
        snprintf(text, TEXT, "%.0f", value);
    else if (array->number == OB_SIGNED)
        snprintf(text, TEXT, "%" PRId64, ((const int64_t *)data)[index]);
    else
        snprintf(text, TEXT, "%" PRIu64, ((const uint64_t *)data)[index]);
}

static void name_first(struct ob_verdict *verdict, const char *array, size_t index, const char *got,
                       const char *expected, const char *remark) {
    verdict->first_index = index;
    snprintf(verdict->first, sizeof verdict->first, "%s[%zu] is %s, expected %s%s", array, index,
             got, expected, remark);
}

void ob_judge(struct ob_verdict *verdict, const char *array, size_t first, size_t count,
              const double *got, const double *expected, const double *scale) {
    double worst = 0;
    size_t wrong = 0, at = 0;
    for (size_t i = 0; i < count; i++) {
        double off = is_unwritten(got[i]) ? INFINITY : distance(got[i], expected[i]);
        double error = off == 0 || isinf(off) ? off : off / scale[i];
        worst = error > worst ? error : worst;
        if (!(error <= verdict->tolerance) && !wrong++)
            at = i;
    }
#pragma omp critical(ob_verdict)
    {
        if (wrong && (!verdict->wrong || first + at < verdict->first_index)) {
            char texts[2][TEXT];
            real_text(texts[0], got[at], verdict->tolerance < 1e-7 ? 17 : 9);
            real_text(texts[1], expected[at], verdict->tolerance < 1e-7 ? 17 : 9);
            name_first(verdict, array, first + at, texts[0], texts[1], "");
        }
        verdict->wrong += wrong;
        verdict->error = fmax(verdict->error, worst);
    }
}

void ob_distances(const struct ob_array *array, const void *got, const void *expected, size_t first,
                  double *distances) {
    size_t count = ob_block_length(array, first);
    double values[OB_BLOCK];
    ob_load(array, got, first, count, values);
    ob_load(array, expected, first, count, distances);
    for (size_t i = 0; i < count; i++) {
        double apart = fabs(values[i] - distances[i]);
        if (array->number == OB_REAL && !isnan(apart))
            distances[i] = apart;
        else if (ob_same(array, got, expected, first + i, 1))
            distances[i] = 0;
        else if (array->width >= 4 &&
                 (ob_is_poison(array, got, first + i) || ob_is_poison(array, expected, first + i)))
            distances[i] = INFINITY;
        else /* a double cannot tell every two 64-bit integers apart */
            distances[i] =
                array->number == OB_REAL ? distance(values[i], distances[i]) : fmax(apart, 1);
    }
}

struct findings {
    size_t wrong, first;
    size_t unwritten; /* of the wrong ones; no threshold excuses those */
    double error;
};

static struct findings check_block(const struct ob_array *array, const void *got,
                                   const struct ob_expected *expected, int which, size_t first) {
    const struct ob_allowance *allowance = &expected->allowance[which];
    struct findings found = {.first = SIZE_MAX};
    size_t count = ob_block_length(array, first);
    if (ob_same(array, got, expected->plain[which], first, count))
        return found;
    double off[OB_BLOCK], off_wide[OB_BLOCK], values[OB_BLOCK];
    ob_distances(array, got, expected->plain[which], first, off);
    ob_load(array, expected->plain[which], first, count, values);
    if (allowance->has_wide) {
        ob_distances(array, got, expected->wide[which], first, off_wide);
        for (size_t i = 0; i < count; i++)
            /* Unless rounding explains it, the loop in double is another computation. */
            if (off[i] <= allowance->rounding[ob_binade(values[i])])
                off[i] = fmin(off[i], off_wide[i]);
    }
    for (size_t i = 0; i < count; i++) {
        if (off[i] == 0)
            continue;
        double error = isinf(off[i]) ? INFINITY : off[i] / (fabs(values[i]) + allowance->floor);
        found.error = error > found.error ? error : found.error;
        if (off[i] <= allowance->rounding[ob_binade(values[i])] && error <= allowance->ceiling)
            continue;
        found.unwritten += isinf(off[i]) && ob_is_poison(array, got, first + i);
        if (!found.wrong++)
            found.first = first + i;
    }
    return found;
}

/* An update of a few units in the last place is within rounding for each element, but not for most
 * of them at once. Counts the elements that miss by half of their change or more. */
static struct findings check_change(const struct ob_array *array, const void *got,
                                    const void *plain, const struct ob_allowance *allowance) {
    struct findings found = {0};
    for (int i = 0; i < allowance->witness_count; i++) {
        const struct ob_witness *witness = &allowance->witnesses[i];
        double value, expected;
        ob_load(array, got, witness->index, 1, &value);
        ob_load(array, plain, witness->index, 1, &expected);
        double off = distance(value, expected);
        if (off > 0 && 2 * off >= distance(witness->before, expected) && !found.wrong++)
            found.first = witness->index;
    }
    return 2 * found.wrong > (size_t)allowance->witness_count ? found : (struct findings){0};
}

static const char *remark_on(const struct ob_array *array, const void *got, const void *plain,
                             const struct ob_allowance *allowance, size_t index, bool own_limit) {
    double value, expected;
    ob_load(array, got, index, 1, &value);
    ob_load(array, plain, index, 1, &expected);
    double off = distance(value, expected);
    if (own_limit || off > allowance->rounding[ob_binade(expected)])
        return "";
    if (off <= ob_ceiling(allowance, expected))
        return " (most elements miss by half of their change or more)";
    return allowance->has_wide ? " (rounding can explain that, but too few digits are left: sum in "
                                 "double)"
                               : " (rounding can explain that, but too few digits are left)";
}

static void check_array(struct ob_verdict *verdict, const struct ob_arrays *arrays,
                        const struct ob_expected *expected, int which) {
    const struct ob_array *array = &arrays->shape.array[which];
    const struct ob_allowance *allowance = &expected->allowance[which];
    const void *got = arrays->data[which], *plain = expected->plain[which];
    size_t wrong = 0, unwritten = 0, at = SIZE_MAX;
    double error = verdict->error;
#pragma omp parallel for if (array->count > 1 << 16) reduction(+ : wrong, unwritten) \
    reduction(min : at) reduction(max : error)
    for (size_t first = 0; first < array->count; first += OB_BLOCK) {
        struct findings found = check_block(array, got, expected, which, first);
        wrong += found.wrong;
        unwritten += found.unwritten;
        at = found.first < at ? found.first : at;
        error = found.error > error ? found.error : error;
    }
    verdict->error = error;
    if (wrong <= allowance->flips && !unwritten) {
        struct findings found = check_change(array, got, plain, allowance);
        wrong = found.wrong, at = found.first;
        verdict->partial = true;
    } else {
        verdict->partial = false;
    }
    if (!wrong)
        return;
    char texts[2][TEXT];
    element_text(texts[0], array, got, at);
    element_text(texts[1], array, allowance->has_wide ? expected->wide[which] : plain, at);
    bool own_limit = arrays->shape.tolerance > 0 || arrays->model->reference;
    name_first(verdict, array->name, at, texts[0], texts[1],
               remark_on(array, got, plain, allowance, at, own_limit));
    verdict->array = which;
    verdict->wrong = wrong;
}

struct ob_verdict ob_check_outputs(const struct ob_arrays *arrays,
                                   const struct ob_expected *expected) {
    struct ob_verdict verdict = {.tolerance = arrays->shape.tolerance, .array = -1};
    if (arrays->model->check) {
        arrays->model->check(&verdict, arrays->shape.n, arrays->data);
        return verdict;
    }
    for (int i = 0; i < arrays->shape.count && !verdict.wrong; i++)
        if (ob_is_output(&arrays->shape.array[i]))
            check_array(&verdict, arrays, expected, i);
    return verdict;
}
