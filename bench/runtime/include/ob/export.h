/* Follows a kernel's source, and turns what it declared into the struct of kernel.h. */
#ifndef ARRAYS
#error "a kernel needs a line such as: #define ARRAYS IN(float, a, n) OUT(float, b, n)"
#endif
#ifndef FLOPS
#define FLOPS 0
#endif
#ifndef TOLERANCE
#define TOLERANCE 0
#endif
#ifndef PATTERNS
#define PATTERNS "random"
#endif

/* Null, unless the source has given them a value. */
static double (*const ob_input_hook)(size_t, int, size_t, double, int);
static void (*const ob_reference_hook)(size_t n ARRAYS);
static void (*const ob_check_hook)(struct ob_verdict *verdict, size_t n ARRAYS);

#undef OB_ARRAY
#define OB_ARRAY(role, qualifier, type, name, count) ob_index_##name,
enum { ARRAYS ob_array_count };
_Static_assert((int)ob_array_count <= (int)OB_MAX_ARRAYS, "a kernel has at most 32 arrays");

#undef OB_ARRAY
#define OB_ARRAY(role, qualifier, type, name, count) \
    {#name, \
     #type, \
     #count, \
     role, \
     OB_NUMBER_OF(type), \
     sizeof(type), \
     (unsigned __int128)(count) < SIZE_MAX ? (size_t)(count) : SIZE_MAX},
OB_UNUSED static void ob_shape_at(size_t ob_size, struct ob_shape *ob_shape) {
    OB_UNUSED unsigned __int128 n = ob_size; /* so that no count wraps round */
    *ob_shape = (struct ob_shape){ob_size, ob_array_count, {ARRAYS}, FLOPS, TOLERANCE};
}

#ifdef BYTES
#undef OB_ARRAY
#define OB_ARRAY(role, qualifier, type, name, count) \
    OB_UNUSED const type *name = ob_data[ob_index_##name];
OB_UNUSED static double ob_bytes(OB_UNUSED size_t n, void *const *ob_data) {
    ARRAYS
    return BYTES;
}
#endif

#undef OB_ARRAY
#define OB_ARRAY(role, qualifier, type, name, count) , (type *)ob_data[ob_index_##name]
static void ob_call_step(size_t n, void *const *ob_data) {
    ob_step(n ARRAYS);
}

OB_UNUSED static void ob_call_input(size_t n, int array, size_t first, size_t count, double *values,
                                    int pattern) {
    for (size_t i = 0; ob_input_hook && i < count; i++)
        values[i] = ob_input_hook(n, array, first + i, values[i], pattern);
}

OB_UNUSED static void ob_call_reference(size_t n, void *const *ob_data) {
    if (ob_reference_hook)
        ob_reference_hook(n ARRAYS);
}

OB_UNUSED static void ob_call_check(struct ob_verdict *ob_verdict, size_t n, void *const *ob_data) {
    if (ob_check_hook)
        ob_check_hook(ob_verdict, n ARRAYS);
}

/* The linker's bounds of the section that OFFLOAD and INNER write to. */
extern const int ob_notes[] __asm__("__start_ob_notes") __attribute__((weak));
extern const int ob_notes_end[] __asm__("__stop_ob_notes") __attribute__((weak));

void ob_export(struct ob_kernel *ob_kernel) {
    *ob_kernel = (struct ob_kernel){.step = ob_call_step, .patterns = PATTERNS};
#ifndef OB_STEP_ALONE
    ob_kernel->shape = ob_shape_at;
    ob_kernel->input = ob_input_hook ? ob_call_input : NULL;
#ifdef BYTES
    ob_kernel->bytes = ob_bytes;
#endif
#endif
#if defined(OB_SERIAL) && !defined(OB_STEP_ALONE)
    ob_kernel->reference = ob_reference_hook ? ob_call_reference : NULL;
    ob_kernel->check = ob_check_hook ? ob_call_check : NULL;
    ob_kernel->notes = ob_notes;
    ob_kernel->notes_end = ob_notes_end;
#endif
#ifdef OB_OBSERVED
    ob_kernel->observe = ob_observe_into;
#endif
#ifdef ON_HOST
    ob_kernel->on_host = true;
#endif
#ifdef LIBRARY
    ob_kernel->library = true;
#endif
}
