#include "source/codegen/shared_phases.h"
#include "source/codegen/element_loops.h"
#include "source/codegen/launch.h"
#include "source/codegen/loop_bounds.h"
#include "source/dependence/host_values.h"
#include "source/frontend/type_names.h"

/* Iterations of a shared loop whose loads a thread issues together. */
enum { LOADS_IN_FLIGHT = 8 };

/* `context` is the array of TeamDigit. */
static void declare_row_indices(Printer *printer, const Node *uses, const void *context) {
    const GPtrArray *digits = context;
    const ThreadAxis *rows = &printer->nest->launch.rows;
    EACH (const TeamDigit, digit, digits) {
        const char *iteration =
            print_digit(digits, digit_index, choose_name(printer->target, "team"));
        if (!digit_index) {
            iteration = text("%s + %s", format_product(iteration, rows->iteration_count),
                             printer->element_index);
            if (rows->iteration_count > 1)
                write_line(&printer->writer, "if (%s >= %s) continue;", iteration,
                           name_loop_variable(printer, rows->loop, "count"));
        }
        if (mentions_symbol(uses, digit->loop->index))
            declare_index(printer, digit->loop, print_index_value(printer, digit->loop, iteration),
                          "");
    }
}

static void write_combination(Printer *printer, const Node *partial) {
    const char *part = choose_name(printer->target, "part"),
               *name = print_expression(printer, get_child(partial, 0));
    const char *value = text("%s[%s][%s]", partial->name, part, printer->element_index);
    Operator operation = partial->operation;
    /* fmin and fmax replace an initial NaN. */
    const char *nan_test =
        get_child(partial, 0)->type.category == TYPE_REAL ? text(" || %s != %s", name, name) : "";
    write_line(&printer->writer, "for (int %s = 0; %s < %d; %s++) {", part, part,
               printer->nest->launch.part_count, part);
    if (operation == OPERATOR_MINIMUM || operation == OPERATOR_MAXIMUM)
        write_line(&printer->writer, "%s = %s %s %s%s ? %s : %s;", name, value,
                   operation == OPERATOR_MINIMUM ? "<" : ">", name, nan_test, value, name);
    else if (operation == OPERATOR_AND || operation == OPERATOR_OR)
        write_line(&printer->writer, "%s = %s %s %s;", name, name, get_operator_spelling(operation),
                   value);
    else
        write_line(&printer->writer, "%s %s= %s;", name, get_operator_spelling(operation), value);
    write_line(&printer->writer, "}");
}

static void open_row_loop(Printer *printer, const Node *phase, const GPtrArray *digits) {
    const char *u = printer->element_index;
    write_team_directive(printer, LEAF_PARALLEL | LEAF_FOR);
    write_line(&printer->writer, "for (unsigned %s = 0; %s < %d; %s++) {", u, u,
               printer->nest->launch.rows.iteration_count, u);
    declare_formulas(printer, phase, declare_row_indices, digits);
}

void write_row_loop(Printer *printer, const Node *phase, const GPtrArray *digits) {
    open_row_loop(printer, phase, digits);
    EACH (const Node, statement, phase->children)
        (statement->kind == NODE_PARTIAL ? write_combination : write_statement)(printer, statement);
    write_line(&printer->writer, "}");
}

static void open_thread_loop(Printer *printer, const Node *phase, const GPtrArray *digits) {
    const Launch *launch = &printer->nest->launch;
    Writer *writer = &printer->writer;
    const char *thread = choose_name(printer->target, "thread");
    int width = launch->is_along_inner ? launch->part_count : launch->rows.iteration_count;
    write_team_directive(printer, LEAF_PARALLEL | LEAF_FOR);
    write_line(writer, "for (unsigned %s = 0; %s < %d; %s++) {", thread, thread, launch->team_size,
               thread);
    write_line(writer, "const unsigned %s = %s %s %d;", printer->element_index, thread,
               launch->is_along_inner ? "/" : "%", width);
    write_line(writer, "const int %s = %s %s %d;", choose_name(printer->target, "part"), thread,
               launch->is_along_inner ? "%" : "/", width);
    declare_formulas(printer, phase, declare_row_indices, digits);
}

/* Returns the loop's start as the transformations have left it. */
static const Node *get_current_start(const Node *statement) {
    const Node *initialization = get_child(statement, 0);
    return get_last_child(statement->loop->declares_index ? get_child(initialization, 0)
                                                          : initialization);
}

