#include "source/codegen/element_loops.h"
#include "source/codegen/loop_bounds.h"
#include "source/dependence/ranges.h"
#include "source/frontend/type_names.h"
#include "source/frontend/variance.h"

static const ThreadAxis *get_axis(const Printer *printer, int is_columns) {
    return is_columns ? &printer->nest->launch.columns : &printer->nest->launch.rows;
}

/* On a CPU, a block with both rows and columns has a loop over its rows around the SIMD loop. */
static const char *name_row_counter(const Printer *printer) {
    const Launch *launch = &printer->nest->launch;
    return !launch->team_size && launch->rows.iteration_count > 1 &&
                   launch->columns.iteration_count > 1
               ? choose_name(printer->target, "v")
               : NULL;
}

/* Returns how many iterations after the thread's first the current element lies along an axis. */
static const char *print_offset(const Printer *printer, int is_columns) {
    const Launch *launch = &printer->nest->launch;
    const ThreadAxis *axis = get_axis(printer, is_columns);
    const char *position = printer->element_index, *row = name_row_counter(printer);
    int width = launch->columns.iteration_count, run = launch->run_length;
    if (row)
        return is_columns ? text("(%s - %s * %d)", position, row, width) : row;
    if (axis->iteration_count < get_block_size(launch))
        position = text("%s %s %d", position, is_columns ? "%" : "/", width);
    if (!is_columns || run == width)
        return position;
    return run > 1 ? text("%s / %d * %d + %s %% %d", position, run, run * axis->thread_count,
                          printer->element_index, run)
                   : format_product(position, axis->thread_count);
}

/* Returns the index in the thread's first iteration. */
static const char *print_first_index(Printer *printer, const Loop *loop) {
    const char *first = name_loop_variable(printer, loop, "first");
    return printer->nest->launch.tiles
               ? text("%s + %s", name_loop_variable(printer, loop, "team"), first)
               : print_index_value(printer, loop, first);
}

/* A corner of the block: the one that leaves a triangle first, or the one that leaves it last. */
typedef enum { CORNER_NONE, CORNER_OUTERMOST, CORNER_INNERMOST } BlockCorner;

/* Returns the test that `corner`, or else the current element, lies outside the triangle. It must
 * lie inside the rectangle, beyond which an unsigned bound can wrap. */
static const char *print_triangle_test(Printer *printer, BlockCorner corner) {
    const Launch *launch = &printer->nest->launch;
    const char *indices[2];
    for (int level = 0; level < 2; level++) {
        bool is_columns = launch->columns.loop == get_target_loop(printer->target, level);
        const ThreadAxis *axis = get_axis(printer, is_columns);
        int run = is_columns ? launch->run_length : 1,
            last = (axis->iteration_count - run) * (is_columns ? axis->thread_count : 1) + run - 1;
        const char *offset =
            corner == CORNER_NONE ? print_offset(printer, is_columns)
            : rises_towards_edge(printer->target, level) == (corner == CORNER_OUTERMOST)
                ? text("%d", last)
                : "";
        indices[level] =
            print_offset_index(printer, axis->loop, print_first_index(printer, axis->loop),
                               axis->iteration_count > 1 ? offset : "");
    }
    return print_outside_triangle(printer, indices);
}

static const char *print_inside(const Printer *printer, const Loop *loop, const char *offset) {
    return text("%s + %s < %s", name_loop_variable(printer, loop, "first"), offset,
                name_loop_variable(printer, loop, "count"));
}

static GPtrArray *list_rectangle_tests(Printer *printer, bool is_last) {
    GPtrArray *tests = g_ptr_array_new();
    for (int is_columns = 0; is_columns < 2; is_columns++) {
        const ThreadAxis *axis = get_axis(printer, is_columns);
        int last = (axis->iteration_count - 1) * (is_columns ? axis->thread_count : 1);
        if (axis->iteration_count > 1)
            add(tests,
                print_inside(printer, axis->loop,
                             is_last ? text("%d", last) : print_offset(printer, is_columns)));
    }
    return tests;
}

