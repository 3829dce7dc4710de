#include "source/codegen/rewrite.h"
#include "source/codegen/directive_printer.h"
#include "source/codegen/guards.h"
#include "source/codegen/launch.h"
#include "source/frontend/lexer.h"

#include "source/codegen/headers.h"
#include "source/transform/kernel_sequence.h"

const char *describe_changes(const Rewrite *rewrite) {
    return valid_text(join(rewrite->nest.changes, "; "));
}

static const char *list_directives(const LoopNest *nest) {
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    EACH_NODE (node, nest->statement)
        EACH (const Directive, directive, node->directives)
            if (!directive->origin || has_item(nest->target->chain, directive->origin) ||
                has_item(nest->target->inners, directive->origin))
                add(texts, print_directive(directive));
    return join(texts, "; ");
}

/* Returns `lines` as the text to insert at the target's start, which may follow indentation. */
static const char *format_insertion(const Target *target, const char *lines) {
    const char *indent = file_get_indent(target->file, target->span.begin);
    bool is_indented =
        file_starts_line(target->file, target->span.begin) && g_str_has_prefix(lines, indent);
    return text("%s%s%s",
                is_indented || (file_starts_line(target->file, target->span.begin) &&
                                lines[strspn(lines, " \t")] == '#')
                    ? ""
                    : "\n",
                is_indented ? lines + strlen(indent) : lines, indent);
}

/* Makes one edit apply only in the builds that its preconditions allow. */
static void add_pinned_edit(Rewrite *rewrite, const Edit *edit) {
    const SourceFile *file = rewrite->nest.target->file;
    g_autoptr(GPtrArray) tests = list_pin_tests(&rewrite->nest, edit->span.begin);
    if (!tests->len) {
        add(rewrite->edits, edit);
        return;
    }
    const char *indent = file_get_indent(file, edit->span.begin), *condition = join(tests, " && ");
    g_autofree char *old = g_strstrip(g_strdup(file_get_text(file, edit->span))),
                    *new = g_strstrip(g_strdup(edit->replacement));
    bool starts_line = file_starts_line(file, edit->span.begin),
         ends_line = file->text[edit->span.end - 1] == '\n' && *old;
    Span span = {starts_line ? file_get_line_start(file, edit->span.begin) : edit->span.begin,
                 edit->span.end};
    const char *branches =
        !*new   ? text("#if !(%s)\n%s%s", condition, indent, old)
        : !*old ? text("#if %s\n%s%s", condition, indent, new)
                : text("#if %s\n%s%s\n#else\n%s%s", condition, indent, new, indent, old);
    const char *after = ends_line                                ? "\n"
                        : *old && file_ends_line(file, span.end) ? ""
                                                                 : text("\n%s", indent);
    edit_add(rewrite->edits, span,
             text("%s%s\n#endif%s", starts_line ? "" : "\n", branches, after));
}

static void add_edits_in_place(Rewrite *rewrite, const GPtrArray *edits) {
    const Target *target = rewrite->nest.target;
    if (rewrite->nest.preconditions.assumptions) {
        Writer writer = create_writer(target, 0);
        write_comment(&writer, describe_assumption_comment(&rewrite->nest.preconditions));
        bool starts_line = file_starts_line(target->file, target->span.begin);
        guint offset = starts_line ? file_get_line_start(target->file, target->span.begin)
                                   : target->span.begin;
        edit_add(rewrite->edits, (Span){offset, offset}, keep(g_string_free(writer.code, false)));
    }
    g_autoptr(GPtrArray) merged = rewrite->nest.preconditions.pins
                                      ? merge_adjacent_edits(target->file, edits)
                                      : copy_array(edits);
    EACH (const Edit, edit, merged)
        add_pinned_edit(rewrite, edit);
}

static void write_condition(Writer *writer, const GPtrArray *tests) {
    enum { MAX_WIDTH = 92 };
    const char *line = "if (";
    g_autoptr(GArray) first = tokenize(tests->pdata[0]);
    if (tests->len == 1 && first->len > 1 && find_closing_bracket(first, 0) + 1 == first->len) {
        write_line(writer, "if %s {", (const char *)tests->pdata[0]);
        return;
    }
    EACH (const char, test, tests) {
        if (test_index && strlen(writer->margin) + strlen(line) + strlen(test) > MAX_WIDTH) {
            write_line(writer, "%s &&", line);
            line = text("    %s", test);
        } else {
            line = text("%s%s%s", line, test_index ? " && " : "", test);
        }
    }
    write_line(writer, "%s) {", line);
}

