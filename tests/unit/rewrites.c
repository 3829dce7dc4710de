/* What a rewrite keeps, guards or refuses: clauses, macros, other builds and the host's values. */
#include "source/transform/fuse_regions.h"
#include "sources.h"
#include "suites.h"

#define COMBINED "#pragma omp target teams distribute parallel for"
#define SERIAL "#pragma omp target\n"
#define LOOP_I "\nfor (int i = 0; i < n; i++)"
#define LOOP_J "\nfor (int j = 0; j < n; j++)"
#define NEST LOOP_I LOOP_J " a[j * n + i] = 1;"
#define JAM "SHAPE_COLUMNS=4"
#define FUSE "FUSE; SHAPE_ROWS=1"
#define PLAIN "SHAPE_ROWS=1"
#define ORDERED "SHAPE_PARTS=8; SHAPE_ORDERED=1"
#define NESTED "DIRECTIVE=target teams distribute; INNER_DIRECTIVE=parallel for"

typedef struct {
    const char *head, *region, *switches;
    /* Text that the new code has, or lacks after a `!`. With "refused: ", the reason has it. */
    const char *expected;
} RewriteCase;

static const char *describe_rewrite(const Rewrite *rewrite) {
    if (rewrite->nest.preconditions.refusal)
        return text("refused: %s", rewrite->nest.preconditions.reason);
    const char *code = "";
    EACH (const Edit, edit, rewrite->edits)
        code = text("%s%s\n", code, edit->replacement);
    g_autoptr(GPtrArray) words = split(code, " \n\\");
    return join(words, " ");
}

static void expect_rewrites(const RewriteCase *cases) {
    int failure_count = 0;
    for (; cases->region; cases++) {
        g_autoptr(GPtrArray) targets = sources_read(
            "case.c", text("%s\nvoid run(int n, int flag, float *a, float *b, int *index) {\nfloat "
                           "t = 0, sum = 0;\nint k, count = 0;\n%s\n}\n",
                           cases->head, cases->region));
        bool fuses = g_str_has_prefix(cases->switches, FUSE);
        assert_int_equal(targets->len, 1 + fuses);
        g_autoptr(GPtrArray) tuned = fuses ? find_fused_targets(targets) : copy_array(targets);
        const char *actual =
                       tuned->len
                           ? describe_rewrite(sources_rewrite(tuned->pdata[0], cases->switches))
                           : "refused: not fused",
                   *expected = cases->expected;
        bool expects_refusal = g_str_has_prefix(expected, "refused: "),
             is_negated = *expected == '!';
        bool matches =
            expects_refusal == g_str_has_prefix(actual, "refused: ") &&
            is_negated ==
                !strstr(actual, expected + (expects_refusal ? strlen("refused: ") : is_negated));
        if (!matches)
            print_error("%s\n%s\nexpected %s\nactual %s\n\n", cases->head, cases->region, expected,
                        actual);
        failure_count += !matches;
    }
    assert_int_equal(failure_count, 0);
}

static void a_clause_keeps_its_meaning_on_a_merged_directive(void **state) {
    (void)state;
    expect_rewrites((const RewriteCase[]){
        {"", "#pragma omp target parallel\n#pragma omp for nowait" NEST, "", "!nowait"},
        {"", "#pragma omp target teams distribute if(flag) nowait" NEST, "",
         "refused: both `if` and `nowait`"},
        {"", "#pragma omp target teams distribute if(flag)" NEST, "", "if(target: flag)"},
        {"", "#pragma omp target parallel for if(parallel: !flag)" LOOP_I " a[i] = a[i - flag];",
         "", "if (!flag) {"},
        {"", "#pragma omp target parallel for num_threads(flag)" LOOP_I " a[index[i]] += 1;", "",
         "if ((flag) > 1) {"},
        {"", "#pragma omp target parallel for num_threads(1)" LOOP_I " a[i] = a[i - 1];", "",
         "refused: carries a dependence"},
        {"", "#pragma omp target simd" LOOP_I " a[i] = a[i + 1];", "",
         "refused: carries a dependence"},
        {"",
         "#pragma omp target teams distribute" LOOP_I "\n#pragma omp parallel for private(t)" LOOP_J
         " a[j] = t = j;",
         "COLLAPSE=2", "private(t)"},
        {"",
         "#pragma omp target teams distribute private(t)" LOOP_I
         "{ t = i;\n#pragma omp parallel for private(t)" LOOP_J " b[j] = t = j;\na[i] = t; }",
         "", "refused: cannot keep `private(t)`"},
        {"", COMBINED " collapse(2) lastprivate(t)" LOOP_I LOOP_J " t = a[j];", "",
         "refused: lastprivate"},
        {"", COMBINED " firstprivate(t)" LOOP_I " a[i] = t++;", "",
         "refused: may carry its firstprivate t"},
        {"",
         "#pragma omp target parallel\n#pragma omp for reduction(+ : sum)" LOOP_I " sum += a[i];",
         "", "refused: how sum is mapped"},
        {"", COMBINED " collapse(2)" LOOP_I "\nfor (k = 0; k < n; k++) a[i * n + k] = 0;", "",
         "private(k)"},
        {"", COMBINED " collapse(2) reduction(+ : sum)" LOOP_I LOOP_J " sum += a[j];", NESTED,
         "#pragma omp parallel for reduction(+ : sum)"},
        {"", "#pragma omp target map(count)" LOOP_I " count += a[i] > 0;", "",
         "reduction(+: count)"},
        {"", "#pragma omp target map(sum)" LOOP_I " sum += a[i];", "", "(ASSUME=reassociation)"},
        {"// -ffast-math", "#pragma omp target map(sum)" LOOP_I " sum += a[i];", "", "!ASSUME"},
        {"", COMBINED " linear(k)" NEST, "", "refused: `linear(k)`"},
        {0}});
}

