/* Data placement: what it inserts or refuses, and that random host code keeps its results. */
#include "base/files.h"
#include "base/process.h"
#include "source/codegen/data_directives.h"
#include "source/codegen/edit.h"
#include "source/transform/hoist_data.h"
#include "sources.h"
#include "suites.h"

enum { PROGRAM_COUNT = 48, MAX_BYTES = 1 << 30 };

#define TARGET "\n#pragma omp target "
#define LOOP_I "\nfor (int i = 0; i < n; i++) "
#define UPDATE_A TARGET "map(a[0 : n])" LOOP_I "a[i] += 1;\n"
#define STEPS(body) "for (int t = 0; t < steps; t++) {" body "\n}\n"

typedef struct {
    DataPlan plan;
    const char *code;
} PlacedSource;

static PlacedSource place_source(const char *name, const char *code, int granted_assumptions) {
    g_autoptr(GPtrArray) targets = sources_read(name, code);
    const SourceFile *file = ((const Target *)targets->pdata[0])->file;
    g_autoptr(GHashTable) edits = g_hash_table_new(NULL, NULL);
    DataPlan plan =
        plan_data_placement(file->unit->codebase, file->directives, granted_assumptions);
    add_placement_edits(plan.placements, MAX_BYTES, edits);
    g_autoptr(GPtrArray) own = copy_array(g_hash_table_lookup(edits, file->name));
    return (PlacedSource){plan, edit_file(file, own)};
}

typedef struct {
    const char *head, *body;
    /* Text that the new code has. With "kept: ", nothing is placed and the reason has the text. */
    const char *expected;
    int granted_assumptions;
} PlacementCase;

static void expect_placements(const char *file_name, const PlacementCase *cases) {
    int failure_count = 0;
    for (; cases->body; cases++) {
        PlacedSource placed = place_source(
            file_name,
            text("#include <stdio.h>\n#include <stdlib.h>\n%s\nvoid run(int n, int steps) {\n"
                 "int *a = (int *)calloc(n, sizeof *a), *b = (int *)calloc(n, sizeof *b), sum = "
                 "0;\n%s\n"
                 "printf(\"%%d\", sum + *a + *b);\n}\n",
                 cases->head, cases->body),
            cases->granted_assumptions);
        const char *actual = placed.code;
        bool expects_kept = g_str_has_prefix(cases->expected, "kept: ");
        if (!placed.plan.placements->len)
            EACH (const KeptMap, kept, placed.plan.kept_maps)
                actual = text("%s\n%s", actual, kept->reason);
        bool matches = expects_kept == !placed.plan.placements->len &&
                       strstr(actual, cases->expected + (expects_kept ? strlen("kept: ") : 0));
        if (!matches)
            print_error("expected %s\nactual %.900s\n\n", cases->expected, actual);
        failure_count += !matches;
    }
    assert_int_equal(failure_count, 0);
}

static void updates_cover_just_what_the_host_accesses(void **state) {
    (void)state;
    expect_placements(
        "case.c",
        (const PlacementCase[]){
            {"", STEPS(UPDATE_A), "target data map(tofrom : a[0 : n])"},
            {"", STEPS(TARGET "map(to : a[0 : n]) map(sum)" LOOP_I "sum += a[i];"),
             "target data map(to : a[0 : n])"},
            {"", STEPS(UPDATE_A "sum += a[t];"), "update from(a[t : 1])\nsum += a[t];"},
            {"void solve(int n, int steps, int a[]) {" STEPS(UPDATE_A "a[0] = t;") "}", "",
             "update to(a[0 : 1])"},
            {"typedef int Row[1];\nstatic void step(int n, int a[][1]) {" TARGET
             "map(a[0 : n])" LOOP_I "a[i][0]++;\n}",
             STEPS("step(n, (Row *)a);"), "map(tofrom : a_mapped[0 : n])"},
            {"", STEPS(UPDATE_A) "#define PRINTS\n#ifdef PRINTS\nsum = a[0];\n#endif",
             "target data map(tofrom : a[0 : n])"},
            {"", STEPS(UPDATE_A "a[0] = t;"), "a[0] = t;\n#pragma omp target update to(a[0 : 1])"},
            {"", STEPS(UPDATE_A "if (t == 999) {\nfwrite(a, 4, n, stdout);\n}"),
             "{\n#pragma omp target update from(a[0 : n])\nfwrite"},
            {"", STEPS(UPDATE_A "if (t == 9) {\nreturn;\n}"),
             "exit data map(from : a[0 : n]) if(is_mapped)\nreturn;"},
            {"typedef struct { int n; float *v; } Field;\nstatic void step(Field *f) {\nint n = "
             "f->n;\nfloat *a = f->v;" UPDATE_A "}",
             "Field f = {n, (float *)a};\n" STEPS("step(&f);"), "v_mapped[0 : f.n]"},
            {0}});
    expect_placements("case.cpp",
                      (const PlacementCase[]){
                          {"#include <vector>\nstatic void step(int n, int *a) {" UPDATE_A "}",
                           "std::vector<int> v(n);\n" STEPS("step(n, v.data());\nsum += v[0];"),
                           "update from(v.data()[0 : 1])"},
                          {0}});
}