static const Node *get_current_limit(const Node *statement) {
    const Node *condition = get_child(statement, 1);
    return get_child(condition, get_variable(get_child(condition, 0)) == statement->loop->index);
}

static const char *print_initial_value(Printer *printer, const Node *partial) {
    return partial->children->len ? print_expression(printer, get_child(partial, 0))
           : partial->operation == OPERATOR_MULTIPLY ? "1"
                                                     : "0";
}

const char *name_totals(const Printer *printer, const Node *partial) {
    return choose_name(printer->target, text("%s_totals", partial->symbol->name));
}

static const char *print_total(Printer *printer, const Node *partial) {
    const Target *target = printer->target;
    const char *chunk = text("(%s * %s + %s)", choose_name(target, "team"),
                             choose_name(target, "chunk_count"), choose_name(target, "chunk"));
    return text("%s[%s + %s]", name_totals(printer, partial),
                format_product(chunk, printer->nest->launch.rows.iteration_count),
                printer->element_index);
}

static void write_iterations(Printer *printer, const Node *statement, SharedRange range) {
    const Target *target = printer->target;
    Writer *writer = &printer->writer;
    const Loop *loop = statement->loop;
    int part_count = printer->nest->launch.part_count;
    const char *offset = format_product(choose_name(target, "part"), (int)loop->step_value),
               *stride = text("%" G_GINT64_FORMAT, part_count * loop->step_value),
               *start = print_operand(printer, get_current_start(statement)),
               *limit = print_operand(printer, get_current_limit(statement)),
               *comparison = loop->is_inclusive ? "<=" : "<";
    if (range == SHARE_CHUNK) {
        offset = text("%s + %s", format_product(choose_name(target, "chunk"), part_count), offset);
        stride = format_product(choose_name(target, "chunk_count"), part_count);
    }
    /* The start of an empty loop may be so large that adding `offset` wraps. */
    bool tests_start = !equal(start, "0");
    if (tests_start) {
        start = text("(%s)%s", spell_variable_type(target, loop->index), start);
        write_line(writer, "if (%s %s %s) {", start, comparison, limit);
    }
    write_unroll_pragma(writer, LOADS_IN_FLIGHT);
    if (loop->index->type.size > (int)sizeof(int) || is_guard_operand(target, loop->limit)) {
        write_line(writer, "for (%s = %s; %s %s %s; %s += %s) {",
                   print_declarator(printer, loop->index, ""),
                   tests_start ? text("%s + %s", start, offset) : offset, loop->index->name,
                   comparison, limit, loop->index->name, stride);
    } else {
        const char *wide = name_loop_variable(printer, loop, "wide"),
                   *type = spell_variable_type(target, loop->index);
        write_line(writer, "for (long long %s = %s; %s %s (%s)0 + %s; %s += %s) {", wide,
                   tests_start ? text("(long long)%s + %s", start, offset) : offset, wide,
                   comparison, type, limit, wide, stride);
        write_line(writer, "const %s = (%s)%s;", print_declarator(printer, loop->index, ""), type,
                   wide);
    }
    write_body(printer, get_last_child(statement));
    write_line(writer, "}");
    if (tests_start)
        write_line(writer, "}");
}

static void write_loop_over_totals(Printer *printer, const Node *phase) {
    const char *chunk = choose_name(printer->target, "chunk");
    write_line(&printer->writer, "for (int %s = %s; %s < %s; %s += %d) {", chunk,
               choose_name(printer->target, "part"), chunk,
               choose_name(printer->target, "chunk_count"), chunk,
               printer->nest->launch.part_count);
    EACH (const Node, partial, phase->children)
        if (partial_index)
            write_line(&printer->writer, "%s %s= %s;", partial->symbol->name,
                       get_operator_spelling(partial->operation), print_total(printer, partial));
    write_line(&printer->writer, "}");
}

void write_shared_loop(Printer *printer, const Node *phase, const GPtrArray *digits,
                       SharedRange range) {
    const Launch *launch = &printer->nest->launch;
    Writer *writer = &printer->writer;
    EACH (const Node, partial, phase->children)
        if (partial_index)
            write_line(
                writer, "%s;",
                print_declarator(
                    printer,
                    &(Symbol){.name = partial->name, .type_source = partial->symbol->type_source},
                    text("[%d][%d]", launch->part_count, launch->rows.iteration_count)));
    open_thread_loop(printer, range == SHARE_TOTALS ? CREATE_NODE(NODE_BLOCK, NULL) : phase,
                     digits);
    EACH (const Node, partial, phase->children)
        if (partial_index)
            write_line(writer, "%s = %s;", print_declarator(printer, partial->symbol, ""),
                       print_initial_value(printer, partial));
    if (range == SHARE_TOTALS)
        write_loop_over_totals(printer, phase);
    else
        write_iterations(printer, get_child(phase, 0), range);
    EACH (const Node, partial, phase->children)
        if (partial_index)
            write_line(writer, "%s[%s][%s] = %s;", partial->name,
                       choose_name(printer->target, "part"), printer->element_index,
                       partial->symbol->name);
    write_line(writer, "}");
}