static void variables_are_matched_by_their_declarations(void **state) {
    (void)state;
    expect_rewrites((const RewriteCase[]){
        {"struct { float sum; } totals[99];",
         COMBINED " reduction(+ : sum)" LOOP_I LOOP_J " totals[i].sum += sum += 1;", "COLLAPSE=2",
         "refused: carries a dependence"},
        {"float max[99];", COMBINED " reduction(max : t)" LOOP_I LOOP_J " max[i] += j;",
         "COLLAPSE=2", "refused: dependence on max[i]"},
        {"", COMBINED LOOP_I " a[i] = t += b[i];", "", "refused: every thread shares t"},
        {"", COMBINED LOOP_I " { float t = b[i]; a[i] = t += 1; }",
         "COLLAPSE=1; CLAUSES=num_teams(2)", "num_teams(2)"},
        {0}});
}

static void a_proof_holds_in_every_build_or_is_pinned_to_one(void **state) {
    (void)state;
    expect_rewrites((const RewriteCase[]){
        {"#define LAG 0", SERIAL LOOP_I " a[i] = a[i - LAG];", "", "if (LAG == 0) {"},
        {"// -DLAG=0\n#define AT(i) a[(i) - LAG]", SERIAL LOOP_I " a[i] = AT(i);", "",
         "if ((LAG) == 0) {"},
        {"", SERIAL LOOP_I " {\na[i] = 1;\n#if MODE > 1\na[i] += a[i - 1];\n#endif\n}", "",
         "#if !(MODE > 1)"},
        {"static float get(float *p) {\n#ifdef SHIFT\np[1] = 0;\n#endif\nreturn 1; }",
         SERIAL LOOP_I " a[i] = get(a + i);", "", "#if !defined(SHIFT)"},
        {"#ifdef SHIFT\n#define AT(i) (i - 1)\n#else\n#define AT(i) (i)\n#endif",
         SERIAL LOOP_I " a[i] = a[AT(i)];", "", "#if !defined(SHIFT)"},
        {"#ifndef AT\n#define AT(i) (i)\n#endif", SERIAL LOOP_I " a[i] = a[AT(i)];", "",
         "refused: the macro AT"},
        {"", SERIAL LOOP_I " {\n#ifdef __NVPTX__\na[i] = a[i - 1];\n#endif\n}", "",
         "refused: __NVPTX__"},
        {"// -DNDEBUG\n#include <assert.h>", COMBINED LOOP_I " { assert(a[i] > 0); a[i] = 0; }",
         JAM, "#if defined(NDEBUG)"},
        {"#include <stdlib.h>",
         "float *p = malloc(n), *q = malloc(n);\n" SERIAL LOOP_I " p[i] = q[i + 1];", "",
         "!uintptr_t"},
        {"#include <stdlib.h>",
         "float *p = malloc(n), *q = malloc(n);\n#ifdef IN_PLACE\nq = p;\n#endif\n" SERIAL LOOP_I
         " p[i] = q[i + 1];",
         "", "(uintptr_t)(p + n) <= (uintptr_t)(q + 1)"},
        {"#ifndef REAL\n#define REAL float\n#endif\nREAL c[99];", COMBINED LOOP_I " c[i] += 1;",
         JAM, "REAL c_new[4];"},
        {"#ifdef WIDE\ndouble c[99];\n#else\nfloat c[99];\n#endif", COMBINED LOOP_I " c[i] += 1;",
         JAM, "__typeof__(c[0]) c_new[4];"},
        {"", SERIAL LOOP_I " { a[i] = 1; missing = a[i - 1]; }", "", "refused: cannot parse"},
        {0}});
}