static void a_transfer_that_the_result_depends_on_stays(void **state) {
    (void)state;
    const char *unknown_call = "shared = a;\n" STEPS(UPDATE_A "save();");
    expect_placements(
        "case.c",
        (const PlacementCase[]){
            {"", STEPS(TARGET "map(to : a[0 : n]) map(sum)" LOOP_I "sum += ++a[i];"),
             "kept: the next transfer resets it"},
            {"", STEPS(TARGET "map(a[0 : n]) if(t % 2)" LOOP_I "a[i]++;"),
             "kept: has a clause that"},
            {"", STEPS(UPDATE_A "a = (int *)realloc(a, 4 * n);"), "kept: its pointer changes"},
            {"void rotate(int n, int steps, int a[9], int b[9]) {" STEPS(
                 UPDATE_A "int *c = a; a = b; b = c;") "}",
             "rotate(n, steps, a, b);", "kept: is certain to map all of it"},
            {"static void copy(int n, int *a, int *b) {" TARGET
             "map(from : a[0 : n]) map(to : b[0 : n])" LOOP_I "a[i] = b[i];\n}",
             STEPS("copy(n, a, a);"), "kept: maps it twice"},
            {"", STEPS(UPDATE_A "n--;"), "kept: a size that stays the same"},
            {"int *shared;\nvoid save(void);", unknown_call, "kept: save() at case.c"},
            {"int *shared;\nvoid save(void);", unknown_call, "ASSUME=no-host-access",
             ASSUME_NO_HOST_ACCESS},
            {0}});
}

static void a_map_copies_only_defined_and_live_values(void **state) {
    (void)state;
    const char *scratch_steps = STEPS(TARGET "map(c[0 : n], sum)" LOOP_I "sum += c[i] = i;");
#define SCRATCH(before, after) \
    text("int *c = malloc(4 * n);\n%s\n%s%s\nfree(c);", before, scratch_steps, after)
    expect_placements(
        "case.c",
        (const PlacementCase[]){
            {"", SCRATCH("", ""), "data map(alloc : c[0 : n])"},
             {"", SCRATCH("c[0] = 1;", ""), "data map(to : c[0 : n])"},
              {"",
               "int *c = malloc(4);\nwhile (steps--) {\nc[0] = -1;" TARGET
               "map(c[0 : 1], sum)\nsum += c[0]++;\n}",
               "enter data map(to : c[0 : 1])"},
              {"static int verify(int n, int *a) {\nint sum = 0;" TARGET
               "map(to : a[0 : n]) map(sum)\nsum += a[0];\nreturn sum;\n}\nint solve(int n, int "
               "steps) {\nint *a = calloc(n, 4);\n" STEPS(UPDATE_A) "return verify(n, a);\n}",
               "", "exit data map(from : a[0 : n])"},
              {"", SCRATCH("", "sum = *({ c + 1; });"), "data map(tofrom : c[0 : n])"},
               {"",
                SCRATCH("", "\n#pragma omp parallel num_threads(c[0])\n{}"),
                        "data map(from : c[0 : n])"},
                {"", TARGET "map(alloc : a[0 : n])\n{}" UPDATE_A, "enter data map(to : a[0 : n])"},
                {"",
                 "int *c = &steps;\nfor (int t = 0; t < 9; t++) {" TARGET
                 "map(c[0 : 1])\nc[0]++;" TARGET "map(sum)\nsum += steps;\n}",
                 "kept: may read an element"},
                {"static void step(int n, int *a) {" TARGET
                 "enter data map(to : a[0 : n])" UPDATE_A TARGET
                 "exit data map(from : a[0 : 1])\n}",
                 STEPS("step(n, a);"), "kept: only a part of it"},
                {"#define REAL float\nstatic void step(int n, REAL *a) {" UPDATE_A "}",
                 STEPS("step(n, (REAL *)a);"), "kept: "},
                {"", SCRATCH("", "sum = c[0];"), "data map(from : c[0 : n])"},
                 {"",
                  SCRATCH("", "#ifdef CHECKS\nsum = c[0];\n#endif"), "data map(tofrom : c[0 : n])"},
                  {"int *shared;", SCRATCH("shared = c;", ""), "data map(tofrom : c[0 : n])"},
                   {"", TARGET "map(a[0 : n], sum)" LOOP_I "sum += a[i];",
                    "enter data map(to : a[0 : n])"},
                   {"", UPDATE_A, "kept: "}, {0}});
}

