/* Random nests, each rewritten in every way and held against its serial loop. */
#include "base/files.h"
#include "plan/table.h"
#include "sources.h"
#include "suites.h"
#include "toolchain/unit.h"

enum { NESTS = 80, REUSING_NESTS = 20, SHAPES_EACH = 4 };

/* Counts `index` through values from 0 to `end`, which is not reached. */
static const char *random_loop(const char *index, const char *end, bool declared) {
    const char *form =
        ANY("for (int @ = 0; @ < $; @++)", "for (int @ = 1; @ < $ - 1; ++@)",
            "for (long @ = 2; $ > @; @ += 3)", "for (int @ = $ - 1; @ >= 0; @--)",
            "for (long @ = $ - 1; @ > 0; @ -= 2)", "for (int @ = $ / 2; @ <= $ - 1; @ = @ + 2)",
            "for (unsigned @ = 0; @ < (unsigned)$; @++)", "for (int @ = 0; @ != $; @++)",
            "for (int @ = $ - 1; -1 != @; @--)", "for (short @ = 0; @ < $; @++)",
            "for (int @ = 0; @ < $; @ = 2 + @)", "for (int @ = 1; @ < $; @ += n % 3 + 1)",
            "for (int @ = 0.3 * $; @ < $; @++)",
            "for (unsigned long @ = 0; @ < (unsigned long)$; @++)");
    if (declared)
        form = ANY("for (@ = 0; @ < $; @++)", "for (@ = $ - 1; @ >= 1; @--)");
    return replace(replace(form, "@", index), "$", end);
}

/* Each touches only its own element of x, y and twin, and twin may be x itself. Values stay whole
 * and small, so that no order of additions rounds. */
static const char *random_statement(void) {
    return ANY(
        "x[AT] = in[AT] + 2 * in[AT + 1];", "x[AT] += in[BACK];",
        "y[AT] = x[AT] + 1; /* after x */", "twin[AT] -= 3;",
        "{ double t = x[AT]; x[AT] = y[AT]; y[AT] = t; }",
        "double s# = 1;\nfor (int k = 0; k < m; k++)\ns# += in[k + j] * in[i + k];\ny[AT] += s#;",
        "for (int k = 0; k < 3; k++) {\nconst int at# = AT + k;\nx[AT] += in[at#];\n}",
        "for (int k = 1; k <= n; k += 2)\nown[AT] += in[k] + in[BACK];",
        "if (in[AT] > 4)\ncontinue;", "if (in[BACK] > 3)\ny[AT] = 7;\nelse\nx[AT] = -y[AT];",
        "{ int i = 2; y[0 * i + HERE] += i; }",
        "const int n# = n + 1;\nint at# = AT;\nx[at#] = twice(x[at#]) + n#;",
        "y[AT] = fabs(in[AT] - in[BACK]) + x[AT] / 1.0;", "sum += in[AT] + x[AT];",
        "spare = in[AT] + y[AT];\nx[AT] = 1;\ny[AT] = spare + twin[AT];",
        "double t#[2];\nt#[0] = x[AT], t#[1] = in[AT];\nx[AT] = 0;\ny[AT] += t#[0] - t#[1];",
        "double p# = in[AT];\nbump(&p#);\nx[AT] += 1;\ny[AT] = p# + x[AT];",
        "for (int k = 0; k < (int)(i % 3); k++)\ny[AT] += k;",
        "#pragma omp atomic\nbins[(int)in[AT]] += 1;", "y[AT] = fmax(-INFINITY, in[BACK]);",
        "x[AT] = TWICE(in[AT]) + fabs(TWICE(y[AT]));", "for (q = 0; q < m; q++)\ny[AT] += q;",
        "for (q = 0; q < 2; q++)\ny[AT] += q;\nfor (q = 0; q < m; q++)\nwide[AT * 44 + q] += 1;",
        "double u = in[AT];\n{ int thread = 1; x[AT] = thread; }\ny[AT] += u + x[AT];");
}

