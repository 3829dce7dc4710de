/* Random first ports, with a directive on the outermost loop alone. Each rewrite that hoists,
 * distributes, fuses or buffers their loops is compared with the serial code. */
#include "base/files.h"
#include "source/transform/fuse_regions.h"
#include "sources.h"
#include "suites.h"

enum { NEST_COUNT = 500, MAX_REWRITTEN_COUNT = 70, SUM_COUNT = 14, SEQUENCE_COUNT = 90 };

#define COMBINED "#pragma omp target teams distribute parallel for"

static const char *const preamble =
    "#include <math.h>\n#include <omp.h>\n#include <stdint.h>\n#include <stdlib.h>\n"
    "typedef unsigned long word;\nenum { W = 24 };\n";

/* The arrays have 24 by 24 elements between margins, and `twin` is `x` in every other case. */
static const char *const driver =
    "#include <stdio.h>\n#include <string.h>\n"
    "typedef void Nest(int, int, const word *, word *, word *, word *, const float *, float *);\n"
    "enum { SIZE = 26 * W };\n"
    "static struct { word in[SIZE], x[SIZE], y[SIZE], twin[SIZE]; float a[SIZE], b[SIZE]; } s[2];\n"
    "static void compare(Nest *serial, Nest *rewritten, const char *name) {\n"
    "  static const int sizes[][2] = {{0, 5}, {5, 0}, {1, 1}, {2, 2}, {3, 7}, {7, 3}, {8, 8},\n"
    "                                 {13, 13}, {17, 22}};\n"
    "  for (int c = 0; c < 18; c++) {\n"
    "    for (int side = 0; side < 2; side++) {\n"
    "      for (int i = 0; i < SIZE; i++)\n"
    "        s[side].in[i] = i * 7 % 11, s[side].x[i] = i % 5, s[side].y[i] = s[side].twin[i] = "
    "i,\n"
    "        s[side].a[i] = (i * 37 % 101) / 7.3f, s[side].b[i] = 1.f / (i + 1);\n"
    "      (side ? rewritten : serial)(sizes[c / 2][0], sizes[c / 2][1], s[side].in + W,\n"
    "          s[side].x + W, s[side].y + W, (c % 2 ? s[side].x : s[side].twin) + W, s[side].a,\n"
    "          s[side].b);\n"
    "    }\n"
    "    if (memcmp(s, s + 1, sizeof *s)) { printf(\"%s differs in case %d\\n\", name, c); return; "
    "}\n"
    "  }\n}\n";

static const char *format_function(const char *name, const char *statements) {
    return text("void %s(int n, int m, const word *in, word *x, word *y, word *twin, const float "
                "*a, float *b) {\nword t = 1, total = 0;\nint q;\n%s\ny[-W] = total;\n}\n",
                name, statements);
}

static const char *draw_header(void) {
    return ANY("int @ = 0; @ < m; @++", "int @ = 0; @ < m; @++", "int @ = 1; @ <= m; @++",
               "int @ = m - 1; @ >= 0; @ -= 2", "int @ = i; @ < n; @++",
               "int @ = i + 1; @ < n; @++", "int @ = 0; @ <= i; @++", "int @ = 0; @ < i - 1; @++",
               "int @ = 0; @ < n - i; @++", "int @ = n - 1 - i; @ < n; @++",
               "int @ = i; @ < m; @++");
}

/* `column` is the index of the loop that is meant to be parallel, and `other` that of any loop. */
typedef struct {
    const char *header, *column, *other;
    int depth;
} Scope;

static const char *draw_element(Scope scope) {
    const char *column =
        draw_integer(0, 12) ? scope.column : ANY("0", scope.other, text("%s + 1", scope.column));
    return text("%s[i * W + %s]", ANY("x", "x", "y", "twin"), column);
}

static const char *draw_value(Scope scope) {
    return ANY(draw_element(scope), text("in[%s * W + %s]", scope.other, scope.column),
               text("in[i * W + %s] * in[%s]", scope.other, scope.column),
               text("in[%s * W + i]", scope.column), draw_integer(0, 3) ? "3" : "t");
}