/* Puts the new code before the user's own, which then runs only if the guard fails. */
static void add_guarded_code(Rewrite *rewrite, const GPtrArray *tests, const Writer *code) {
    const LoopNest *nest = &rewrite->nest;
    const Target *target = nest->target;
    Writer writer = create_writer(target, 0);
    g_autoptr(GPtrArray) pins = list_pin_tests(nest, target->span.begin);
    if (!target->file->unit->codebase->is_kernel &&
        (code->needs_openmp_51 || code->needs_omp_header))
        add(pins, "defined(_OPENMP) && _OPENMP >= 202011");
    const char *changes = nest->changes->len ? describe_changes(rewrite) : "another directive";
    write_comment(
        &writer,
        text("Tuned: %s. The original %s, after `else`, runs if the condition is false.%s%s",
             changes, target->members ? "code" : "loop", nest->preconditions.assumptions ? " " : "",
             nest->preconditions.assumptions ? describe_assumption_comment(&nest->preconditions)
                                             : ""));
    if (pins->len)
        g_string_append_printf(writer.code, "#if %s\n", join(pins, " && "));
    write_condition(&writer, tests);
    g_string_append(writer.code, rewrite->code);
    write_line(&writer, "} else");
    if (pins->len)
        g_string_append(writer.code, "#endif\n");
    if (target->members) {
        g_string_append_printf(writer.code, "%s{\n", writer.margin);
        edit_add(rewrite->edits, (Span){target->span.end, target->span.end},
                 text("\n%s}", writer.margin));
    }
    edit_add(rewrite->edits, (Span){target->span.begin, target->span.begin},
             format_insertion(target, keep(g_string_free(writer.code, false))));
    if (compares_addresses(&nest->preconditions))
        add_header(rewrite->header_edits, target, "<stdint.h>", "#include <stdint.h>\n");
    if (code->needs_omp_header)
        add_header(rewrite->header_edits, target, "<omp.h>",
                   "#ifdef _OPENMP\n#include <omp.h>\n#endif\n");
}

static int count_lines(const GPtrArray *edits) {
    int count = 0;
    EACH (const Edit, edit, edits) {
        g_autoptr(GPtrArray) lines = split(edit->replacement, "\n");
        count += MAX((int)lines->len, 1);
    }
    return count;
}

/* Returns a pragma of another dialect, such as OpenACC, before the target's statement; or null. */
static const Directive *find_preceding_pragma(const Target *target) {
    EACH (const Directive, directive, target->statement->directives)
        if (directive->is_foreign)
            return directive;
    return NULL;
}

Rewrite *generate_rewrite(const LoopNest *nest) {
    Rewrite *rewrite = NEW(Rewrite, *nest, .edits = g_ptr_array_new(), g_ptr_array_new());
    const Target *target = nest->target;
    const Launch *launch = &nest->launch;
    Printer printer = create_printer(&rewrite->nest);
    g_autoptr(GPtrArray) tests = list_guard_tests(&printer);
    g_autoptr(GPtrArray) edits = launch->loops ? NULL : list_edits(&printer, nest->statement);
    if (launch->loops) {
        rewrite->directives = write_kernels(&printer);
    } else {
        rewrite->directives = list_directives(nest);
        write_source(&printer.writer, edit_copy(target->file, target->span, edits),
                     target->span.begin);
    }
    rewrite->code = keep(g_string_free(printer.writer.code, false));
    rewrite->condition = tests->len ? join(tests, " && ") : NULL;
    rewrite->kind = launch->loops                      ? REWRITE_LAUNCH
                    : tests->len || nest->is_reordered ? REWRITE_SHORT
                                                       : REWRITE_DIRECTIVES;
    const Directive *foreign = find_preceding_pragma(target);
    if (foreign && rewrite->kind != REWRITE_DIRECTIVES)
        rewrite->nest.preconditions = refuse_because(
            REFUSAL_UNSUPPORTED, "the pragma `%.40s` also applies to its loop", foreign->text);
    else if (printer.unprintable)
        rewrite->nest.preconditions = refuse_because(
            REFUSAL_UNSUPPORTED, "a macro hides `%s` at line %d, which would have to change",
            quote_node(printer.unprintable), get_node_line(printer.unprintable));
    else if (tests->len)
        add_guarded_code(rewrite, tests, &printer.writer);
    else
        add_edits_in_place(rewrite, edits);
    rewrite->line_count = count_lines(rewrite->edits);
    g_ptr_array_extend(rewrite->edits, rewrite->header_edits, NULL, NULL);
    return rewrite;
}

Rewrite *rewrite_target(const Target *target, const ScheduleOptions *options,
                        int granted_assumptions) {
    Rewrite *rewrite = NEW(Rewrite, create_loop_nest(target));
    if (!require_all(&rewrite->nest.preconditions, target->base))
        return rewrite;
    g_autoptr(GArray) schedules = propose_schedules(target, options, granted_assumptions);
    rewrite->nest.preconditions =
        refuse_because(REFUSAL_UNPROFITABLE, "the shape does not suit its nest");
    for (guint i = 0; i < schedules->len && rewrite->nest.preconditions.refusal; i++) {
        LoopNest nest = apply_schedule_to_all_parts(
            target, &g_array_index(schedules, LoopSchedule, i), options, granted_assumptions);
        rewrite = nest.preconditions.refusal ? NEW(Rewrite, nest) : generate_rewrite(&nest);
    }
    return rewrite;
}
