/* Which inner loops are proved independent. Each body stands in a loop over j, inside a parallel
 * one. */
#include "sources.h"
#include "suites.h"

static const char *const preamble =
    "#include <math.h>\n#include <stdlib.h>\n#include <string.h>\n#define LAG 0\n#define PREV(a, "
    "k) a[(k) - 1]\n"
    "struct S { double *p, *q, v[8]; int n; };\nstatic int counter;\nstatic double table[100];\n"
    "static int next(void) { return counter++; }\nstatic double peek(int j) { return table[j]; }\n"
    "static void put(double *p) { *p = 1; }\n#ifdef __cplusplus\nstatic void bump(double &x) { "
    "x++; }\n"
    "struct C { double v, *data; void operator+=(int x) { v += x; } void add() { v++; }\n"
    "double &operator[](int j) { return data[j]; } } c;\n"
    "struct Scoped { ~Scoped() { counter++; } };\nunion U { int i; float f; } unions[99];\n"
    "static double previous(const double &x) { return (&x)[-1]; }\n#endif\n";

typedef enum { PROOF_NONE, PROOF_GUARDED, PROOF_UNCONDITIONAL } ProofKind;

static ProofKind get_proof_kind(const Target *target) {
    const Preconditions *required = &target->parallel[1];
    return target->parallel_depth < 2 || required->assumptions ? PROOF_NONE
           : required->guards                                  ? PROOF_GUARDED
                                                               : PROOF_UNCONDITIONAL;
}

static void expect_proofs(const char *file, const char *const *bodies, ProofKind expected) {
    const char *code = preamble;
    for (int i = 0; bodies[i]; i++)
        code = text("%svoid nest%d(int n, int s, double *a, double *b, double *__restrict r, int "
                    "*idx, struct S st, struct S *ps, double **rows, double (*m2)[64]) {\n"
                    "double t = 0, *shifted = r + 1, *own = (double *)malloc(n), *other = (double "
                    "*)malloc(n), *alias = own + 1;\n"
                    "#pragma omp target teams distribute parallel for firstprivate(t)\n"
                    "for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) { %s } }\n",
                    code, i, bodies[i]);
    g_autoptr(GPtrArray) targets = sources_read(file, code);
    assert_int_equal(targets->len, g_strv_length((char **)bodies));
    int failure_count = 0;
    EACH (const Target, target, targets)
        if (get_proof_kind(target) != expected) {
            print_error("%s: %s has proof kind %d, not %d\n", file, bodies[target_index],
                        get_proof_kind(target), expected);
            failure_count++;
        }
    assert_int_equal(failure_count, 0);
}

