#include "source/dependence/library.h"

/* Returns whether `names` has the function, apart from a builtin's prefix and a type suffix. */
static bool is_listed(const char *const *names, const Symbol *function) {
    if (!function || !(function->flags & SYMBOL_IS_LIBRARY) || function->flags & SYMBOL_IS_METHOD ||
        function->definition)
        return false;
    const char *name = function->name;
    name += g_str_has_prefix(name, "__builtin_") ? strlen("__builtin_") : 0;
    int last = (int)strlen(name) - 1;
    return g_strv_contains(names, name) || (last > 0 && strchr("fl", name[last]) &&
                                            g_strv_contains(names, text("%.*s", last, name)));
}

bool is_thread_query(const char *name) {
    const char *const *prefixes =
        LIST("omp_", "ompx_", "llvm_omp_", "__kmpc", "__nvvm", "__builtin_amdgcn", "__syncthreads");
    for (; *prefixes; prefixes++)
        if (g_str_has_prefix(name, *prefixes))
            return !g_strv_contains(
                LIST("omp_is_initial_device", "omp_get_wtime", "omp_get_device_num"), name);
    return false;
}

LibraryFunctionKind classify_function(const Symbol *function) {
    const char *const *transcendental =
        LIST("sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "asinh",
             "acosh", "atanh", "exp", "exp2", "exp10", "expm1", "log", "log2", "log10", "log1p",
             "pow", "erf", "erfc", "tgamma", "cbrt", "hypot", "fmod");
    /* A failed assertion ends the program, so no later result depends on it. */
    const char *const *pure =
        LIST("sqrt", "fabs", "abs", "labs", "llabs", "fmin", "fmax", "min", "max", "clamp", "fma",
             "floor", "ceil", "round", "roundeven", "rint", "nearbyint", "trunc", "lround", "lrint",
             "copysign", "fdim", "ldexp", "remainder", "isnan", "isinf", "isinf_sign", "isfinite",
             "signbit", "inf", "nan", "huge_val", "popcount", "clz", "ctz", "expect", "assume",
             "omp_is_initial_device", "__assert_fail");
    if (function && function->kind == SYMBOL_FUNCTION && !function->definition &&
        is_thread_query(function->name))
        return FUNCTION_THREAD_QUERY;
    return is_listed(transcendental, function) ? FUNCTION_TRANSCENDENTAL
           : is_listed(pure, function)         ? FUNCTION_PURE
                                               : FUNCTION_UNKNOWN;
}

Operator get_extremum_operator(const Symbol *function) {
    return is_listed(LIST("fmin", "min"), function)   ? OPERATOR_MINIMUM
           : is_listed(LIST("fmax", "max"), function) ? OPERATOR_MAXIMUM
                                                      : OPERATOR_NONE;
}

bool is_allocator(const Symbol *function) {
    return is_listed(LIST("malloc", "calloc", "aligned_alloc", "omp_target_alloc"), function);
}

bool is_deallocator(const Symbol *function) {
    return function && function->flags & SYMBOL_IS_LIBRARY && equal(function->name, "free");
}

bool is_self_contained(const Symbol *function) {
    const char *const *functions = LIST(
        "printf", "fprintf", "sprintf", "snprintf", "puts", "fputs", "putchar", "fputc", "putc",
        "perror", "fflush", "fopen", "fclose", "fread", "fwrite", "fscanf", "sscanf", "fgets",
        "fseek", "memcpy", "memmove", "memset", "memcmp", "strlen", "strcmp", "strcpy", "strcat",
        "atoi", "atol", "atof", "strtol", "strtod", "rand", "srand", "drand48", "exit", "abort",
        "time", "clock", "gettimeofday", "clock_gettime", "posix_memalign", "free", "endl", "setw",
        "setprecision", "now", "duration_cast", "operator<<", "operator-", "to_string", "swap");
    const char *const *methods = LIST("operator<<", "operator[]", "at", "size", "data", "empty",
                                      "count", "swap", "time_point", "duration", "c_str");
    if (!function || !(function->flags & SYMBOL_IS_LIBRARY) || function->kind != SYMBOL_FUNCTION)
        return false;
    if (function->flags & SYMBOL_IS_METHOD)
        return g_strv_contains(methods, function->name);
    LibraryFunctionKind kind = classify_function(function);
    return kind == FUNCTION_PURE || kind == FUNCTION_TRANSCENDENTAL || is_allocator(function) ||
           is_listed(functions, function) ||
           (g_str_has_prefix(function->name, "omp_get_") &&
            !equal(function->name, "omp_get_mapped_ptr"));
}

bool reads_argument_only(const Symbol *function, guint index) {
    return classify_function(function) ||
           g_strv_contains(LIST("printf", "fwrite", "memcmp", "operator<<", "fprintf"),
                           function->name) ||
           (index && is_listed(LIST("memcpy", "memmove", "sprintf", "snprintf"), function));
}
