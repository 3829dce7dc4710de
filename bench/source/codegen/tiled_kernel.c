/* A team takes a block of the nest and fetches its tiles. Each of its threads then takes a smaller
 * block. */
#include "source/codegen/element_loops.h"
#include "source/codegen/launch.h"
#include "source/codegen/loop_bounds.h"
#include "source/codegen/map_order.h"
#include "source/codegen/tile_fetch.h"
#include "source/frontend/type_names.h"

static bool is_tiled_loop(const Node *phase) {
    if (phase->loop)
        EACH_NODE (node, phase)
            if (node->kind == NODE_TILE_ELEMENT)
                return true;
    return false;
}

static bool is_sliced(const Launch *launch, const Loop *loop) {
    EACH (const Tile, tile, launch->tiles)
        if (tile->sliced == loop)
            return true;
    return false;
}

/* The iterations after the last whole slice load from the arrays, as `untiled` does. */
static void write_slices(Printer *printer, const Node *tiled, const Node *untiled) {
    Writer *writer = &printer->writer;
    const Loop *loop = tiled->loop;
    open_slice_loop(printer, loop);
    write_tile_fetch(printer, loop);
    write_unroll_pragma(writer, 0);
    open_trip_loop(printer, loop);
    write_phases(printer, get_last_child(tiled), EDGE_NONE);
    write_line(writer, "}");
    write_pragma(writer, "barrier");
    open_remainder_loop(printer, loop);
    write_phases(printer, get_last_child(untiled), EDGE_NONE);
    write_line(writer, "}");
    write_line(writer, "}");
}

static void write_phases_from(Printer *printer, const Node *body, guint first, EdgeMode edge) {
    for (guint i = first; i < body->children->len; i++)
        write_phase(printer, get_child(body, i), edge);
}

static void write_block(Printer *printer) {
    const Launch *launch = &printer->nest->launch;
    const Node *body = get_launch_body(printer->nest);
    Writer *writer = &printer->writer;
    bool has_fetched = write_tile_fetch(printer, NULL);
    guint tail = 0; /* the first phase after the tiled loops */
    EACH (const Node, phase, body->children)
        tail = is_tiled_loop(phase) ? phase_index + 1 : tail;
    for (guint i = 0; i < tail; i++) {
        const Node *phase = get_child(body, i);
        if (phase->loop && is_sliced(launch, phase->loop))
            write_slices(printer, phase, get_child(launch->edge_body, i));
        else
            write_phase(printer, phase, is_tiled_loop(phase) ? EDGE_NONE : EDGE_OVERLAP);
    }
    /* With the guarded path alone, Clang would move each iteration's sums behind its own test. */
    if (tail < body->children->len) {
        write_line(writer, "if (!(%s)) {", print_owned_elsewhere(printer, false));
        write_phases_from(printer, body, tail, EDGE_NONE);
        write_line(writer, "} else {");
        write_phases_from(printer, body, tail, EDGE_OVERLAP);
        write_line(writer, "}");
    }
    if (has_fetched)
        write_pragma(writer, "barrier");
}

/* `share` is the team's digit along the axis, and `first` is where the thread starts within it. */
static void declare_axis(Printer *printer, const ThreadAxis *axis, const TeamDigit *digit,
                         const char *share, const char *first) {
    Writer *writer = &printer->writer;
    const Loop *loop = axis->loop;
    const char *done = name_loop_variable(printer, loop, "done");
    int reach = axis->iteration_count * axis->thread_count;
    write_line(writer, "const int %s = %s + 1 < %s ? 0 : %s - %s;", done, share, digit->count,
               format_product(digit->count, reach), name_loop_variable(printer, loop, "count"));
    write_line(
        writer, "const %s %s = %s;", spell_variable_type(printer->target, loop->index),
        name_loop_variable(printer, loop, "team"),
        print_index_value(printer, loop, text("%s - %s", format_product(share, reach), done)));
    write_line(writer, "const int %s = %s;", name_loop_variable(printer, loop, "first"), first);
}

static void skip_team_outside_triangle(Printer *printer) {
    const Launch *launch = &printer->nest->launch;
    const char *indices[2];
    for (int level = 0; level < 2; level++) {
        const Loop *loop = get_target_loop(printer->target, level);
        const ThreadAxis *axis = loop == launch->rows.loop ? &launch->rows : &launch->columns;
        indices[level] =
            print_offset_index(printer, loop, name_loop_variable(printer, loop, "team"),
                               rises_towards_edge(printer->target, level)
                                   ? ""
                                   : text("%d", axis->iteration_count * axis->thread_count - 1));
    }
    write_line(&printer->writer, "if (%s) continue;", print_outside_triangle(printer, indices));
}

static void declare_position(Printer *printer, const GPtrArray *digits) {
    const Launch *launch = &printer->nest->launch;
    const char *thread = choose_name(printer->target, "thread");
    const char *lane = text("%s %% %d", thread, launch->columns.thread_count),
               *line = text("%s / %d %% %d", thread, launch->columns.thread_count,
                            launch->rows.thread_count);
    write_comment(&printer->writer, "A team that would cross the end of a loop is moved back, and "
                                    "stores nothing for the iterations that another team owns.");
    EACH (const TeamDigit, digit, digits) {
        const char *share = print_digit(digits, digit_index, choose_name(printer->target, "team"));
        if (digit->loop == launch->columns.loop)
            declare_axis(printer, &launch->columns, digit, share,
                         format_product(lane, launch->run_length));
        else if (digit->loop == launch->rows.loop)
            declare_axis(printer, &launch->rows, digit, share,
                         format_product(line, launch->rows.iteration_count));
        else
            declare_outer_index(printer, digit->loop, share);
    }
    if (printer->target->triangle.bound)
        skip_team_outside_triangle(printer);
    declare_single_indices(printer);
}

const char *write_tiled_kernel(Printer *printer) {
    const Target *target = printer->target;
    Writer *writer = &printer->writer;
    g_autoptr(GPtrArray) digits = declare_team_digits(printer);
    const char *teams = choose_name(target, text("%s_count", choose_name(target, "team"))),
               *team = choose_name(target, "team"), *pass = choose_name(target, "pass");
    int team_size = printer->nest->launch.team_size;
    writer->needs_omp_header = true;
    write_line(writer, "const unsigned %s = %s;", teams, print_digit_product(digits));
    const char *directives = write_outer_directive(
        printer, LEAF_TEAMS, text(" num_teams(%s) thread_limit(%d)", teams, team_size));
    write_line(writer, "{");
    write_map_order(printer);
    declare_tiles(printer);
    write_team_directive(printer, LEAF_PARALLEL);
    write_line(writer,
               "for (unsigned %s = omp_get_team_num(); %s < %s; %s += omp_get_num_teams()) {", team,
               team, teams, team);
    write_comment(writer, "One pass, unless the team has fewer threads than it asked for.");
    write_line(writer, "for (int %s = 0; %s < %d; %s += omp_get_num_threads()) {", pass, pass,
               team_size, pass);
    write_line(writer, "const unsigned %s = %s + omp_get_thread_num();",
               choose_name(target, "thread"), pass);
    declare_position(printer, digits);
    write_block(printer);
    for (int i = 0; i < 3; i++)
        write_line(writer, "}");
    return text("%s; parallel", directives);
}