static const char *draw_statements(Scope scope);

static const char *draw_loop(Scope scope) {
    static int serial_count;
    bool is_column = equal(scope.column, "0") && draw_integer(0, 3);
    const char *index = is_column ? ANY("j", "j", "j", "l") : text("k%d", serial_count++),
               *header = is_column && draw_integer(0, 6) ? scope.header
                         : draw_integer(0, 3)            ? "int @ = 0; @ < m; @++"
                                                         : draw_header();
    if (is_column && !draw_integer(0, 8))
        index = "q", header = replace(header, "int ", "");
    *(is_column ? &scope.column : &scope.other) = index;
    scope.depth++;
    return text("for (%s) {\n%s}", replace(header, "@", index), draw_statements(scope));
}

static const char *draw_statement(Scope scope) {
    static int variable_count;
    bool is_in_column = !equal(scope.column, "0");
    if (scope.depth < 2 && draw_integer(0, is_in_column ? 4 : 5) > (is_in_column ? 2 : 0))
        return text("%s%s", draw_integer(0, 9) ? "" : text("if (%s %% 3) ", draw_value(scope)),
                    draw_loop(scope));
    const char *store = "$ += @;",
               *form = is_in_column ? ANY(store, store, store, "$ = 3 * @;",
                                          "word v# = @; $ += v#;", "t = @; $ += t;", "total += @;",
                                          ANY("t += @;", "if (@ % 2) continue;", store))
                                    : ANY("t = @;", "t = @;", store, ANY(store, "total += @;"));
    return replace(replace(replace(form, "$", draw_element(scope)), "@", draw_value(scope)), "#",
                   text("%d", variable_count++));
}

static const char *draw_statements(Scope scope) {
    const char *statements = "";
    for (int count = draw_integer(1, scope.depth ? 3 : 4); count; count--)
        statements = text("%s%s\n", statements, draw_statement(scope));
    return statements;
}

/* Each iteration touches only its own row, apart from the mirrored store of a triangle. */
static const char *draw_nest(void) {
    const char *body = draw_statements((Scope){draw_header(), "0", "1"});
    if (g_regex_match_simple("\\bt\\b", body, 0, 0))
        body = text("t = i;\n%s", body);
    if (!draw_integer(0, 25))
        body = "for (int j = i; j < n; j++) {\nx[i * W + j] = 0;\nfor (int k = 0; k < m; k++)\n"
               "x[i * W + j] += in[k * W + i] * in[k * W + j];\nx[j * W + i] = x[i * W + j];\n}";
    return text(COMBINED " private(t, q)%s\nfor (%s) {\n%s}",
                strstr(body, "total") ? " reduction(+ : total)" : "",
                ANY("int i = 0; i < n; i++", "int i = 0; i < n; i++", "int i = 1; i <= n - 1; i++"),
                body);
}

/* The values are not integers, so another order of a sum gives other bits. */
static const char *draw_row_sums(void) {
    const char *body = "const float *row = a + i * W;\nfloat sum = 0.1f, largest = row[0];\n";
    for (int count = draw_integer(2, 5); count; count--)
        body = text("%sfor (%s)\n%s\n", body,
                    ANY("int k = 0; k < m; k++", "int k = 0; k < m; k++", "int k = 1; k < m; k++",
                        "long k = 2; k <= m; k++"),
                    count == 2 ? ANY("sum += expf(row[k] - largest);", "sum = sum + row[k] * a[k];",
                                     "{ float d = row[k] - 1; sum -= d * d; b[i * W + k] = d; }")
                               : ANY("largest = fmaxf(largest, row[k]);", "sum *= 1 + row[k] / 99;",
                                     "b[i * W + k] += row[k] / sum;", "sum += a[k * W + i];"));
    return text(COMBINED "\nfor (int i = 0; i < n; i++) {\n%sb[i * W + 23] = sum + largest;\n}",
                body);
}