const char *print_block_outside_triangle(Printer *printer) {
    g_autoptr(GPtrArray) tests = list_rectangle_tests(printer, true);
    add(tests, print_triangle_test(printer, CORNER_INNERMOST));
    return join(tests, " && ");
}

static const char *print_both_inside(Printer *printer, bool is_last) {
    g_autoptr(GPtrArray) tests = list_rectangle_tests(printer, is_last);
    if (printer->target->triangle.bound)
        add(tests,
            text("!(%s)", print_triangle_test(printer, is_last ? CORNER_OUTERMOST : CORNER_NONE)));
    return join(tests, " && ");
}

const char *print_block_inside(Printer *printer) {
    return print_both_inside(printer, true);
}

const char *print_owned_elsewhere(Printer *printer, bool is_current) {
    const char *test =
        text("%s >= %d", choose_name(printer->target, "thread"), printer->nest->launch.team_size);
    for (int is_columns = 0; is_columns < 2; is_columns++) {
        const ThreadAxis *axis = get_axis(printer, is_columns);
        if (axis->loop)
            test = text("%s || %s%s < %s", test, name_loop_variable(printer, axis->loop, "first"),
                        is_current && axis->iteration_count > 1
                            ? text(" + %s", print_offset(printer, is_columns))
                            : "",
                        name_loop_variable(printer, axis->loop, "done"));
    }
    return printer->target->triangle.bound
               ? text("%s || %s", test,
                      print_triangle_test(printer, is_current ? CORNER_NONE : CORNER_OUTERMOST))
               : test;
}

void declare_single_indices(Printer *printer) {
    for (int is_columns = 0; is_columns < 2; is_columns++) {
        const ThreadAxis *axis = get_axis(printer, is_columns);
        if (axis->loop && axis->iteration_count == 1 &&
            mentions_symbol(printer->nest->launch.edge_body, axis->loop->index))
            declare_index(printer, axis->loop, print_first_index(printer, axis->loop), "");
    }
}

void declare_formulas(Printer *printer, const Node *uses, IndexDeclarer *declare_indices,
                      const void *context) {
    g_autoptr(GPtrArray) nodes = list_nodes(get_launch_body(printer->nest));
    Node *all_uses = CREATE_NODE(NODE_BLOCK, uses);
    for (guint i = nodes->len; i-- > 0;) {
        const Node *formula = nodes->pdata[i];
        if (formula->is_formula)
            EACH (const Node, variable, formula->children)
                if (mentions_symbol(all_uses, variable->symbol))
                    add_unique(all_uses->children, formula);
    }
    declare_indices(printer, all_uses, context);
    for (guint i = all_uses->children->len; i-- > 1;)
        write_statement(printer, get_child(all_uses, i));
}

static const char *print_trip_count(const Printer *printer, const ThreadAxis *axis, EdgeMode edge) {
    return edge == EDGE_SHORTEN ? name_loop_variable(printer, axis->loop, "left")
                                : text("%d", axis->iteration_count);
}

/* Declares how many of the columns of `row` precede the triangle's edge, and returns the name. */
static const char *declare_column_bound(Printer *printer, const char *row) {
    const Launch *launch = &printer->nest->launch;
    const Loop *rows = launch->rows.loop, *columns = launch->columns.loop;
    const char *edge = name_loop_variable(printer, columns, "edge"),
               *bound = name_loop_variable(printer, columns, "bound"),
               *left = name_loop_variable(printer, columns, "left"),
               *first = text("(%s)", print_first_index(printer, columns));
    write_line(
        &printer->writer, "const %s %s = %s%s;",
        spell_variable_type(printer->target, columns->index), edge,
        print_triangle_bound(
            printer, print_offset_index(printer, rows, print_first_index(printer, rows), row)),
        columns->is_inclusive && !printer->target->triangle.is_start ? " + 1" : "");
    write_line(&printer->writer,
               "const int %s = %s < %s ? 0 : (int)(%s - %s) < %s ? (int)(%s - %s) : %s;", bound,
               edge, first, edge, first, left, edge, first, left);
    return bound;
}

