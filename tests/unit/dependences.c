/* Random nests that declare nothing parallel. Each verdict of the dependence analysis is checked by
 * enumerating the accesses, and each schedule that it allows is compared with the serial loop. */
#include "base/files.h"
#include "sources.h"
#include "suites.h"

enum { NEST_COUNT = 400, SCHEDULED_NEST_COUNT = 30 };

/* The analysis sees LAG as 0 and WIDTH as 16. The driver defines both as variables. */
static const char *const analyzed_preamble =
    "#define LAG 0\n#define WIDTH 16\ntypedef unsigned long word;\n";
static const char *const parameters = "(int n, int m, int s, word *a, word *b, word *restrict c)";

typedef struct {
    const char *row, *stride, *column;
    bool wraps; /* the row is multiplied by 2^32 in 32 bits */
} Subscript;

static const char *draw_row(void) {
    return ANY("i", "i", "i", "i + 1", "i - 1", "2 * i", "n - 1 - i", "i + LAG", "0", "j", "i + s");
}

static const char *draw_column(void) {
    return ANY("j", "j", "j", "j + 1", "j - 1", "2 * j", "2 * j + 1", "0", "j + k", "3 * j + k",
               "j - LAG", "i", "j / 2", "m - j", "j + i");
}

/* Most accesses share the nest's usual subscript, so that many nests are parallel or nearly so. The
 * markers `<R` and `<W` open a read and a write, and `>>` closes either. */
static const char *draw_access(Subscript usual, const char *marker, const char *array) {
    int change = draw_integer(0, 12);
    const char *row = change == 0 ? draw_row() : usual.row,
               *column = change == 1 ? draw_column() : usual.column;
    const char *offset = text("(%s) * %s + (%s)", row, usual.stride, column);
    return text("<%s %s[%s] >>", marker, array,
                usual.wraps ? text("(int)((unsigned)(%s) * 1073741824u * 4u) + %s", row, column)
                            : offset);
}

static const char *draw_statement(Subscript usual) {
    const char *store = draw_access(usual, "W", ANY("a", "a", "c"));
    const char *load = draw_access(usual, "R", ANY("a", "b", "c"));
    if (!draw_integer(0, 3)) {
        usual.row = text("%s %s 1", usual.row, ANY("+", "-"));
        load = text("(%s + %s)", draw_access(usual, "R", "b"), replace(load, " a[", " b["));
    }
    const char *form = ANY("$ = 3 * @ + i;", "$ = 3 * @ + i;", "$ += @;", "if (@ % 3) $ = j;",
                           "{ t = @; $ = t * t; }", "{ $ = t; t = @; }", "{ if (j) t = @; $ = t; }",
                           "total += @;", "{ word own = @; $ = own + 1; }");
    return replace(replace(form, "$", store), "@", load);
}

/* `<I>` and `<J>` mark the start of an iteration of the two outer loops. */
static const char *draw_nest(void) {
    Subscript usual = {draw_integer(0, 2) ? "i" : draw_row()};
    usual.stride = ANY("m", "m", "n", "(m + 2)", "16", "WIDTH", "s");
    usual.column = draw_integer(0, 2) ? "j" : draw_column();
    usual.wraps = !draw_integer(0, 12);
    const char *outer =
        ANY("int i = 0; i < n; i++", "int i = 1; i <= n; ++i", "int i = n - 1; i >= 0; i--",
            "int i = 0; i < n; i = 2 + i", "int i = 0; i < n; i += s", "short i = 0; i < n; i++",
            "long i = n; i > 0; i -= 3");
    const char *inner =
        ANY("int j = 0; j < m; j++", "int j = 0; j < m; j++", "int j = 1; j < m - 1; j++",
            "int j = 0; j <= m; j++", "int j = 0; j <= i; j++", "int j = i; j < n; j++",
            "int j = 0; j < m; j += 2", "int j = m - 1; j >= 0; j--");
    const char *before = draw_integer(0, 4) ? "" : draw_statement(usual), *body = "";
    for (int count = draw_integer(1, 3); count; count--) {
        const char *loop =
            ANY("", "", "for (int k = 0; k < 3; k++) ", "for (int k = 0; k < s; k++) ");
        body = text("%s%s%s\n", body, loop, draw_statement(usual));
    }
    return text("for (%s) { <I> %s\nfor (%s) { <J>\n%s} }", outer, before, inner, body);
}