void write_chunk_totals(Printer *printer, const Node *phase, const GPtrArray *digits) {
    open_row_loop(printer, CREATE_NODE(NODE_BLOCK, NULL), digits);
    EACH (const Node, partial, phase->children) {
        if (!partial_index)
            continue;
        Node *combination = derive_node(partial);
        add(combination->children, create_name(partial->symbol));
        write_line(&printer->writer, "%s = %s;", print_declarator(printer, partial->symbol, ""),
                   print_initial_value(printer, partial));
        write_combination(printer, combination);
        write_line(&printer->writer, "%s = %s;", print_total(printer, partial),
                   partial->symbol->name);
    }
    write_line(&printer->writer, "}");
}

/* Writes a thread's part of a slice. Only a whole slice lets it issue its loads together. */
static void write_slice_part(Printer *printer, const Node *statement, bool is_whole) {
    const Launch *launch = &printer->nest->launch;
    Writer *writer = &printer->writer;
    const Loop *loop = statement->loop;
    const char *slot = choose_name(printer->target, "slot"),
               *part = choose_name(printer->target, "part"),
               *trip = name_loop_variable(printer, loop, "trip");
    if (is_whole) {
        write_unroll_pragma(writer, 0);
        write_line(writer, "for (int %s = 0; %s < %d; %s++) {", trip, trip,
                   launch->slice_length / launch->part_count, trip);
        write_line(writer, "const int %s = %s + %s;", slot,
                   format_product(trip, launch->part_count), part);
    } else {
        write_line(writer, "for (int %s = %s; %s < %s; %s += %d) {", slot, part, slot,
                   name_loop_variable(printer, loop, "left"), slot, launch->part_count);
    }
    if (mentions_symbol(get_last_child(statement), loop->index))
        declare_index(printer, loop, name_loop_variable(printer, loop, "slice"), slot);
    write_body(printer, get_last_child(statement));
    write_line(writer, "}");
}

static void declare_slice_length(Printer *printer, const Loop *loop) {
    int length = printer->nest->launch.slice_length;
    const char *rest =
        text("%s - %s%s", print_operand(printer, loop->limit),
             name_loop_variable(printer, loop, "slice"), loop->is_inclusive ? " + 1" : "");
    write_line(&printer->writer, "const int %s = %s < %d ? %s : %d;",
               name_loop_variable(printer, loop, "left"), rest, length, rest, length);
}

void write_sliced_loop(Printer *printer, const Node *phase, const GPtrArray *digits) {
    enum { TERMS_IN_FLIGHT = 16 };
    Writer *writer = &printer->writer;
    const Node *shared = get_child(phase, 0), *updates = get_child(phase, 1),
               *statement = get_child(shared, 0);
    const Loop *loop = statement->loop;
    const char *slice = name_loop_variable(printer, loop, "slice"),
               *left = name_loop_variable(printer, loop, "left"),
               *slot = choose_name(printer->target, "slot");
    int length = printer->nest->launch.slice_length;
    write_line(writer, "for (%s %s = %s; %s %s %s; %s += %d) {",
               spell_variable_type(printer->target, loop->index), slice,
               print_expression(printer, loop->start), slice, loop->is_inclusive ? "<=" : "<",
               print_operand(printer, loop->limit), slice, length);
    open_thread_loop(printer, shared, digits);
    declare_slice_length(printer, loop);
    write_line(writer, "if (%s == %d) {", left, length);
    write_slice_part(printer, statement, true);
    write_line(writer, "} else {");
    write_slice_part(printer, statement, false);
    write_line(writer, "}");
    write_line(writer, "}");
    open_row_loop(printer, updates, digits);
    declare_slice_length(printer, loop);
    write_unroll_pragma(writer, TERMS_IN_FLIGHT);
    write_line(writer, "for (int %s = 0; %s < %s; %s++) {", slot, slot, left, slot);
    EACH (const Node, update, updates->children)
        write_statement(printer, update);
    for (int i = 0; i < 3; i++)
        write_line(writer, "}");
}