static void open_element_loops(Printer *printer, EdgeMode edge, bool is_ordered) {
    const Launch *launch = &printer->nest->launch;
    Writer *writer = &printer->writer;
    const char *u = printer->element_index, *row = name_row_counter(printer);
    const ThreadAxis *columns = &launch->columns;
    if (row && edge == EDGE_NONE)
        write_unroll_pragma(writer, 0);
    if (row)
        write_line(writer, "for (int %s = 0; %s < %s; %s++) {", row, row,
                   print_trip_count(printer, &launch->rows, edge), row);
    const char *first = row ? text("%s * %d", row, columns->iteration_count) : NULL, *begin = NULL,
               *end = launch->team_size
                          ? text("%d", get_block_size(launch))
                          : print_trip_count(printer,
                                             columns->iteration_count > 1 ? columns : &launch->rows,
                                             edge);
    bool is_clipped = edge == EDGE_SHORTEN && can_clip_columns(printer->nest);
    if (is_clipped)
        *(printer->target->triangle.is_start ? &begin : &end) = declare_column_bound(printer, row);
    if (edge != EDGE_SKIP && launch->team_size)
        write_unroll_pragma(writer, 0);
    else if (edge != EDGE_SKIP && !is_ordered)
        write_pragma(writer, "simd");
    write_line(writer, "for (int %s = %s; %s < %s; %s++) {", u,
               first && begin ? text("%s + %s", first, begin)
               : first        ? first
                              : "0",
               u, first ? text("%s + %s", first, end) : end, u);
    if (edge == EDGE_SHORTEN && printer->target->triangle.bound && !is_clipped)
        write_line(writer, "if (%s) continue;", print_triangle_test(printer, CORNER_NONE));
}

static void close_element_loops(Printer *printer) {
    if (name_row_counter(printer))
        write_line(&printer->writer, "}");
    write_line(&printer->writer, "}");
}

/* `context` points to a bool: whether an iteration past the end repeats the first. */
static void declare_element_indices(Printer *printer, const Node *uses, const void *context) {
    for (int is_columns = 0; is_columns < 2; is_columns++) {
        const ThreadAxis *axis = get_axis(printer, is_columns);
        if (axis->iteration_count == 1 || !mentions_symbol(uses, axis->loop->index))
            continue;
        const char *offset = print_offset(printer, is_columns);
        if (*(const bool *)context)
            offset = text("(%s ? %s : 0)", print_inside(printer, axis->loop, offset), offset);
        declare_index(printer, axis->loop, print_first_index(printer, axis->loop), offset);
    }
}

static void write_element_statements(Printer *printer, const Node *phase, bool repeats) {
    declare_formulas(printer, phase, declare_element_indices, &repeats);
    EACH (const Node, statement, phase->children)
        write_statement(printer, statement);
}

static void write_element_loop(Printer *printer, const Node *phase, EdgeMode edge) {
    bool repeats = edge == EDGE_REPEAT && !phase->is_visible;
    open_element_loops(printer, edge, phase->is_ordered);
    if (edge == EDGE_REPEAT && !repeats)
        write_line(&printer->writer, "if (!(%s)) continue;", print_both_inside(printer, false));
    if (edge == EDGE_OVERLAP)
        write_line(&printer->writer, "if (%s) continue;", print_owned_elsewhere(printer, true));
    write_element_statements(printer, phase, repeats);
    close_element_loops(printer);
}

static void write_packing(Printer *printer, const Node *sunk, EdgeMode edge) {
    const Launch *launch = &printer->nest->launch;
    const ThreadAxis *columns = &launch->columns;
    const Loop *loop = get_child(sunk, 0)->loop;
    const char *u = printer->element_index;
    printer->packed_subscripts = text("[%s][%s]", name_loop_variable(printer, loop, "trip"), u);
    for (guint i = 2; i < sunk->children->len; i++) {
        const Node *store = get_child(sunk, i);
        const Buffer *buffer = launch->buffers->pdata[get_child(get_child(store, 0), 0)->value];
        write_line(
            &printer->writer, "%s;",
            print_declarator(printer, buffer->variable,
                             text("[%d][%d]", launch->slice_depth, columns->iteration_count)));
        if (!buffer->is_transposed)
            open_trip_loop(printer, loop);
        write_line(&printer->writer, "for (int %s = 0; %s < %s; %s++) {", u, u,
                   print_trip_count(printer, columns, edge), u);
        declare_index(printer, columns->loop, print_first_index(printer, columns->loop), u);
        if (buffer->is_transposed)
            open_trip_loop(printer, loop);
        write_statement(printer, store);
        write_line(&printer->writer, "}");
        write_line(&printer->writer, "}");
    }
    printer->packed_subscripts =
        text("[%s][%s]", name_loop_variable(printer, loop, "trip"), print_offset(printer, true));
}