static void code_outside_the_plain_accesses_is_respected(void **state) {
    (void)state;
    expect_placements(
        "case.c",
        (const PlacementCase[]){
            {"",
             "int h[9] = {0};\n" STEPS(
                 TARGET "teams distribute reduction(+ : h[0 : 9])" LOOP_I "h[i % 9]++;" TARGET
                        "map(to : h[0 : 9]) map(sum)\nsum += h[0];") "sum += h[1];",
             "map(tofrom : h[0 : 9])"},
            {"#include <string.h>", STEPS(TARGET "map(a[0 : n])" LOOP_I "memset(&a[i], 1, 4);"),
             "data map(tofrom : a[0 : n])"},
            {"",
             "int h[9] = {0};\n" STEPS(TARGET "map(h)\nh[0]++;" TARGET
                                              "firstprivate(h) map(sum)\nsum += h[0];"),
             "kept: may read it on the host"},
            {"", STEPS(UPDATE_A TARGET "map(b[0 : a[0]])\nb[0]++;"),
             "kept: may read it on the host"},
            {"", STEPS(UPDATE_A TARGET "teams num_teams(a[0])\n{}"),
             "kept: may read it on the host"},
            {"",
             "struct { int k, u[9]; } s;\n" STEPS(TARGET "map(s.u[0 : 9])\ns.u[0]++;" TARGET
                                                         "map(sum)\nsum += s.k;"),
             "kept: a structure that holds it"},
            {"static void step(int n, int *a) {\nif (n > 9) {" TARGET "map(from : a[0 : n])" LOOP_I
             "a[i] = 0;\n}" UPDATE_A "}",
             STEPS("step(n, a);"), "data map(tofrom : a[0 : n])"},
            {"", STEPS(UPDATE_A "{ int n = 2; fwrite(a, 4, 9 * n, stdout); }"),
             "kept: hides a name"},
            {"static void step(int n, int *a) {\nif (!a) exit(1);" UPDATE_A "}",
             STEPS("step(n, a);"), "kept: is certain to map"},
            {"#include <setjmp.h>\njmp_buf buffer;\nint enter(void) { if (setjmp(buffer)) return "
             "1; return 0; }",
             STEPS(UPDATE_A "if (t == 5) longjmp(buffer, 1);"), "kept: `longjmp`"},
            {"int *shared;\nvoid report(void);",
             "shared = a;\natexit(report);\n" STEPS(UPDATE_A "if (t == 5) exit(0);"),
             "kept: a handler"},
            {"#ifdef IN_PLACE\n#define OUTPUT a\n#else\n#define OUTPUT b\n#endif",
             "int *view = OUTPUT;\n" STEPS(UPDATE_A "sum += view[0];"), "#if !defined(IN_PLACE)"},
            {"void run(int, int);\nint main(void) {\n#ifdef RESIDENT\n#pragma omp target data "
             "map(x)\n#endif\nrun(9, 9);\n}",
             STEPS(UPDATE_A), "#if !defined(RESIDENT)"},
            {"#include <omp.h>", STEPS("omp_set_default_device(t);" UPDATE_A),
             "kept: omp_set_default_device"},
            {"void run(int, int);\nint main(void) {\n#pragma omp parallel\nrun(9, 9);\n}",
             STEPS(UPDATE_A), "kept: several host threads"},
            {"", "struct { int k; } s = {0};\n" STEPS(UPDATE_A "a[s.k] = 5, s.k++;"),
             "update to(a[0 : n])"},
            {"static float *g;",
             "g = calloc(n, 4);\n" STEPS(TARGET "map(g[0 : n])" LOOP_I "g[i]++;"),
             "data map(tofrom : g[0 : n])"},
            {"static int step(int n, int *a) {" UPDATE_A "return a[0];\n}",
             "while (step(n, a) < 9) {}", "data map(tofrom : a[0 : n])"},
            {0}});
    expect_placements(
        "case.cpp",
        (const PlacementCase[]){
            {"#include <utility>", STEPS(UPDATE_A "std::swap(a[0], a[1]);"), "update to(a[0 : n])"},
            {"#include <vector>\nvoid run(int, int);\nint main() { try { run(9, 9); } catch (...) "
             "{} }",
             "std::vector<int> v(2);\n" STEPS(UPDATE_A "sum += v.at(t);"), "kept: an exception"},
            {0}});
}