static void aliasing_and_atomics_follow_the_language(void **state) {
    (void)state;
    expect_rewrites((const RewriteCase[]){
        {"float *restrict field;", SERIAL LOOP_I " field[i] = a[i];", "",
         "(uintptr_t)(field + n) <= (uintptr_t)a"},
        {"", SERIAL LOOP_I " a[i] = index[i];", "", "!uintptr_t"},
        {"// -fno-strict-aliasing", SERIAL LOOP_I " a[i] = index[i];", "", "uintptr_t"},
        {"", "#pragma omp target is_device_ptr(a)" LOOP_I " a[i] = b[i];", "",
         "a and b do not overlap (ASSUME=independence)"},
        {"", SERIAL LOOP_I " a[index[i]] = 1;", "", "(ASSUME=independence)"},
        {"", SERIAL LOOP_I "\n#pragma omp atomic\nindex[0] += i;", "", "!ASSUME"},
        {"", SERIAL LOOP_I "\n#pragma omp atomic\na[0] += i;", "", "(ASSUME=reassociation)"},
        {"", SERIAL LOOP_I "\n#pragma omp atomic\nindex[0] = i - index[0];", "",
         "refused: dependence"},
        {"",
         SERIAL LOOP_I
         " {\n#pragma omp atomic\nindex[0] += i;\n#pragma omp atomic\nindex[0] *= 3;\n}",
         "", "refused: dependence"},
        {"",
         SERIAL LOOP_I
         " {\nint old;\n#pragma omp atomic capture\nold = index[0]++;\na[i] = old;\n}",
         "", "refused: dependence"},
        {0}});
}

static void the_host_evaluates_only_what_it_sees_as_the_device_does(void **state) {
    (void)state;
    expect_rewrites((const RewriteCase[]){
        {"int size;\n#pragma omp declare target(size)",
         COMBINED "\nfor (int i = 0; i < size; i++) a[i] = 0;", JAM, "refused: its bound `size`"},
        {"", "#pragma omp target data map(to : n)\n" COMBINED " map(to : n)" LOOP_I " a[i] = 0;",
         JAM, "refused: its bound `n`"},
        {"", COMBINED " map(to : n)" LOOP_I " a[i] = 0;", JAM, "i_count = n;"},
        {"", COMBINED "\nfor (int i = 0; i < index[0]; i++) a[i] = 0;", JAM,
         "refused: its bound `index[0]`"},
        {"", COMBINED "\nfor (int i = 0.5 * n; i < n; i++) a[i] = 0;", JAM,
         "i_count = n - (int)(0.5 * n);"},
        {"", COMBINED "\nfor (short i = 0; i < n; i += flag) a[i] = 0;", JAM,
         "flag > 0 && (short)n == n"},
        {"", COMBINED " if(target : flag)" LOOP_I " a[i] = 0;", JAM, "&& (flag) &&"},
        {"", COMBINED LOOP_I " a[i] += 1;", JAM, "#if defined(_OPENMP) && _OPENMP >= 202011"},
        {0}});
}

static void a_directive_s_macros_survive(void **state) {
    (void)state;
    const char *choice = "#define PRAGMA(...) _Pragma(#__VA_ARGS__)\n#define SIZE 99\n#ifdef "
                         "HOST\n#define KERNEL(...) PRAGMA(omp parallel for)\n"
                         "#define WHEN(x)\n#define MERGE\n#else\n#define KERNEL(...) PRAGMA(omp "
                         "target teams distribute __VA_ARGS__)\n"
                         "#define WHEN(x) if(target : x)\n#define MERGE collapse(2)\n#endif";
    expect_rewrites((const RewriteCase[]){
        {choice, "KERNEL(map(a[0 : SIZE]))" NEST, "",
         "#if !defined(HOST) " COMBINED " map(a[0 : SIZE]) #else KERNEL(map(a[0 : SIZE])) #endif"},
        {choice, "#pragma omp target teams distribute WHEN(flag)" NEST, "",
         "parallel for WHEN(flag)"},
        {choice, "#pragma omp target teams distribute WHEN(flag)" NEST, "", "!#if"},
        {choice, COMBINED " MERGE" NEST, "", "#if !defined(HOST) " COMBINED " #else"},
        {"", "_Pragma(\"omp target teams distribute\")" NEST, "", COMBINED},
        {"#define CONSTRUCT target teams distribute", "#pragma omp CONSTRUCT map(a[0 : n])" NEST,
         "", COMBINED " map(a[0 : n])"},
        {"#define FOR_ALL _Pragma(\"omp target teams loop\") for (int i = 0; i < n; i++)",
         "FOR_ALL a[i] = 0;", "", "refused: the macro FOR_ALL"},
        {"#define BARRIER _Pragma(\"omp barrier\")", COMBINED LOOP_I " { BARRIER a[i] = 0; }", "",
         "refused: `omp barrier`"},
        {"#define TWICE(x) ((x) + (x))",
         COMBINED LOOP_I " { float v = b[i]; a[i] = 0; b[i] = TWICE(v) + a[i]; }", JAM,
         "TWICE(v[u])"},
        {"",
         "#ifdef OFFLOAD\n#pragma omp parallel for\n#else\n" COMBINED " collapse(2)\n#endif" NEST,
         "INTERCHANGE=1; KEEP_DIRECTIVE=1", "#if !defined(OFFLOAD) for (int j"},
        {0}});
}