static const char *format_function(const char *name, const char *statement) {
    return text(
        "void %s%s {\nword t = 1, total = 0;\nconst int j = 2, k = 1;\n%s\nc[-999] = total;\n}\n",
        name, parameters, statement);
}

static const char *remove_markers(const char *nest) {
    for (const char *const *marker = LIST("<R ", "<W ", " >>", "<I>", "<J>"); *marker; marker++)
        nest = replace(nest, *marker, "");
    return nest;
}

/* The traced nest records which iteration of the first `depth` loops makes each access. */
static const char *trace_nest(const char *nest, int depth) {
    nest =
        replace(replace(replace(nest, "<R ", "(*trace(0, &"), "<W ", "(*trace(1, &"), " >>", "))");
    return replace(replace(nest, "<I>", "iteration++;"), "<J>", depth > 1 ? "iteration++;" : "");
}

static const char *const driver =
    "#include <stdint.h>\n#include <stdio.h>\n#include <string.h>\n"
    "typedef unsigned long word;\ntypedef void Nest(int, int, int, word *, word *, word *);\n"
    "enum { SIZE = 4000 };\nstatic int LAG, WIDTH, iteration, reader[SIZE], writer[SIZE], "
    "conflicts, traced;\n"
    "static word memory[SIZE], expected[SIZE];\n"
    "static word *trace(int writes, word *address) {\n"
    "  long index = address - memory;\n"
    "  conflicts += (writer[index] && writer[index] != iteration) || (writes && reader[index] && "
    "reader[index] != iteration);\n"
    "  if (writes) writer[index] = iteration;\n"
    "  else if (!reader[index]) reader[index] = iteration;\n"
    "  traced++;\n  return address;\n}\n"
    "static void run_case(Nest *nest, int number) {\n"
    "  static const int sizes[][3] = {{4, 4, 1}, {6, 3, 2}, {3, 7, 7}, {7, 7, 3}, {0, 2, 1}, {2, "
    "1, 9}};\n"
    "  const int *size = sizes[number % 6], distances[] = {1000, 0, 1, -size[1], size[0] * size[1] "
    "- 1, size[0] * size[1], 1 - size[0] * size[1], -size[0] * size[1]};\n"
    "  LAG = number / 48 % 2, WIDTH = number / 96 ? 2 : 16;\n"
    "  for (int i = 0; i < SIZE; i++) memory[i] = i * 7 % 11;\n"
    "  nest(size[0], size[1], size[2], memory + 500, memory + 500 + distances[number / 6 % 8], "
    "memory + 3400);\n}\n"
    "static void enumerate(Nest *nest, const char *name) {\n"
    "  for (int number = 0; number < 144; number++) {\n"
    "    memset(reader, 0, sizeof reader), memset(writer, 0, sizeof writer), conflicts = 0, "
    "iteration = 1;\n"
    "    run_case(nest, number);\n"
    "    if (conflicts) { printf(\"%s has a conflict in case %d\\n\", name, number); return; }\n  "
    "}\n}\n"
    "static void compare(Nest *serial, Nest *rewritten, const char *name) {\n"
    "  for (int number = 0; number < 144; number++) {\n"
    "    run_case(serial, number), memcpy(expected, memory, sizeof memory), run_case(rewritten, "
    "number);\n"
    "    if (memcmp(expected, memory, sizeof memory)) { printf(\"%s differs in case %d\\n\", name, "
    "number); return; }\n  }\n}\n";

typedef struct {
    GString *functions, *calls;
    int verdict_count, guarded_count, refused_count, scheduled_count, schedule_count;
} Checks;

static bool is_legal(const Rewrite *rewrite) {
    return !rewrite->nest.preconditions.refusal && !rewrite->nest.preconditions.assumptions;
}