/* Inner loops with directives, as in a norm or a softmax. Each iteration has a row of `wide`. */
static const char *random_shares(void) {
    const char *body =
        ANY("double s = x[AT], t = 1;\nint r = 5;\n", "double s = 2, t = wide[ROW];\nint r = i;\n",
            "spare = in[AT];\ndouble s = spare, t = 3;\nint r = -1;\n");
    for (int count = draw_integer(1, 4); count; count--) {
        const char *loop = replace(ANY("for (int k = 0; k < 9 * m; k++)",
                                       "for (int k = i % 4; k <= n + (int)i; k += 3)",
                                       "for (k = 1; k < m; k++)", "for (int k = 0; k != m; k++)"),
                                   "9 * m", ANY("9 * m", "m"));
        g_auto(GStrv) halves = g_strsplit(
            ANY("reduction(+ : s, r)|{ s += in[k + i * 3]; r += k; }",
                ("reduction(max : s) reduction(min : t)|"
                 "{ if (in[k] > s) s = in[k]; t = fmin(t, in[k * 3 + i] - k); }"),
                "reduction(* : t) reduction(^ : r)|{ t *= in[k] > 7 ? -1 : 1; r ^= k; }",
                "reduction(- : s) private(q)|{ q = k % 3; s -= q; }",
                "reduction(&& : all)|all = all && in[k + i] < 8;",
                "reduction(& : r)|if (k == 40) r &= 6; else continue;", "|wide[ROW + k] += s + t;",
                "reduction(+ : s)|{ wide[ROW + k] += t; s += wide[ROW + k]; }"),
            "|", 2);
        body = text("%s#pragma omp %s %s\n%s\n%s\n%s", body, ANY("parallel for", "simd"), halves[0],
                    loop, halves[1], ANY("", "", "t = s - r;\n", "y[AT] += s;\n"));
    }
    return replace(text("int all = 1;\n%s%s", body, ANY("y[AT] = s - t + r + all;\n", "")), "ROW",
                   "(int)(i * 44 + j) * 400");
}

/* Loads that a team uses again, or that lie across its threads. Some must not come from a tile:
 * they follow a store to the same memory, or would fail for a value that was never set. */
static const char *reuse(int number) {
    const char *const *all = LIST(
        "double s# = x[AT];\nfor (int k = 0; k < m; k++)\ns# += table[i * 44 + k] * CELL(k, j);\n"
        "y[AT] = s#;",
        "own[AT] = 0;\nfor (q = 1; q <= n; q++)\nown[AT] += table[q + j] - table[44 + i - q];",
        "double b# = 0;\nfor (long dy = -1; dy <= 1; dy++)\nfor (int dx = 0; dx < 3; dx++) {\n"
        "const long at# = (i + 1 + dy) * 46 + j - dx + 2;\nb# += table[at#] * table[dx + 3 * dy + "
        "3];"
        "\n}\nx[AT] -= b#;",
        "double c# = 0;\nfor (int k = 2; k < m - 1; k++) {\nconst int row# = k * 44;\n"
        "for (int d = 0; d < 2; d++)\nif (c# < 40) c# += 1; else c# -= 3;\n"
        "c# = fmax(c#, table[row# + i + h]);\n}\ny[AT] += c#;",
        "double e# = 9;\nfor (unsigned k = 0; k < (unsigned)n; k++)\n"
        "if (table[i * 44 + k] < e# + 2) e# = table[i * 44 + k] - 1;\ntwin[AT] = e#;",
        "x[AT] = table[BACK] + 2 * table[i * 44 + j];",
        "x[AT] = 5;\nwide[ACROSS] = twin[AT];\nwide[4000 + ACROSS] += 1;",
        "y[AT] = table[BACK] - table[i * 44 + j];\n#pragma omp atomic\nsum += in[AT];",
        "int v# = 1 + (int)in[AT];\ndouble f# = 0;\nfor (int k = 0; k < m; k++)\n"
        "f# += (int)table[k + j] / v#;\ny[AT] = f#;",
        "const double *p# = in + (int)x[AT] % 2 + 1;\ndouble g# = 0;\nfor (int k = 0; k < 4; k++)\n"
        "g# += p#[k] * table[k + i];\ny[AT] = g#;");
    return all[number % g_strv_length((char **)all)];
}