static void generated_code_is_right_for_other_definitions(void **state) {
    (void)state;
    const char *simd = "DIRECTIVE=target teams distribute parallel for simd";
    expect_rewrites((const RewriteCase[]){
        {"#define FIRST 1 + 2", COMBINED "\nfor (int i = FIRST; i < n; i++) a[i] = 0;", JAM,
         "n - (FIRST)"},
        {"#ifndef TAPS\n#define TAPS 3\n#endif",
         COMBINED LOOP_I " for (int j = 0; j < TAPS; j++) a[i] += j;", JAM, "unroll partial(3)"},
        {"#ifdef __NVPTX__\n#define WIDTH 32\n#else\n#define WIDTH 8\n#endif",
         COMBINED "\nfor (int i = 0; i < WIDTH; i++) a[i] = 0;", JAM, "refused: __NVPTX__"},
        {"#ifdef EDGE\n#define FIX(i) b[i] = 0;\n#else\n#define FIX(i)\n#endif",
         COMBINED LOOP_I " { FIX(i)" LOOP_J " a[i * n + j] = 0; }", "COLLAPSE=2",
         "#if !defined(EDGE)"},
        {"#ifdef COUNT\n#define ID omp_get_thread_num()\n#else\n#define ID 0\n#endif",
         COMBINED " num_threads(2)" LOOP_I " a[i] = ID;", "", "#if !defined(COUNT)"},
        {"#ifdef SHARED\nfloat *p, *q;\n#else\nfloat p[9], q[9];\n#endif",
         SERIAL LOOP_I " p[i] = q[i + 1];", "", "#if !defined(SHARED)"},
        {"typedef long total_t;\ntotal_t total;",
         "#pragma omp target map(total)" LOOP_I " total += index[i];", "", "(total_t)1 / 2 == 0"},
        {"// -DWEIGHT=2", "#pragma omp target map(count)" LOOP_I " count += WEIGHT;", "",
         "(0 * (WEIGHT) + 1) / 2 == 0"},
        {"struct vector { int n; float data[]; } *v;", SERIAL LOOP_I " v->data[i] = a[i];", "",
         "(ASSUME=independence)"},
        {"", "#pragma acc parallel loop\n" COMBINED NEST, JAM, "refused: acc parallel loop"},
        {"", "again:\n" COMBINED NEST, "COLLAPSE=2", COMBINED " collapse(2)"},
        {"", COMBINED LOOP_I " { float w[2]; w[0] = w[1] = b[i]; a[i] = w[index[i]]; }", simd,
         "refused: does not suit `simd`"},
        {"", COMBINED LOOP_I " { float w[2]; w[0] = w[1] = b[i]; a[i] = w[index[i]]; }",
         JAM "; ON_CPU", "!omp simd"},
        {"", COMBINED " defaultmap(tofrom : scalar)\nfor (k = 0; k < n; k++) a[k] = 0;", simd,
         "refused: does not suit `simd`"},
        {"", COMBINED " if(flag)" LOOP_I " a[index[i]] += 1;", JAM "; ON_CPU", "&& (flag) &&"},
        {"", COMBINED " if(flag) schedule(dynamic)" LOOP_I " a[index[i]] += 1;", "", "!else"},
        {0}});
}

static void a_loop_header_keeps_its_values(void **state) {
    (void)state;
    expect_rewrites((const RewriteCase[]){
        {"",
         "#pragma omp target teams distribute" LOOP_I
         " { int j = 0;\n#pragma omp parallel for simd\nfor (j = 0; j < 8; j++) a[i * 9 + j] = "
         "0;\nb[i] = j; }",
         NESTED, "refused: j is the index"},
        {"",
         "#pragma omp target map(k)\n#pragma omp teams distribute parallel for simd\nfor (k = 0; k "
         "< n; k++) a[k] = 0;",
         "", "refused: copies the last value of k"},
        {"", SERIAL "for (int i = k; i < n; i++) { k = index[i]; a[i] = k; }", "",
         "refused: its own start value"},
        {"", SERIAL "for (int i = index[0]; i < n; i++) index[i] = 9;", "",
         "refused: its own start value"},
        {"", SERIAL "for (int i = index[0]; i < n; i++) a[i] = 9;", "", COMBINED},
        {"", COMBINED LOOP_I " for (int j = 0; j < n; j += flag) a[i * n + j] = 0;", "COLLAPSE=2",
         "flag > 0"},
        {"", COMBINED "\nfor (unsigned i = 9; i > flag; i--) a[i] = 0;", JAM, ")9 > flag"},
        {"", COMBINED " map(to : k) depend(in : k)\nfor (int i = 0; i < k; i++) a[i] = 0;", JAM,
         "refused: the host cannot evaluate"},
        {0}});
}