static const char *draw_array(void) {
    return ANY("a", "a", "b");
}

static const char *draw_region(int number) {
    const char *x = draw_array(), *y = equal(x, "a") ? "b" : "a";
    return ANY(
        text(TARGET "map(%s[0 : n])" LOOP_I "%s[i] = 3 * %s[i] + i;\n", x, x, x),
        text(TARGET "map(to : %s[0 : n]) map(%s[0 : n])" LOOP_I "%s[i] += %s[i];\n", x, y, y, x),
        text("combine%d(n, %s, %s);\n", number, x, y),
        text("combine%d(n, %s, %s);\n", number, x, y),
        ANY(text(TARGET "map(from : %s[0 : n])" LOOP_I "%s[i] = i + k;\n", x, x),
            text(TARGET "map(%s[0 : n / 2])" LOOP_I "if (i < n / 2) %s[i] ^= 5;\n", x, x),
            text(TARGET "map(to : %s[0 : n]) map(sum)" LOOP_I "sum += %s[i]%s;\n", x, x,
                 ANY("", "", "++")),
            text("{" TARGET "enter data map(to : %s[0 : n])\ncombine%d(n, %s, %s);" TARGET
                 "exit data map(from : %s[0 : n])\n}\n",
                 x, number, y, x, x)));
}

static const char *draw_host_access(int number) {
    const char *x = draw_array();
    return ANY(text("sum = 7 * sum + %s[k];\n", x), text("%s[k] = sum + 1;\n", x),
               text("%s[n - 1] += %s[0];\n", x, draw_array()),
               text("for (int j = k; j < n; j += 2) %s[j] = j;\n", x),
               text("sum += hash%d(n, %s);\n", number, x), text("store%d(%s + 1, k);\n", number, x),
               text("memset(%s, 1, k * sizeof(word));\n", x),
               text("{ word *p = %s + k; *p += 2; }\n", x));
}

static const char *draw_statement(int number, int depth, bool is_in_loop) {
    switch (draw_integer(0, depth ? 10 : 8)) {
    case 0:
    case 1:
    case 2:
        return draw_region(number);
    case 3:
    case 4:
    case 5:
        return draw_host_access(number);
    case 6:
        return "{ word *swapped = a; a = b; b = swapped; }\n";
    case 7:
        return text("if (%s) %s;\n", ANY("k == 2", "sum % 3 == 1", "a[1] % 4 == 0"),
                    is_in_loop ? ANY("return sum", "break", "continue", "return a[0]")
                               : "return sum");
    case 8:
        return text("if (%s) {\n%s} else {\n%s}\n", ANY("k % 2", "b[2] % 2", "steps > 2"),
                    draw_statement(number, depth - 1, is_in_loop),
                    draw_statement(number, depth - 1, is_in_loop));
    default:
        return text("for (int r = 0; r < k; r++) {\n%s%s}\n",
                    draw_statement(number, depth - 1, true),
                    draw_statement(number, depth - 1, true));
    }
}

