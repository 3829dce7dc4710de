#include "source/codegen/loop_bounds.h"
#include "source/frontend/type_names.h"

static bool is_zero(const Node *node) {
    return node->kind == NODE_LITERAL && node->flags & NODE_HAS_VALUE && !node->value;
}

const char *print_loop_start(Printer *printer, const Loop *loop) {
    const Node *start = loop->start;
    Type from = start->type, to = loop->index->type;
    bool is_small_literal = start->kind == NODE_LITERAL && start->flags & NODE_HAS_VALUE &&
                            start->value <= G_MAXINT8 && !(to.is_unsigned && loop->is_descending);
    bool keeps_value =
        from.category == TYPE_INTEGER && from.size == to.size && from.is_unsigned == to.is_unsigned;
    return is_small_literal || keeps_value
               ? print_operand(printer, start)
               : text("(%s)%s", spell_variable_type(printer->target, loop->index),
                      print_operand(printer, start));
}

const char *print_loop_distance(Printer *printer, const Loop *loop, const char *addend) {
    const char *start = print_loop_start(printer, loop),
               *limit = print_operand(printer, loop->limit);
    const char *sum =
        text("%s%s%s", addend, *addend ? " + " : "", loop->is_descending ? start : limit);
    return is_zero(loop->is_descending ? loop->limit : loop->start)
               ? sum
               : text("%s - %s", sum, loop->is_descending ? limit : start);
}

const char *print_loop_runs(Printer *printer, const Loop *loop) {
    return text("%s %s%s %s", print_loop_start(printer, loop), loop->is_descending ? ">" : "<",
                loop->is_inclusive ? "=" : "", print_operand(printer, loop->limit));
}

/* Returns the magnitude of the step as an operand; or null if it is 1. */
static const char *print_step(Printer *printer, const Loop *loop) {
    return loop->step             ? print_operand(printer, loop->step)
           : loop->step_value > 1 ? text("%" G_GINT64_FORMAT, loop->step_value)
                                  : NULL;
}

const char *declare_trip_count(Printer *printer, const Loop *loop) {
    const char *name = name_loop_variable(printer, loop, "count"),
               *count = print_loop_distance(printer, loop, ""), *step = print_step(printer, loop);
    if (step)
        count = text("(%s%s) / %s", count, loop->is_inclusive ? "" : " - 1", step);
    write_line(&printer->writer, "const unsigned %s = %s%s;", name, count,
               step || loop->is_inclusive ? " + 1" : "");
    return name;
}

static const char *print_advance(Printer *printer, const Loop *loop, const char *start,
                                 const char *iterations) {
    const char *step = print_step(printer, loop),
               *distance = step ? text("%s * %s", iterations, step) : iterations;
    return equal(start, "0") && !loop->is_descending
               ? distance
               : text("%s %s %s", start, loop->is_descending ? "-" : "+", distance);
}

const char *print_index_value(Printer *printer, const Loop *loop, const char *iteration) {
    const char *type = loop->index->type.size < (int)sizeof(int)
                           ? "int"
                           : spell_variable_type(printer->target, loop->index);
    return print_advance(
        printer, loop, print_loop_start(printer, loop),
        text("(%s)%s", type, strchr(iteration, ' ') ? text("(%s)", iteration) : iteration));
}

/* The sum has the index's own type, so that the compiler can fold `offset` into addresses. */
const char *print_offset_index(Printer *printer, const Loop *loop, const char *start,
                               const char *offset) {
    bool needs_parentheses =
        (loop->is_descending || loop->step_value != 1) && strpbrk(offset, "+-") && *offset != '(';
    return *offset ? print_advance(printer, loop, start,
                                   needs_parentheses ? text("(%s)", offset) : offset)
                   : start;
}

void declare_index(Printer *printer, const Loop *loop, const char *start, const char *offset) {
    write_line(&printer->writer, "const %s = %s;", print_declarator(printer, loop->index, ""),
               print_offset_index(printer, loop, start, offset));
}

const char *print_triangle_bound(Printer *printer, const char *outer_index) {
    const char *value = strchr(outer_index, ' ') ? text("(%s)", outer_index) : outer_index;
    return print_operand(printer, replace_variable(printer->target->triangle.bound,
                                                   get_target_loop(printer->target, 0)->index,
                                                   create_name(NEW(Symbol, .name = value))));
}

const char *print_outside_triangle(Printer *printer, const char *const indices[2]) {
    const Triangle *triangle = &printer->target->triangle;
    return text("%s %s %s", indices[1],
                triangle->is_start                                  ? "<"
                : get_target_loop(printer->target, 1)->is_inclusive ? ">"
                                                                    : ">=",
                print_triangle_bound(printer, indices[0]));
}

void open_slice_loop(Printer *printer, const Loop *loop) {
    Writer *writer = &printer->writer;
    const char *slice = name_loop_variable(printer, loop, "slice"),
               *limit = print_operand(printer, loop->limit);
    int depth = printer->nest->launch.slice_depth;
    write_line(writer, "{");
    write_line(writer, "%s %s = %s;", spell_variable_type(printer->target, loop->index), slice,
               print_expression(printer, loop->start));
    write_line(writer, "for (; %s < %s && %s - %s >= %d; %s += %d) {", slice, limit, limit, slice,
               depth - loop->is_inclusive, slice, depth);
}

void open_trip_loop(Printer *printer, const Loop *loop) {
    const char *trip = name_loop_variable(printer, loop, "trip");
    write_line(&printer->writer, "for (int %s = 0; %s < %d; %s++) {", trip, trip,
               printer->nest->launch.slice_depth, trip);
    declare_index(printer, loop, name_loop_variable(printer, loop, "slice"), trip);
}

void open_remainder_loop(Printer *printer, const Loop *loop) {
    const char *index = loop->index->name;
    write_line(&printer->writer, "}");
    write_line(&printer->writer, "for (%s = %s; %s %s %s; %s++) {",
               print_declarator(printer, loop->index, ""),
               name_loop_variable(printer, loop, "slice"), index, loop->is_inclusive ? "<=" : "<",
               print_operand(printer, loop->limit), index);
}
