/* One flat loop over thread numbers. A thread's number is its position in its team, followed by a
 * digit for each mapped loop. */
#include "source/codegen/element_loops.h"
#include "source/codegen/launch.h"
#include "source/codegen/map_order.h"

/* At an edge, a long loop is too slow to run once for each iteration of the block. */
static EdgeMode choose_edge_mode(const LoopNest *nest) {
    const Launch *launch = &nest->launch;
    if (!launch->is_jammed || !launch->has_long_loop)
        return EDGE_SKIP;
    return !launch->team_size                                       ? EDGE_SHORTEN
           : launch->is_repeatable && !nest->target->triangle.bound ? EDGE_REPEAT
                                                                    : EDGE_SKIP;
}

static void declare_remaining_count(Printer *printer, const ThreadAxis *axis) {
    if (axis->iteration_count == 1)
        return;
    const char *rest = text("%s - %s", name_loop_variable(printer, axis->loop, "count"),
                            name_loop_variable(printer, axis->loop, "first"));
    write_line(&printer->writer, "const int %s = %s < %d ? %s : %d;",
               name_loop_variable(printer, axis->loop, "left"), rest, axis->iteration_count, rest,
               axis->iteration_count);
}

static void write_edge_block(Printer *printer, EdgeMode edge) {
    const Launch *launch = &printer->nest->launch;
    if (edge == EDGE_REPEAT)
        write_comment(&printer->writer,
                      "An iteration past the end repeats the first, and stores nothing.");
    if (edge == EDGE_SHORTEN)
        declare_remaining_count(printer, &launch->rows),
            declare_remaining_count(printer, &launch->columns);
    if (edge == EDGE_SKIP)
        write_unjammed_block(printer, launch->edge_body);
    else
        write_phases(printer, get_launch_body(printer->nest), edge);
}

static void write_block(Printer *printer) {
    const Launch *launch = &printer->nest->launch;
    const Node *body = get_launch_body(printer->nest);
    Writer *writer = &printer->writer;
    EdgeMode edge = choose_edge_mode(printer->nest);
    declare_single_indices(printer);
    if (!launch->is_jammed) {
        write_unjammed_block(printer, body);
        return;
    }
    const char *outside =
        printer->target->triangle.bound ? print_block_outside_triangle(printer) : NULL;
    /* With slices, the body appears twice already, and one path is as fast as two. */
    if (launch->slice_depth) {
        if (outside)
            write_line(writer, "if (%s) continue;", outside);
        write_edge_block(printer, edge);
        return;
    }
    write_line(writer, "if (%s) {", print_block_inside(printer));
    write_phases(printer, body, EDGE_NONE);
    write_line(writer, "} else %s{", outside ? text("if (!(%s)) ", outside) : "");
    write_edge_block(printer, edge);
    write_line(writer, "}");
}

/* Declares the thread's first iteration along an axis. Returns the test that it lies past the end;
 * or null if none is needed here. */
static const char *declare_first_iteration(Printer *printer, const ThreadAxis *axis,
                                           const char *share) {
    const Launch *launch = &printer->nest->launch;
    const char *thread = choose_name(printer->target, "thread"),
               *first = name_loop_variable(printer, axis->loop, "first");
    const char *value = format_product(share, axis->thread_count * axis->iteration_count);
    if (axis->thread_count > 1)
        value = text("%s + %s", value,
                     axis == &launch->columns
                         ? text("%s %% %d", thread, axis->thread_count)
                         : format_product(text("%s / %d %% %d", thread,
                                               launch->columns.thread_count, axis->thread_count),
                                          axis->iteration_count));
    write_line(&printer->writer, "const unsigned %s = %s;", first, value);
    /* Knowing the first iteration to be inside, Clang would run it ahead of the others' loads. */
    return axis->thread_count > 1 &&
                   (axis->iteration_count == 1 || choose_edge_mode(printer->nest) != EDGE_SKIP)
               ? text("%s >= %s", first, name_loop_variable(printer, axis->loop, "count"))
               : NULL;
}

const char *write_thread_kernel(Printer *printer) {
    const Launch *launch = &printer->nest->launch;
    Writer *writer = &printer->writer;
    g_autoptr(GPtrArray) digits = declare_team_digits(printer);
    const char *thread = choose_name(printer->target, "thread"),
               *threads = choose_name(printer->target,
                                      text("%s_count", choose_name(printer->target, "thread")));
    int group_size = launch->rows.thread_count * launch->columns.thread_count,
        team_size = launch->team_size;
    write_line(writer, "const unsigned %s = %s;", threads,
               format_product(print_digit_product(digits), group_size));
    /* Each team of a reduction has its own result to combine at the end, so they are left few. */
    const char *teams =
        !team_size || find_clause(get_outer_directive(printer->nest), CLAUSE_REDUCTION)
            ? ""
            : text(" num_teams((%s + %d) / %d)", threads, team_size - 1, team_size);
    const char *directives =
        write_outer_directive(printer, LEAVES_COMBINED & ~LEAF_TARGET,
                              team_size ? text("%s thread_limit(%d)", teams, team_size)
                              : printer->target->triangle.bound ? " schedule(static, 1)"
                                                                : "");
    write_line(writer, "for (unsigned %s = 0; %s < %s; %s++) {", thread, thread, threads, thread);
    write_map_order(printer);
    g_autoptr(GPtrArray) exits = g_ptr_array_new();
    EACH (const TeamDigit, digit, digits) {
        const char *share = print_digit(
            digits, digit_index, group_size > 1 ? text("%s / %d", thread, group_size) : thread);
        if (digit_index > 1)
            declare_outer_index(printer, digit->loop, share);
        else
            add(exits, declare_first_iteration(
                           printer, digit_index ? &launch->rows : &launch->columns, share));
        g_ptr_array_remove(exits, NULL);
    }
    if (exits->len)
        write_line(writer, "if (%s) continue;", join(exits, " || "));
    write_block(printer);
    write_line(writer, "}");
    return directives;
}