static const char *random_rising_loop(const char *index, const char *end, bool declared) {
    const char *loop;
    do
        loop = random_loop(index, end, declared);
    while (!strstr(loop, "++"));
    return loop;
}

static const char *random_nest(int number) {
    bool reuses = number >= NESTS - REUSING_NESTS;
    int depth = draw_integer(1 + (reuses && number % 7), 4);
    bool declared = !draw_integer(0, 4), sums = !reuses && depth < 3 && draw_integer(0, 2);
    const char *loops = "", *body = "const int HERE = AT;\n(void)HERE;\n";
    for (int level = 0; level < depth; level++)
        loops = text("%s\n%s", loops,
                     (reuses ? random_rising_loop : random_loop)(LIST("i", "j", "h")[level],
                                                                 LIST("n", "m", "2")[level],
                                                                 declared && level < 2));
    for (int count = draw_integer(1, reuses ? 3 : 5); count; count--) {
        const char *statement =
            reuses ? reuse(count == 1 ? number : draw_integer(0, 99)) : random_statement();
        if (!strstr(body, "double u ") || !strstr(statement, "double u "))
            body = text("%s%s\n", body,
                        replace(replace(statement, "#", text("%d", count)), text("%dpragma", count),
                                "#pragma"));
    }
    if (sums)
        body = random_shares();
    const char *const *places = LIST("(int)((h * 44 + i) * 44 + j)", "(int)((j * 44 + i) * 2 + h)");
    bool first = draw_integer(0, 2);
    body = replace(replace(body, "AT", places[first]), "ACROSS", places[!first]);
    return text("void nest%d(int n, int m, const double *in, double *x, double *y, double *twin, "
                "double *restrict own, double *bins, double *restrict wide, const double *restrict "
                "table) {\n"
                "double sum = 0, spare;\nint i, j = 0, h = 0, k, q;\n#pragma omp target teams "
                "distribute%s collapse(%d) %s%s {\n%s}\nbins[9] = sum;\n}\n",
                number, sums && strstr(body, "parallel for") ? "" : " parallel for", depth,
                reuses ? "private(q) map(tofrom : sum) default(shared)"
                : sums ? "private(spare)"
                       : "reduction(+ : sum) private(spare, q)",
                loops, replace(body, "BACK", "(int)(j * 44 + i)"));
}

static const char *const preamble = "#include <math.h>\n#define CELL(r, c) (table[(r) * 44 + "
                                    "(c)])\n#define TWICE(v) ((v) + (v))\nstatic "
                                    "inline double twice(double v) { return 2 * v; }\n"
                                    "static inline void bump(double *v) { *v += 1; }\n";

/* Runs each pair of functions at sizes from 0 up, with twin apart from x and the same as x. */
static const char *const driver =
    "#include <stdio.h>\n#include <string.h>\nenum { ALL = 2 * 44 * 44 + 8 };\n"
    "typedef void Nest(int, int, const double *, double *, double *, double *, double *, double *, "
    "double *, const double *);\n"
    "static double in[ALL], state[2][5 + 200][ALL];\n"
    "static void compare(Nest *serial, Nest *rewritten, const char *name) {\n"
    "  static const int sizes[][2] = {{0, 5}, {5, 0}, {1, 1}, {2, 3}, {32, 32}, {43, 37}};\n"
    "  for (int s = 0; s < 6; s++) {\n"
    "    for (int side = 0; side < 2; side++) {\n"
    "      double (*a)[ALL] = state[side];\n"
    "      for (int i = 0; i < ALL; i++) in[i] = i * 7 % 9, a[0][i] = i % 5, a[1][i] = i % 3, "
    "a[2][i] = a[3][i] = a[4][i] = 1;\n"
    "      memset(a[5], 0, 200 * sizeof *a);\n"
    "      (side ? rewritten : serial)(sizes[s][0], sizes[s][1], in, a[0], a[1], a[s % 2 * 2], "
    "a[3], a[4], a[5], in);\n"
    "    }\n"
    "    if (memcmp(state[0], state[1], sizeof *state)) printf(\"%s differs at %d x %d\\n\", name, "
    "sizes[s][0], sizes[s][1]);\n"
    "  }\n}\n";