static void write_sunk_loop(Printer *printer, const Node *sunk, EdgeMode edge) {
    const Node *phase = get_child(sunk, 0), *body = get_last_child(phase),
               *element_loop = get_last_child(body);
    open_slice_loop(printer, phase->loop);
    write_packing(printer, sunk, edge);
    open_element_loops(printer, edge, false);
    open_trip_loop(printer, phase->loop);
    EACH (const Node, declaration, body->children)
        if (declaration != element_loop)
            write_phase(printer, declaration, edge);
    write_element_statements(printer, get_child(sunk, 1), false);
    write_line(&printer->writer, "}");
    close_element_loops(printer);
    open_remainder_loop(printer, phase->loop);
    write_phases(printer, body, edge);
    write_line(&printer->writer, "}");
    write_line(&printer->writer, "}");
}

static bool has_long_loop(const Target *target, const Node *block) {
    EACH (const Node, phase, block->children)
        if (phase->loop && !count_short_trips(target, phase->loop, NULL))
            return true;
    return false;
}

/* In another build, such a loop's trip count may be large, or not a constant. */
static bool has_variant_bounds(const Target *target, const Node *statement) {
    for (int i = 0; i < 2; i++)
        EACH_NODE (node, i ? statement->loop->limit : statement->loop->start)
            if (get_variable(node) ||
                (node->kind == NODE_CONSTANT && is_variant_macro(target, node->name)))
                return true;
    return false;
}

void write_phase(Printer *printer, const Node *phase, EdgeMode edge) {
    const Launch *launch = &printer->nest->launch;
    Writer *writer = &printer->writer;
    const Node *first = get_child(phase, 0);
    if (phase->kind == NODE_ELEMENT_LOOP) {
        write_element_loop(printer, phase, edge);
    } else if (phase->kind == NODE_SUNK_LOOP) {
        write_sunk_loop(printer, phase, edge);
    } else if (phase->loop) {
        int trip_count = count_short_trips(printer->target, phase->loop, NULL);
        if (trip_count && phase->loop->declares_index)
            write_unroll_pragma(writer,
                                has_variant_bounds(printer->target, phase) ? trip_count : 0);
        else if (launch->unroll_factor && edge == EDGE_NONE &&
                 !has_long_loop(printer->target, get_last_child(phase)))
            write_unroll_pragma(writer, launch->unroll_factor);
        write_line(writer, "%s {", print_loop_header(printer, phase));
        write_phases(printer, get_last_child(phase), edge);
        write_line(writer, "}");
    } else if (first && first->is_expanded) {
        /* An iteration that another team owns still runs the tiled loops, and needs values. */
        write_line(writer, "%s%s;",
                   print_declarator(printer, first->symbol, text("[%d]", get_block_size(launch))),
                   edge == EDGE_OVERLAP ? " = {0}" : "");
    } else if (!phase->is_formula) {
        write_statement(printer, phase);
    }
}

void write_phases(Printer *printer, const Node *block, EdgeMode edge) {
    EACH (const Node, phase, block->children)
        write_phase(printer, phase, edge);
}

void write_unjammed_block(Printer *printer, const Node *body) {
    bool has_loops = get_block_size(&printer->nest->launch) > 1;
    if (has_loops) {
        open_element_loops(printer, EDGE_SKIP, true);
        write_line(&printer->writer, "if (!(%s)) continue;", print_both_inside(printer, false));
        declare_element_indices(printer, body, &(bool){false});
    } else if (printer->target->triangle.bound) {
        write_line(&printer->writer, "if (%s) continue;",
                   print_triangle_test(printer, CORNER_NONE));
    }
    write_body(printer, body);
    if (has_loops)
        close_element_loops(printer);
}