/* `scratch` is a temporary array unless the host reads it. No region races. */
static const char *draw_sequence(void) {
    const char *code = "word *scratch = calloc(W + 2, sizeof *scratch);\n";
    for (int count = draw_integer(2, 5); count; count--)
        code = text(
            "%s%s", code,
            replace(text(COMBINED " private(t)\nfor (%s) %s\n",
                         draw_integer(0, 9) ? "int @ = 0; @ < n; @++" : "int @ = 1; @ < n; @++",
                         ANY("scratch[@] = in[@] + x[@];", "scratch[@] = 3 * x[@];",
                             "y[@] += scratch[@];", "x[@] = scratch[@] + in[@];",
                             "{ word v = x[@]; y[@] = v * v; }", "{ t = y[@]; x[@] += t; }",
                             "twin[@] += 2 * y[@];",
                             ANY("y[@] = scratch[@ + 1];", "y[@] += twin[@ + 1];",
                                 "if (in[@] % 2) scratch[@] = 5;"))),
                    "@", ANY("i", "i", "j")));
    return text("%s%sfree(scratch);", code, ANY("", "", "", "total = scratch[0];\n"));
}

typedef struct {
    GString *functions, *calls;
    int rewrite_count;
    const char *changes; /* of all rewrites */
} Trials;

static bool add_trial(Trials *trials, const Target *target, const char *switches) {
    const Rewrite *rewrite = sources_rewrite(target, switches);
    if (rewrite->nest.preconditions.refusal || rewrite->nest.preconditions.assumptions)
        return false;
    const char *original = target->function->symbol->name,
               *name = text("%s_%d", original, trials->rewrite_count++);
    g_string_append_printf(trials->functions, "%s\n",
                           replace(edit_apply(target->file, target->function->span, rewrite->edits),
                                   text("%s(", original), text("%s(", name)));
    g_string_append_printf(trials->calls, "{ extern Nest %s; compare(%s, %s, \"%s\"); }\n",
                           original, original, name, name);
    trials->changes = text("%s;%s", trials->changes, describe_changes(rewrite));
    return true;
}

static const char *draw_block_shape(void) {
    return ANY("SHAPE_THREADS=4; SHAPE_LANES=2", "SHAPE_COLUMNS=3; SHAPE_THREADS=2; SHAPE_LANES=2",
               "SHAPE_ROWS=2; SHAPE_COLUMNS=2; SHAPE_THREADS=4; SHAPE_LANES=2",
               "SHAPE_ROWS=3; SHAPE_COLUMNS=2; ON_CPU", "SHAPE_COLUMNS=4; ON_CPU");
}

static void expect_changes(const Trials *trials, const char *const *phrases) {
    for (; *phrases; phrases++)
        if (!strstr(trials->changes, *phrases))
            fail_msg("no rewrite has the change '%s'", *phrases);
}

typedef const char *CodeGenerator(void);
typedef void TrialAdder(Trials *trials, const GPtrArray *targets);

static void compare_rewrites(const char *name, CodeGenerator *draw_code, int count,
                             TrialAdder *add_trials, const char *const *expected_changes) {
    sources_seed();
    g_autoptr(GString) source = g_string_new(preamble);
    for (int i = 0; i < count; i++)
        g_string_append(source, format_function(text("nest%d", i), draw_code()));
    g_autoptr(GPtrArray) targets = sources_read(text("%s.c", name), source->str);
    Trials trials = {g_string_new(preamble), g_string_new(""), .changes = ""};
    add_trials(&trials, targets);
    const char *directory = sources_get_directory();
    write_file(text("%s/%s-rewritten.c", directory, name),
               text("%s%sint main(void) {\n%sputs(\"equal\");\n}\n", trials.functions->str, driver,
                    trials.calls->str));
    write_file(text("%s/%s-serial.c", directory, name), replace(source->str, "#pragma omp", "//"));
    print_message("# %s: %d rewrites\n", directory, trials.rewrite_count);
    assert_string_equal(sources_run(text("%s-rewritten.c %s-serial.c", name, name)), "equal");
    expect_changes(&trials, expected_changes);
}