/* The table's shapes, with teams small enough for these sizes to have whole blocks. */
static const char *draw_shape(void) {
    const GPtrArray *table = table_read("variants/shapes.txt");
    const Line *line;
    do
        line = table->pdata[draw_integer(0, (int)table->len)];
    while (!line->tags->len || !equal(line->tags->pdata[0], "block") || equal(line->name, "stage"));
    /* Unrolled in full, the largest blocks take long to compile. */
    const char *columns = unit_switch(line->switches, "SHAPE_COLUMNS");
    return text("SHAPE_ROWS=1; %s; %s; %s",
                contains(line->tags, "on-cpu")
                    ? "ON_CPU"
                    : ANY("SHAPE_THREADS=4; SHAPE_LANES=2", "SHAPE_THREADS=4", "SHAPE_THREADS=32",
                          "SHAPE_LANES=1", "SHAPE_THREADS=4; SHAPE_LANES=2; SHAPE_UNROLL=2", ""),
                join(line->switches, ";"),
                columns && strtol(columns, NULL, 10) > 4 ? ANY("SHAPE_COLUMNS=3", "SHAPE_COLUMNS=8")
                                                         : "");
}

static const char *draw_tiled_shape(void) {
    const char *depth = ANY("2", "4"), *rows = ANY("1", "2", "3"), *columns = ANY("1", "2", "4");
    return text(
        "SHAPE_DEPTH=%s; SHAPE_ROWS=%s; SHAPE_COLUMNS=%s; %s", depth, rows, columns,
        ANY("SHAPE_THREADS=4", "SHAPE_THREADS=4; SHAPE_LANES=2", "SHAPE_THREADS=8; SHAPE_LANES=8"));
}

typedef struct {
    GString *functions, *calls;
    int rewrite_count, jammed_count, long_loop_count, shared_count, tiled_count, reordered_count;
} Trials;

/* Returns whether the switches suit the target. */
static bool add_trial(Trials *trials, const Target *target, const char *switches) {
    const Rewrite *rewrite = sources_rewrite(target, switches);
    const Launch *launch = &rewrite->nest.launch;
    if (rewrite->nest.preconditions.refusal ||
        get_assumption_kinds(&rewrite->nest.preconditions) & ASSUME_INDEPENDENCE)
        return false;
    const char *original = target->function->symbol->name,
               *name = text("%s_%d", original, trials->rewrite_count++);
    const char *code = edit_apply(target->file, target->function->span, rewrite->edits);
    /* One team gets all three threads, which divide no team's lanes. */
    if (trials->rewrite_count % 2)
        code = replace(code, "num_teams(team_count)", "num_teams(1)");
    g_string_append_printf(trials->functions, "%s\n",
                           replace(code, text("%s(", original), text("%s(", name)));
    g_string_append_printf(trials->calls, "{ extern Nest %s; compare(%s, %s, \"%s\"); }\n",
                           original, original, name, name);
    trials->jammed_count += launch->is_jammed, trials->long_loop_count += launch->has_long_loop;
    trials->tiled_count += launch->tiles != NULL, trials->shared_count += launch->part_count > 0;
    trials->reordered_count += rewrite->nest.is_reordered;
    return true;
}

