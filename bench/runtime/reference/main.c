/* What offbench asks of a kernel on the host alone.
 *
 *   reference SIZE SERIAL
 *       describes the kernel
 *   reference SIZE SERIAL SEED PATTERN FILE [RELAXED DITHERED REORDERED WIDE]
 *       writes its right outputs into FILE. The last two compilations may be - */
#include "common/channel.h"
#include "common/load.h"
#include "rounding.h"
#include "serial.h"

#include <stdio.h>
#include <stdlib.h>

static void describe_loops(const struct ob_kernel *model) {
    int depth = 0, inner = 0;
    for (const int *note = model->notes; note != model->notes_end; note++) {
        depth = *note > depth ? *note : depth;
        inner |= *note == OB_NOTE_INNER;
    }
    ob_fact("depth", "%d", depth);
    ob_fact("inner", "%d", inner);
    ob_fact("patterns", "%s", model->patterns);
}

static void describe_arrays(const struct ob_kernel *model, const struct ob_shape *shape) {
    static const char *const direction[] = {"to", "from", "tofrom", "alloc"};
    double bytes = 0, output_bytes = 0;
    int outputs = 0, doubles = 0;
    char *maps = NULL;
    size_t length = 0;
    FILE *text = open_memstream(&maps, &length);
    for (const struct ob_array *array = shape->array; array < shape->array + shape->count;
         array++) {
        if (array->number == OB_UNSUPPORTED)
            ob_quit("compile-error",
                    "%s is an array of %s, but ARRAYS takes only float, double, bool and integer "
                    "types: make each field or part an array of its own",
                    array->name, array->type);
        double size = (double)array->count * (double)array->width;
        bytes += size;
        output_bytes += array->role == OB_IN ? 0 : size;
        outputs += ob_is_output(array);
        if (array->role == OB_RESULT)
            continue;
        doubles += array->number == OB_REAL && !ob_is_float(array);
        fprintf(text, "%smap(%s: %s[0:%s])", ftell(text) ? " " : "", direction[array->role],
                array->name, array->extent);
    }
    fclose(text);
    ob_fact("maps", "%s", maps);
    free(maps);
    /* Beside the arrays: the expected outputs, and those of the second pass that runs at once. */
    int copies = model->check ? 0 : model->reference ? 1 : 2;
    ob_fact("bytes", "%.17g", bytes);
    ob_fact("host_bytes", "%.17g", bytes + copies * output_bytes);
    ob_fact("flops", "%.17g", shape->flops);
    ob_fact("outputs", "%d", outputs);
    ob_fact("doubles", "%d", doubles);
}

static void run_own_reference(const struct ob_kernel *model, const struct ob_shape *shape,
                              const struct ob_expected *expected) {
    struct ob_arrays arrays = {.model = model, .shape = *shape};
    for (int i = 0; i < shape->count; i++) {
        if (ob_is_output(&shape->array[i]))
            arrays.data[i] = expected->plain[i];
        else
            ob_array_create(&arrays, i);
        ob_array_fill(&arrays, i);
    }
    model->reference(shape->n, arrays.data);
    for (int i = 0; i < shape->count; i++)
        if (ob_is_output(&shape->array[i]))
            ob_allow_tolerance(&arrays, expected, i);
}

int main(int argc, char **argv) {
    enum { SIZE = 1, SERIAL, SEED, PATTERN, FILE_NAME, RELAXED, DITHERED, REORDERED, WIDE, ALL };
    if (argc != SEED && argc != RELAXED && argc != ALL)
        ob_quit("crashed", "usage: reference SIZE SERIAL [SEED PATTERN FILE ...]");
    struct ob_models models = {.plain = ob_load_kernel(argv[SERIAL])};
    struct ob_shape shape;
    models.plain.shape(strtoull(argv[SIZE], NULL, 10), &shape);
    if (argc == SEED) {
        describe_loops(&models.plain);
        describe_arrays(&models.plain, &shape);
        ob_finish("ok");
        return 0;
    }
    ob_inputs_choose(argv[SEED], argv[PATTERN]);
    struct ob_expected expected = ob_expected_open(argv[FILE_NAME], &shape, true);
    if (models.plain.reference) {
        run_own_reference(&models.plain, &shape, &expected);
    } else if (!models.plain.check && argc == ALL) {
        models.relaxed = *argv[RELAXED] == '1';
        models.dithered = ob_load_kernel(argv[DITHERED]);
        if (*argv[REORDERED] != '-')
            models.reordered = ob_load_kernel(argv[REORDERED]);
        if (*argv[WIDE] != '-')
            models.wide = ob_load_kernel(argv[WIDE]);
        ob_serial_reference(&models, shape.n, &expected);
    } else if (!models.plain.check) {
        ob_quit("compile-error", "a check.c needs a REFERENCE or a CHECK");
    }
    ob_finish("ok");
    return 0;
}