static void a_shared_loop_keeps_the_serial_result(void **state) {
    (void)state;
    const char *parts = "SHAPE_PARTS=8", *refusal = "refused: no inner loop can be shared";
    expect_rewrites((const RewriteCase[]){
        {"",
         "#pragma omp target teams distribute" LOOP_I
         " { float *row = a + 4 * i;\n#pragma omp parallel for reduction(+ : row[0 : 4])" LOOP_J
         " row[j & 3] += 1; }",
         parts, refusal},
        {"",
         COMBINED LOOP_I
         " { int *row = index + i * n; for (int j = row[0]; j < n; j++) row[j] = 9; }",
         parts, refusal},
        {"",
         COMBINED LOOP_I " { int any = flag;" LOOP_J " any = a[j] > 0 || any; index[i] = any; }",
         parts, refusal},
        {"", COMBINED LOOP_I " { int s = 0; for (int j = index[i]; j < n; j++) s += j; a[i] = s; }",
         parts, "if ((int)index[i] < n) {"},
        {"", COMBINED LOOP_I " { int s = 0; for (int j = 0; j < flag; j++) s += j; a[i] = s; }",
         parts, "flag <= 2000000000"},
        {"#include <math.h>",
         COMBINED LOOP_I " { float s = a[i];" LOOP_J " s = fmaxf(s, b[j]); a[i] = s; }", parts,
         "|| s[u] != s[u] ?"},
        {"",
         COMBINED LOOP_I " { int w[1]; int *p = w; int s = 0; w[0] = 2;" LOOP_J
                         " s += p[0]; a[i] = s; }",
         parts, "w[u][0] = 2; } int s_parts"},
        {"", "#pragma omp target map(count)" LOOP_I " count = count && index[i] % flag;", "",
         "refused: carries a dependence on count"},
        {0}});
}

static void a_statement_moves_only_if_its_effects_are_known(void **state) {
    (void)state;
    expect_rewrites((const RewriteCase[]){
        {"",
         COMBINED LOOP_I
         " { int old; do {\n#pragma omp atomic capture\n{ old = index[0]; index[0] = 1; } } while "
         "(old); a[i] = b[i];\n#pragma omp atomic write\nindex[0] = 0; }",
         JAM, "!old["},
        {"",
         COMBINED LOOP_I " { float v = b[i]; const float *w = (float[]){v, 2}; float s = 0;" LOOP_J
                         " s += w[j & 1]; a[i] = s; }",
         JAM, "!w[u]"},
        {"",
         COMBINED LOOP_I " { int m = 0; int *p = &m; a[4 * i + m] = 0;" LOOP_J
                         " { a[4 * i + m] += 1; *p = j & 3; } }",
         "SHAPE_COLUMNS=1", "!a_new"},
        {"typedef int __attribute__((may_alias)) word;\nword *w;",
         SERIAL LOOP_I " w[i + 1] = a[i] > 0;", "", "(uintptr_t)"},
        {"", "#pragma omp target map(k)" LOOP_I " a[i] = sizeof(int[++k]);", "",
         "refused: carries a dependence on k"},
        {0}});
}

static void a_tile_needs_known_strides_and_names_in_scope(void **state) {
    (void)state;
    const char *tile = "SHAPE_DEPTH=16; SHAPE_ROWS=4; SHAPE_COLUMNS=2",
               *refusal = "refused: no load can use a tile";
    expect_rewrites((const RewriteCase[]){
        {"union { float rows[64][64]; float flat[4096]; } *matrix;",
         COMBINED " collapse(2)" LOOP_I LOOP_J
                  " { const float *row = matrix->rows[i]; float s = 0; for (int m = 0; m < n; m++) "
                  "s += row[m]; a[i * n + j] = s; }",
         tile, "row_tile[m - m_slice][i - i_team]"},
        {"",
         COMBINED " collapse(2)" LOOP_I LOOP_J
                  " { const int radius = 2; float s = 0; for (int m = -radius; m <= radius; m++) s "
                  "+= b[i * n + j + m]; a[i * n + j] = s; }",
         tile, refusal},
        {"",
         COMBINED " collapse(2)" LOOP_I LOOP_J
                  " { const int row = i * n, column = j; float s = 0; for (int m = 0; m < n; m++) "
                  "s += b[row + m]; a[row + column] = s; }",
         tile, refusal},
        {"float grid[64][64];",
         COMBINED "\nfor (int i = 1; i < n; i++)" LOOP_J " grid[0][i * 64 + j + 1] = grid[i][j];",
         "COLLAPSE=2", "independence"},
        {0}});
}

static void a_hidden_address_in_cxx_is_respected(void **state) {
    (void)state;
    GPtrArray *targets =
        sources_read("address.cpp",
                     "struct Buffer { int data[64]; int *start; Buffer() : start(data) {} };\n"
                     "static long find_index(const int &x, const int *base) { return &x - base; }\n"
                     "void run(int n, long *__restrict out, const int *__restrict a) {\n"
                     "Buffer buffer; int *start = buffer.start;\n" SERIAL
                     "for (int i = 1; i < 64; i++) buffer.data[i] = start[i - 1];\n" COMBINED LOOP_I
                     " out[i] = find_index(a[i], a);\n}\n");
    assert_non_null(
        strstr(describe_rewrite(sources_rewrite(targets->pdata[0], "")), "(uintptr_t)&buffer"));
    assert_non_null(
        strstr(describe_rewrite(sources_rewrite(targets->pdata[1], JAM)), "find_index(a[i], a)"));
    g_ptr_array_unref(targets);
}