static const char *draw_program(int number) {
    const char *body = "";
    for (int i = 0, count = draw_integer(2, 5), region_index = draw_integer(0, 2); i < count; i++)
        body = text("%s%s", body,
                    i == region_index ? draw_region(number) : draw_statement(number, 2, true));
    const char *code =
        text("static void combine@(int n, const word *x, word *y) {" TARGET
             "map(to : x[0 : n]) map(y[0 : n])" LOOP_I "y[i] = 5 * y[i] + x[i];\n}\n"
             "static word hash@(int n, const word *x) {\nword h = 0;" LOOP_I
             "h = 31 * h + x[i];\nreturn h;\n}\n"
             "static void store@(word *x, int k) { x[k] = 9; }\n"
             "static word solve@(int n, int steps, int k, word *a, word *b) {\nword sum = 0;\n%s%s "
             "{\n%s}\n%sreturn sum;\n}\n"
             "static word run@(int n, int steps, int k) {\n"
             "word *a = malloc(n * sizeof *a), *b = malloc(n * sizeof *b);" LOOP_I
             "a[i] = i * i, b[i] = i + 3;\n"
             "word h = solve@(n, steps, k, a, %s);\nh = 3 * h + hash@(n, a) + 5 * hash@(n, b);\n"
             "h += omp_target_is_present(a, 0) + omp_target_is_present(b, 0);\nfree(a), "
             "free(b);\nreturn h;\n}\n",
             ANY("", draw_statement(number, 1, false)),
             ANY("for (int t = 0; t < steps; t++)", "for (int t = 0; t < steps; t++)",
                 "int t = 0;\nwhile (t++ < steps)"),
             body, ANY("", draw_statement(number, 1, false)), ANY("b", "b", "b", "k == 3 ? a : b"));
    return replace(code, "@", text("%d", number));
}

static const char *run_offloaded(const char *name, const char *code) {
    write_file(text("%s/%s", sources_get_directory(), name), code);
    const Toolchain *toolchain = sources_toolchain();
    const char *triple =
        process_run(LIST(toolchain->cc, "-dumpmachine"), sources_get_directory()).output;
    return sources_run(
        text("-fopenmp-targets=%s -Wl,-rpath,%s %s", triple, toolchain->runtime, name));
}

static void random_host_code_keeps_its_results(void **state) {
    (void)state;
    sources_seed();
    const char *code = "#include <omp.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include "
                       "<string.h>\ntypedef unsigned word;\n",
               *calls = "";
    for (int i = 0; i < PROGRAM_COUNT; i++) {
        code = text("%s%s", code, draw_program(i));
        calls = text("%sh = 0;\nfor (int c = 0; c < 20; c++) h = 33 * h + run%d(6 + c %% 3, c / 4, "
                     "c %% 4);\nprintf(\"%d:%%x \", h);\n",
                     calls, i, i);
    }
    code = text("%sint main(void) {\nword h;\n%sputs(\"finished\");\n}\n", code, calls);
    PlacedSource placed = place_source("programs.c", code, 0);
    guint access_count = 0, exit_count = 0, swap_count = 0;
    EACH (const Placement, placement, placed.plan.placements)
        access_count += placement->accesses->len, exit_count += placement->exits->len,
            swap_count += placement->is_swapped;
    print_message("# %s: %u placements, %u accesses, %u exits, %u swaps\n", sources_get_directory(),
                  placed.plan.placements->len, access_count, exit_count, swap_count);
    assert_true(access_count && exit_count && swap_count);
    const char *expected = run_offloaded("original.c", code);
    if (!g_str_has_suffix(expected, "finished"))
        fail_msg("the original program fails: %s", expected);
    g_autoptr(GPtrArray) actual_results = split(run_offloaded("placed.c", placed.code), " ");
    g_autoptr(GPtrArray) expected_results = split(expected, " ");
    assert_int_equal(actual_results->len, expected_results->len);
    EACH (const char, result, expected_results)
        assert_string_equal(actual_results->pdata[result_index], result);
}

int test_data_placement(void) {
    const struct CMUnitTest data_placement[] = {
        cmocka_unit_test(updates_cover_just_what_the_host_accesses),
        cmocka_unit_test(a_transfer_that_the_result_depends_on_stays),
        cmocka_unit_test(code_outside_the_plain_accesses_is_respected),
        cmocka_unit_test(a_map_copies_only_defined_and_live_values),
        cmocka_unit_test(random_host_code_keeps_its_results),
    };
    return cmocka_run_group_tests(data_placement, NULL, NULL);
}