static void no_loop_that_can_carry_a_dependence_is_proved(void **state) {
    (void)state;
    static const char *const bodies[] = {
        "a[i * n + j / 2] = j;",
        "a[i * n + idx[j]] += 1;",
        "a[i * n + j] = a[i * n + j - s];",
        "a[i * n + (unsigned char)j] = j;",
        "a[i] += r[j];",
        "a[i] = r[j];",
        "double *row = a + i * n; row[j] = a[i * n + j - 1];",
        "double *p = r + i * n; p++; r[i * n + j] = p[j];",
        "const double *p = j % 2 ? r : a; r[i * n + j] = p[i * n + j + 1];",
        "st.p[i * n + j] = st.q[i * n + j];",
        "ps->p[i * n + j] = ps->q[i * n + j + 1];",
        "r[i * n + j] = next();",
        "table[j] = peek(j + 1);",
        "put(&r[i]);",
        "r[i * n + j] = PREV(r, i * n + j);",
        "r[i * n + j] = ((char *)r)[j];",
        "r[i * n + j] = *((double *)((char *)r + 8) + i * n + j);",
        "r[i * n + j] = 1; if (a[j] > 0) break;",
        "r[i * n + j] = 1; j += s;",
        "r[i * n + j] = t; t = r[i * n + j] + 1;",
        "if (j > 2) t = j; r[i * n + j] = t;",
        "r[i * n + j] = 1; r[i * n + j + 1] = 2;",
        "r[i * n + j * j] = 1;",
        "r[i * n + (j & ~1)] = j;",
        "r[i * n + j] = r[i * n + n - 1 - j];",
        "r[i * n + j] = r[i * n];",
        "for (int k = 0; k < 3; k++) r[i * n + j + k] += 1;",
        "for (int k = 0; k <= 2; k++) r[i * n + 2 * j + k] += 1;",
        "for (int k = -1; k < 1; k++) r[i * n + j + k] += 1;",
        "int q = j; q /= 2; r[i * n + q] = j;",
        "short q = j; r[i * n + q] = j;",
        "int q = j * 0.5; r[i * n + q] = j;",
        "idx[j] = 0; r[idx[0] + j] = 1;",
        "r[i * n + j] = 1; ps->n++;",
        "r[i * n + j] = 1; st.v[0] = j;",
        "rows[j][i] = j;",
        "r[i * n + j] = rand();",
        "memset(r + i * n, 0, 8);",
        "r[i * n + j] = modf(1.5, &a[i]);",
        "*(r + i) = j;",
        "(r + j)[-j] = j;",
        "r[i * n + j - j] = j;",
        "i[r] = j;",
        "m2[i][j / 2] = j;",
        "m2[i][j] = m2[i][j + 1];",
        "m2[i][j] = m2[0][0];",
        "m2[i][j] = *m2[i];",
        "r[i * n + j] = idx[0]++;",
        "idx[j] = r[0]; r[1 + j] = ((unsigned *)a)[j];",
        "int k = 0; while (k < 2) { r[i * n + j + k] = j; k++; }",
        "for (int k = 0; k < 2; k++) { r[i * n + 2 * j + k + k] = j; }",
        "for (int k = 0; k < 2; k++) { int w = 2 * j + k; w++; r[w] = r[w - 1]; }",
        "r[(i * n + j) % s] = j;",
        "r[j ? j : 1] = j;",
        "r[abs(j - 3)] = j;",
        "(j % 2 ? r : r + 1)[j] = 1;",
        "r[j] = 1, r[j + s] = 2;",
        "ps[j].v[0] = ps[j + 1].v[0];",
        "ps[j / 2].n = j;",
        "ps[j].p[0] = j;",
        NULL};
    expect_proofs("carried.c", bodies, PROOF_NONE);
    expect_proofs("carried.cpp", bodies, PROOF_NONE);
    expect_proofs("references.cpp",
                  LIST("double &x = r[i * n]; x = j;", "auto f = [&]{ t += 1; }; f(); r[j] = t;",
                       "bump(t); r[j] = t;", "(j ? r[j] : r[1]) = j;", "++r[i];",
                       "(r[j] += 1, r[0]) = 2;", "c += 1; r[j] = c.v;", "c.add(); r[j] = c.v;",
                       "r[j] = 0; c.data[0] = j;", "static_cast < double&>(r[0]) = j;",
                       "r[j] = (t = j, t) + c[j];", "Scoped scoped; r[j] = 0;",
                       "unions[0] = unions[j + 1];", "r[j] = previous(r[j]);"),
                  PROOF_NONE);
}

static void plain_independent_loops_are_proved(void **state) {
    (void)state;
    static const char *const bodies[] = {"r[i * n + j] = a[i * n + j - 1];",
                                         "r[i * n + j] += 2 * r[i * n + j];",
                                         "m2[i][j] = m2[i][j] * 2;",
                                         "own[i * n + j] = other[j];",
                                         "t = a[j]; r[i * n + j] = t * t;",
                                         "for (int k = 0;k < 2;k++) r[i * n + 2 * j + k] = 1;",
                                         "r[3 * j] = r[3 * j + 1];",
                                         "idx[j] = a[j + 1];",
                                         "double *row = r + i * n; row[j] = sqrt(a[j]);",
                                         "r[i * n + j] = fmax(-INFINITY, a[j]);",
                                         NULL};
    expect_proofs("independent.c", bodies, PROOF_UNCONDITIONAL);
    expect_proofs("independent.cpp", bodies, PROOF_UNCONDITIONAL);
}

static void a_proof_that_depends_on_run_time_values_has_a_guard(void **state) {
    (void)state;
    expect_proofs("guarded.c",
                  LIST("a[i * n + j * s] = j;",
                       "for (int k = 0; k < s; k++) r[i * n + j * n + k] += 1;",
                       "a[i * n + j] = b[i * n + j];", "r[i * n + j] = shifted[i * n + j];",
                       "own[j] = alias[j];", "a[j * s + i] += 1; a[j * s + i + 1] = 0;",
                       "a[i * n + j] = a[i * n + j - LAG];", "a[(unsigned)i * n + j] = 0;"),
                  PROOF_GUARDED);
}

int test_proofs(void) {
    const struct CMUnitTest proofs[] = {
        cmocka_unit_test(no_loop_that_can_carry_a_dependence_is_proved),
        cmocka_unit_test(a_proof_that_depends_on_run_time_values_has_a_guard),
        cmocka_unit_test(plain_independent_loops_are_proved),
    };
    return cmocka_run_group_tests(proofs, NULL, NULL);
}