static void a_race_is_claimed_only_where_it_is_certain(void **state) {
    (void)state;
    expect_rewrites((const RewriteCase[]){
        {"", COMBINED LOOP_I " a[i] = a[i + 1];", "", "refused: it races"},
        {"", COMBINED LOOP_I " a[0] += b[i];", "", "refused: it races"},
        {"", COMBINED " reduction(+ : a[0 : 1])" LOOP_I " a[0] += b[i];", "", "!refused"},
        {"", COMBINED LOOP_I " for (int j = index[i]; j < index[i + 1]; j++) a[j] *= b[i];", "",
         "!refused"},
        {"", COMBINED "\nfor (int i = flag; i < n; i++) a[i] -= a[0];", "", "!refused"},
        {"", COMBINED "\nfor (int i = 0; i < n; i += flag) a[i] = a[i + 1];", "", "!refused"},
        {"", COMBINED LOOP_I LOOP_J " a[i * 44 + j] += 1;", "", "!refused"},
        {"", COMBINED " map(count)" LOOP_I " if (!i) count++;", "", "refused: reads and may write"},
        {0}});
}

static void an_interchange_changes_two_lines(void **state) {
    (void)state;
    g_autoptr(GPtrArray) targets = sources_read("order.c", "void run(int n, float *a) {\n" COMBINED
                                                           " collapse(2)" NEST "\n}\n");
    const Rewrite *rewrite = sources_rewrite(targets->pdata[0], "INTERCHANGE=1; KEEP_DIRECTIVE=1");
    assert_int_equal(rewrite->line_count, 2);
    assert_string_equal(edit_file(rewrite->nest.target->file, rewrite->edits),
                        "void run(int n, float *a) {\n" COMBINED " collapse(2)" LOOP_J LOOP_I
                        " a[j * n + i] = 1;\n}\n");
}

static void a_kernel_maps_its_arrays_in_the_original_order(void **state) {
    (void)state;
    expect_rewrites((const RewriteCase[]){
        {"", COMBINED " map(to : a[0 : n]) map(b[0 : n])" LOOP_I " b[i] = 2 * a[i];", JAM,
         "(void)b, (void)a;"},
        {"", COMBINED LOOP_I " b[i] = 2 * a[i];", JAM, "!(void)"},
        {"",
         COMBINED " map(to : a[0 : n], index[0 : n]) map(b[0 : n * n])" LOOP_I
                  " { b[i * n] = a[i];\nfor (int j = 1; j < n; j++) b[i * n + j] = index[j]; }",
         PLAIN, "target data map(tofrom: b[0 : n * n]) map(to: a[0 : n]) map(to: index[0 : n])"},
        {"",
         "float grid[99], *row = grid;\n" COMBINED LOOP_I " { grid[i] = 1;" LOOP_J
         " index[i * n + j] = j; row[i] += 1; }",
         PLAIN, "(void)grid, (void)index, (void)row;"},
        {0}});
}

static void a_loop_is_hoisted_only_if_no_value_crosses_its_iterations(void **state) {
    (void)state;
    expect_rewrites((const RewriteCase[]){
        {"", COMBINED LOOP_I " { float s = b[i];" LOOP_J " a[i * n + j] *= s; }", PLAIN, "j_first"},
        {"", COMBINED LOOP_I " { float s = 0;" LOOP_J " a[i * n + j] = s += 1; }", PLAIN,
         "!j_first"},
        {"", COMBINED LOOP_I " { float s = 0;" LOOP_J " a[i * n + j] = s = j;\nb[i] = s; }", PLAIN,
         "!j_first"},
        {"", COMBINED LOOP_I " { float s = a[i * n];" LOOP_J " a[i * n + j] /= s; }", PLAIN,
         "!j_first"},
        {"", COMBINED LOOP_I " if (flag)" LOOP_J "\n#pragma omp atomic\nindex[0] += j;", PLAIN,
         "#pragma omp atomic"},
        {"#ifndef BLOCK\n#define BLOCK 2\n#endif",
         COMBINED LOOP_I " if (BLOCK > 0) for (int j = 0; j < n / BLOCK; j++) a[i * n + j] = 0;",
         PLAIN, "!j_first"},
        {"",
         "float copy[99];\n#pragma omp target firstprivate(copy)" LOOP_I " { copy[i] = i;" LOOP_J
         " a[i * n + j] = copy[i]; }",
         PLAIN, "!several kernels"},
        {"",
         COMBINED " map(always, to : b[0 : n])" LOOP_I " { b[i] = i;" LOOP_J
                  " a[i * n + j] = b[i]; }",
         PLAIN, "!several kernels"},
        {0}});
}