static void add_enumeration(Checks *checks, const Target *target, const char *nest, int depth) {
    const Rewrite *rewrite = sources_rewrite(target, text("COLLAPSE=%d", depth));
    checks->refused_count += !is_legal(rewrite);
    if (!is_legal(rewrite))
        return;
    const char *name = text("%s_depth%d", target->function->symbol->name, depth);
    g_string_append(
        checks->functions,
        format_function(name, text("if (%s) %s", rewrite->condition ? rewrite->condition : "1",
                                   trace_nest(nest, depth))));
    g_string_append_printf(checks->calls, "enumerate(%s, \"%s\");\n", name, name);
    checks->verdict_count++, checks->guarded_count += rewrite->condition != NULL;
}

static void add_schedules(Checks *checks, const Target *target, const char *nest) {
    const char *const *schedules =
        LIST("COLLAPSE=1", "COLLAPSE=2", "INTERCHANGE=1",
             "DIRECTIVE=target teams distribute; INNER_DIRECTIVE=parallel for",
             "SHAPE_COLUMNS=3; SHAPE_THREADS=2", "SHAPE_ROWS=2; SHAPE_COLUMNS=2; ON_CPU",
             "SHAPE_PARTS=2; SHAPE_THREADS=4",
             "SHAPE_DEPTH=2; SHAPE_COLUMNS=2; SHAPE_THREADS=2; SHAPE_LANES=2");
    const char *original = target->function->symbol->name;
    g_string_append(checks->functions, format_function(original, remove_markers(nest)));
    for (int i = 0; schedules[i]; i++) {
        const Rewrite *rewrite = sources_rewrite(target, schedules[i]);
        if (!is_legal(rewrite))
            continue;
        const char *name = text("%s_schedule%d", original, i),
                   *code = edit_apply(target->file, target->function->span, rewrite->edits);
        g_string_append_printf(checks->functions, "%s\n",
                               replace(code, text("%s(", original), text("%s(", name)));
        g_string_append_printf(checks->calls, "compare(%s, %s, \"%s\");\n", original, name, name);
        checks->schedule_count++;
    }
    checks->scheduled_count++;
}

static void parallel_verdicts_and_their_schedules_hold_for_random_nests(void **state) {
    (void)state;
    sources_seed();
    g_autoptr(GPtrArray) nests = g_ptr_array_new();
    g_autoptr(GString) source = g_string_new(analyzed_preamble);
    for (int i = 0; i < NEST_COUNT; i++) {
        add(nests, draw_nest());
        g_string_append(source, format_function(text("nest%d", i),
                                                text("#pragma omp target map(tofrom : total)\n%s",
                                                     remove_markers(nests->pdata[i]))));
    }
    g_autoptr(GPtrArray) targets = sources_read("undeclared.c", source->str);
    assert_int_equal(targets->len, NEST_COUNT);
    Checks checks = {g_string_new(""), g_string_new("")};
    EACH (const Target, target, targets) {
        for (int depth = 1; depth <= 2; depth++)
            add_enumeration(&checks, target, nests->pdata[target_index], depth);
        if (checks.scheduled_count < SCHEDULED_NEST_COUNT &&
            is_legal(sources_rewrite(target, "COLLAPSE=1")))
            add_schedules(&checks, target, nests->pdata[target_index]);
    }
    write_file(text("%s/verdicts.c", sources_get_directory()),
               text("#include <omp.h>\n%s%sint main(void) {\n%sputs(traced ? \"equal\" : \"nothing "
                    "ran\");\n}\n",
                    driver, checks.functions->str, checks.calls->str));
    print_message("# %s: %d parallel verdicts, %d of them guarded, %d refusals, %d schedules\n",
                  sources_get_directory(), checks.verdict_count, checks.guarded_count,
                  checks.refused_count, checks.schedule_count);
    assert_string_equal(sources_run("verdicts.c"), "equal");
    assert_true(checks.guarded_count > 30 && checks.verdict_count > checks.guarded_count &&
                checks.refused_count > 100 && checks.schedule_count > 60);
}

int test_dependences(void) {
    const struct CMUnitTest dependences[] = {
        cmocka_unit_test(parallel_verdicts_and_their_schedules_hold_for_random_nests),
    };
    return cmocka_run_group_tests(dependences, NULL, NULL);
}