static void add_nest_trials(Trials *trials, const GPtrArray *targets) {
    int rewritten_count = 0;
    EACH (const Target, target, targets) {
        const Rewrite *plain = sources_rewrite(target, "SHAPE_ROWS=1");
        if (plain->nest.target == target)
            continue;
        if (rewritten_count++ < MAX_REWRITTEN_COUNT)
            add_trial(trials, target, draw_block_shape());
        add_trial(
            trials, target,
            ANY("SHAPE_DEPTH=2; SHAPE_ROWS=2; SHAPE_COLUMNS=2; SHAPE_THREADS=4; SHAPE_LANES=2",
                "SHAPE_DEPTH=3; SHAPE_ROWS=2; SHAPE_COLUMNS=3; ON_CPU"));
    }
}

static void hoisted_and_distributed_nests_give_the_serial_results(void **state) {
    (void)state;
    compare_rewrites("nests", draw_nest, NEST_COUNT, add_nest_trials,
                     LIST("are fused", "moves outside", "triangle", "several kernels",
                          "shared memory", "packs its slice"));
}

static void add_sum_trials(Trials *trials, const GPtrArray *targets) {
    EACH (const Target, target, targets) {
        add_trial(trials, target, "SHAPE_PARTS=2; SHAPE_THREADS=6; SHAPE_ORDERED=1");
        add_trial(trials, target,
                  "SHAPE_PARTS=1; SHAPE_THREADS=2; SHAPE_ORDERED=1; SHAPE_CACHE_ROW=1");
    }
}

static void an_ordered_sum_keeps_every_bit(void **state) {
    (void)state;
    compare_rewrites("sums", draw_row_sums, SUM_COUNT, add_sum_trials,
                     LIST("in their order", "keeps its rows"));
}

static const char *draw_long_sum(void) {
    return text(COMBINED "\nfor (int i = 0; i < n; i++) {\nword s = x[i], p = 3;\n%s\nfor (%s) %s\n"
                         "twin[i] = s + p + y[i];\n}",
                ANY("", "y[i] = 2;"), ANY("int k = 0; k < m; k++", "long k = i; k <= n + m; k++"),
                ANY("s += in[i + k] * k;", "{ y[i] += in[k]; p *= 1 + in[k + i] % 2; }",
                    "if (in[k] > 3) s ^= in[k + i];"));
}

static void add_split_trials(Trials *trials, const GPtrArray *targets) {
    EACH (const Target, target, targets)
        add_trial(trials, target, "SHAPE_PARTS=2; SHAPE_THREADS=64; SHAPE_SPLIT=1");
}

static void a_sum_over_teams_gives_the_serial_result(void **state) {
    (void)state;
    compare_rewrites("splits", draw_long_sum, SUM_COUNT, add_split_trials, LIST("several teams"));
}

static void add_fusion_trials(Trials *trials, const GPtrArray *targets) {
    g_autoptr(GPtrArray) fused = find_fused_targets(targets);
    EACH (const Target, target, fused)
        assert_true(add_trial(trials, target,
                              ANY("SHAPE_COLUMNS=3; SHAPE_THREADS=2", "SHAPE_COLUMNS=4; ON_CPU")));
}

static void fused_regions_give_the_serial_results(void **state) {
    (void)state;
    compare_rewrites("sequences", draw_sequence, SEQUENCE_COUNT, add_fusion_trials,
                     LIST("2 regions are fused", "3 regions are fused", "nothing is stored"));
}

int test_restructuring(void) {
    const struct CMUnitTest restructuring[] = {
        cmocka_unit_test(hoisted_and_distributed_nests_give_the_serial_results),
        cmocka_unit_test(an_ordered_sum_keeps_every_bit),
        cmocka_unit_test(a_sum_over_teams_gives_the_serial_result),
        cmocka_unit_test(fused_regions_give_the_serial_results),
    };
    return cmocka_run_group_tests(restructuring, NULL, NULL);
}