static void a_triangle_touches_nothing_outside_itself(void **state) {
    (void)state;
    const char *tiles = "SHAPE_DEPTH=4; SHAPE_ROWS=2; SHAPE_COLUMNS=2";
    expect_rewrites((const RewriteCase[]){
        {"", COMBINED LOOP_I "\nfor (int j = i + 1; j < n; j++) a[i * n + j] = 0;", PLAIN,
         "i_count = (n - 1); const unsigned j_count = n - 1;"},
        {"", COMBINED LOOP_I "\nfor (int j = i; j < flag; j++) a[i * flag + j] = 0;", PLAIN,
         "flag >= (long long)n"},
        {"",
         COMBINED LOOP_I
         "\nfor (int j = 0; j <= i; j++) { float w[9];\nfor (int l = 0; l < flag; l++) "
         "w[i - j] = b[l * n + i] * b[l * n + j];\na[i * n + j] = w[i - j]; }",
         tiles, "refused: no load can use a tile"},
        {"",
         COMBINED LOOP_I
         "\nfor (int j = 0; j <= i; j++) { float s = 0;\nfor (int l = 0; l < flag; l++) "
         "s += b[l * n + i] * b[i - j];\na[i * n + j] = s; }",
         tiles, "refused: no load can use a tile"},
        {"", COMBINED LOOP_I "\nfor (int j = n - 1 - i; j < n; j++) a[i * n + j] = 0;",
         "SHAPE_ROWS=2", "else if (!(i_first + 1 < i_count &&"},
        {0}});
}

static void an_element_stays_in_a_register_beside_other_elements_of_its_array(void **state) {
    (void)state;
    expect_rewrites((const RewriteCase[]){
        {"",
         COMBINED LOOP_I "\nfor (int j = flag + 1; j < n; j++) a[flag * n + i] += a[j * n + i];",
         PLAIN, "a_new += a[j * n + i];"},
        {"", COMBINED LOOP_I "\nfor (int j = flag; j < n; j++) a[flag * n + i] += a[j * n + i];",
         PLAIN, "!a_new"},
        {"", COMBINED LOOP_I LOOP_J " a[flag * n + i] += a[j * n + i];", PLAIN, "!a_new"},
        {0}});
}

#define ROW_SUM(term) COMBINED LOOP_I " { float s = 0;" LOOP_J " s += " term ";\nb[i] = s; }"

static void a_sum_changes_its_rounding_only_on_request(void **state) {
    (void)state;
    expect_rewrites((const RewriteCase[]){
        {"", ROW_SUM("a[j] * a[i]"), ORDERED, "s[u] += s_terms[u][slot] * s_terms2[u][slot];"},
        {"", ROW_SUM("a[j] * a[i]"), ORDERED, "!ASSUME"},
        {"", ROW_SUM("0.1 * a[j]"), ORDERED, "refused: no inner loop can be shared"},
        {"#ifndef SCALE\n#define SCALE 0.1f\n#endif", ROW_SUM("SCALE * a[j]"), ORDERED,
         "sizeof((float)1 * (SCALE)) == sizeof(float)"},
        {"", ROW_SUM("a[j]"), "SHAPE_PARTS=8; SHAPE_SPLIT=1", "(ASSUME=reassociation)"},
        {"",
         COMBINED LOOP_I " { a[i * n] = 1; float s = 0;" LOOP_J " s += a[i * n + j];\nb[i] = s; }",
         "SHAPE_PARTS=8; SHAPE_SPLIT=1", "refused: reads what the body stores"},
        {"typedef float real;",
         "real *x = a;\n" COMBINED LOOP_I " { int s = 0;" LOOP_J " s += x[i * n + j] > 0;" LOOP_J
         " index[i * n + j] = s * x[i * n + j]; }",
         "SHAPE_PARTS=256; SHAPE_CACHE_ROW=1", "real x_row[1][4608];"},
        {0}});
}

#define FILL(clauses) COMBINED clauses LOOP_I " scratch[i] = a[i];\n"
#define DRAIN COMBINED LOOP_I " b[i] = scratch[i];\n"

static void regions_are_fused_only_if_nothing_can_see_the_difference(void **state) {
    (void)state;
    const char *head = "#include <stdlib.h>", *refused = "refused: not fused";
    expect_rewrites((const RewriteCase[]){
        {head, "float *scratch = malloc(99);\n" FILL("") DRAIN "free(scratch);", FUSE,
         "b[i] = scratch_new;"},
        {head, "float *scratch = malloc(99);\n" FILL("") DRAIN "t = *scratch;", FUSE,
         "b[i] = scratch[i];"},
        {"", "float *scratch = a + n;\n" FILL("") DRAIN, FUSE, "b[i] = scratch[i];"},
        {"", "int scratch[99];\n" FILL("") DRAIN "#pragma omp parallel num_threads(scratch[0])\n;",
         FUSE, "b[i] = scratch[i];"},
        {"float *scratch;", FILL(" map(to : scratch[0 : n])") DRAIN, FUSE, refused},
        {"float *scratch;", FILL("") "#pragma omp target update to(scratch[0 : n])\n" DRAIN, FUSE,
         refused},
        {"float *scratch;", FILL("") "#ifdef DEBUG\nt = 1;\n#endif\n" DRAIN, FUSE, refused},
        {"float *scratch;", "#pragma omp target data map(a[0 : n])\n" FILL("") DRAIN, FUSE,
         refused},
        {"float *scratch;", "if (flag)\n" FILL("") DRAIN, FUSE, refused},
        {"float scratch[99];", FILL("") COMBINED LOOP_I " b[i] = scratch[i + 1];", FUSE, refused},
        {"float scratch[99];",
         "#pragma omp target firstprivate(scratch)" LOOP_I " scratch[i] = 1;\n"
         "#pragma omp target firstprivate(scratch)" LOOP_I " b[i] = scratch[i];",
         FUSE, refused},
        {"", COMBINED LOOP_I " a[i] = 1;\n" COMBINED LOOP_J " a[j] += sizeof(j);", FUSE,
         "sizeof(i)"},
        {0}});
}