static Trials rewrite_nests(const char *nests) {
    g_autoptr(GPtrArray) targets = sources_read("serial.c", nests);
    assert_int_equal(targets->len, NESTS);
    Trials trials = {g_string_new(text("#include <omp.h>\n#include <stdint.h>\n%s", preamble)),
                     g_string_new("")};
    EACH (const Target, target, targets) {
        if (target->base.refusal)
            fail_msg("%s is skipped, because %s", target->name, target->base.reason);
        bool reuses = target_index >= NESTS - REUSING_NESTS;
        for (int attempt = 0, count = 0; count < SHAPES_EACH && attempt < 100; attempt++)
            count +=
                add_trial(&trials, target, reuses && count ? draw_tiled_shape() : draw_shape());
        add_trial(&trials, target,
                  ANY("SHAPE_PARTS=2; SHAPE_THREADS=6", "SHAPE_PARTS=4; SHAPE_THREADS=4"));
        add_trial(&trials, target,
                  ANY("COLLAPSE=1", "DIRECTIVE=target teams loop", "INTERCHANGE=1",
                      "INTERCHANGE=1; KEEP_DIRECTIVE=1; ON_CPU",
                      "DIRECTIVE=target teams distribute; INNER_DIRECTIVE=parallel for"));
    }
    return trials;
}

static void every_rewrite_of_a_random_nest_gives_the_serial_results(void **state) {
    (void)state;
    sources_seed();
    const char *nests = preamble, *directory = sources_get_directory();
    for (int number = 0; number < NESTS; number++)
        nests = text("%s%s", nests, random_nest(number));
    Trials trials = rewrite_nests(nests);
    write_file(text("%s/rewritten.c", directory),
               text("%s%s int main(void) {\n%s puts(\"equal\"); }\n", trials.functions->str, driver,
                    trials.calls->str));
    write_file(text("%s/reference.c", directory), replace(nests, "#pragma omp", "//"));
    print_message("# %s: %d rewrites, %d jammed, %d with a long common loop, %d with shared loops, "
                  "%d with tiles, %d interchanged\n",
                  directory, trials.rewrite_count, trials.jammed_count, trials.long_loop_count,
                  trials.shared_count, trials.tiled_count, trials.reordered_count);
    assert_string_equal(sources_run("rewritten.c reference.c"), "equal");
    assert_true(trials.jammed_count > 10 && trials.long_loop_count > 10 &&
                trials.shared_count > 10 && trials.tiled_count > 10 && trials.reordered_count > 0);
}

static const char *head_with_tiles(const char *head) {
    const char *nest =
        "#pragma omp target teams distribute parallel for collapse(2) default(none) shared(a, t)\n"
        "for (int i = 0; i < 99; i++)\nfor (int j = 0; j < 99; j++)\nt[j][i] = a[i][j];\n";
    g_autoptr(GPtrArray) targets =
        sources_read("tiles.c", text("%sfloat a[99][99], t[99][99];\nvoid turn(void) {\n%s%s}\n",
                                     head, nest, nest));
    g_autoptr(GPtrArray) edits = g_ptr_array_new();
    EACH (const Target, target, targets) {
        const Rewrite *rewrite = sources_rewrite(target, "SHAPE_DEPTH=16;SHAPE_ROWS=4");
        assert_null(strstr(rewrite->code, "default(none)"));
        g_ptr_array_extend(edits, rewrite->edits, NULL, NULL);
    }
    const char *code = edit_file(((const Target *)targets->pdata[0])->file, edits);
    return text("%.*s", (int)(strstr(code, "float a") - code), code);
}

static void tiles_add_one_include_of_omp_h_where_it_changes_nothing_else(void **state) {
    (void)state;
    const char *include = "#ifdef _OPENMP\n#include <omp.h>\n#endif\n";
    assert_string_equal(head_with_tiles(""), include);
    const char *head =
        "/*\n#include <a.h>\n*/\n#define _GNU_SOURCE\n#ifdef _WIN32\n#include <omp.h>\n#endif\n"
        "#include <stdio.h> /* puts,\nand more */\n";
    assert_string_equal(head_with_tiles(text("%s#include <math.h>\n", head)),
                        text("%s%s#include <math.h>\n", head, include));
    head = "#include <math.h>\n#include <omp.h>\n";
    assert_string_equal(head_with_tiles(head), head);
}

int test_reshaping(void) {
    const struct CMUnitTest reshaping[] = {
        cmocka_unit_test(every_rewrite_of_a_random_nest_gives_the_serial_results),
        cmocka_unit_test(tiles_add_one_include_of_omp_h_where_it_changes_nothing_else),
    };
    return cmocka_run_group_tests(reshaping, NULL, NULL);
}