#define SHARED "SHAPE_PARTS=8"
#define ROW(statements) COMBINED LOOP_I " { " statements " a[i] = s; }"

static void a_rewrite_keeps_the_meaning_of_unusual_operands(void **state) {
    (void)state;
    const char *unshared = "refused: no inner loop can be shared";
    expect_rewrites((const RewriteCase[]){
        {"#ifdef WEIGHTED\n#define WEIGHT(j) (j)\n#else\n#define WEIGHT(j) 1\n#endif",
         COMBINED " collapse(2)" LOOP_I LOOP_J " a[i * n + j] = WEIGHT(j);", PLAIN,
         "defined(WEIGHTED)"},
        {"extern float big[];",
         COMBINED " map(b[0 : n])" LOOP_I " { __typeof__(big[0]) v = a[i]; b[i] = v; }", PLAIN,
         "!(void)big"},
        {"", ROW("float s = 0;" LOOP_J " s = s > b[j] ? s : b[j];"), SHARED,
         "Assumes that the updates of s"},
        {"", ROW("float s = 0;" LOOP_J " if (b[j] > s) s = b[j];"), ORDERED, unshared},
        {"", ROW("int s = 0;" LOOP_J " if (index[j] > s) s = index[j];"), SHARED, "!reordered"},
        {"", ROW("int s = 0; for (int j = 0; j < index[i]; j++) s += j;"), SHARED,
         "long long j_wide"},
        {"",
         ROW("int s = 0;" LOOP_J
             " {\n#pragma omp simd reduction(+ : s)\nfor (int l = 0; l < n; l++) s += l; }"),
         SHARED, unshared},
        {"", ROW("float s = 0;" LOOP_J " s += (float)(b[j] * b[i]);"), ORDERED, unshared},
        {"", "unsigned end = n;\n" ROW("int s = 0; for (int j = -2; j != end; j++) s += j;"),
         SHARED, unshared},
        {"",
         COMBINED LOOP_I LOOP_J " {\n#pragma omp simd reduction(* : index[i : 1])\nfor (int l = 0; "
                                "l < n; l++) index[i] *= l; }",
         PLAIN, "!index_new"},
        {"void show(float (*p)[9]);",
         "__attribute__((cleanup(show))) float scratch[9];\n" FILL("") DRAIN, FUSE, "scratch[i] ="},
        {"", "float scratch[9];\n" FILL("") DRAIN "\nk = sizeof(char[(int)scratch[1]]);", FUSE,
         "scratch[i] ="},
        {0}});
}

int test_rewrites(void) {
    const struct CMUnitTest rewrites[] = {
        cmocka_unit_test(a_clause_keeps_its_meaning_on_a_merged_directive),
        cmocka_unit_test(variables_are_matched_by_their_declarations),
        cmocka_unit_test(a_proof_holds_in_every_build_or_is_pinned_to_one),
        cmocka_unit_test(aliasing_and_atomics_follow_the_language),
        cmocka_unit_test(the_host_evaluates_only_what_it_sees_as_the_device_does),
        cmocka_unit_test(a_directive_s_macros_survive),
        cmocka_unit_test(generated_code_is_right_for_other_definitions),
        cmocka_unit_test(a_loop_header_keeps_its_values),
        cmocka_unit_test(a_shared_loop_keeps_the_serial_result),
        cmocka_unit_test(a_statement_moves_only_if_its_effects_are_known),
        cmocka_unit_test(a_tile_needs_known_strides_and_names_in_scope),
        cmocka_unit_test(a_hidden_address_in_cxx_is_respected),
        cmocka_unit_test(a_race_is_claimed_only_where_it_is_certain),
        cmocka_unit_test(an_interchange_changes_two_lines),
        cmocka_unit_test(a_kernel_maps_its_arrays_in_the_original_order),
        cmocka_unit_test(a_loop_is_hoisted_only_if_no_value_crosses_its_iterations),
        cmocka_unit_test(a_triangle_touches_nothing_outside_itself),
        cmocka_unit_test(an_element_stays_in_a_register_beside_other_elements_of_its_array),
        cmocka_unit_test(a_sum_changes_its_rounding_only_on_request),
        cmocka_unit_test(regions_are_fused_only_if_nothing_can_see_the_difference),
        cmocka_unit_test(a_rewrite_keeps_the_meaning_of_unusual_operands),
    };
    return cmocka_run_group_tests(rewrites, NULL, NULL);
}
