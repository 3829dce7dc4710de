#include "source/codegen/tile_fetch.h"
#include "source/codegen/loop_bounds.h"
#include "source/frontend/type_names.h"

void declare_tiles(Printer *printer) {
    EACH (const Tile, tile, printer->nest->launch.tiles) {
        const char *declarator = tile->name;
        for (int i = 0; i < tile->axis_count; i++)
            declarator =
                text("%s[%d]", declarator,
                     i + 1 < tile->axis_count ? tile->axes[i].extent : tile->padded_extent);
        write_line(&printer->writer, "%s;",
                   format_declarator(spell_element_type(printer->target, tile->load), declarator));
    }
}

/* Declares the indices at `position` on an axis. With two loops, the mapped index continues past
 * the team's share, and the inner one stays at its start. */
static void declare_axis_indices(Printer *printer, const Tile *tile, const TileAxis *axis,
                                 const char *position) {
    if (axis->mapped)
        declare_index(printer, axis->mapped, name_loop_variable(printer, axis->mapped, "team"),
                      position);
    if (!axis->inner)
        return;
    /* A negative start must not meet the unsigned position in 32 bits. */
    const Node *start = axis->inner->start;
    bool needs_cast = tile->sliced != axis->inner && start->kind != NODE_LITERAL;
    declare_index(printer, axis->inner, print_axis_origin(printer, tile, axis),
                  axis->mapped ? ""
                  : needs_cast ? text("(int)(%s)", position)
                               : position);
}

static const char *append_term(const char *sum, bool is_needed, const char *term) {
    return !is_needed ? sum : *sum ? text("%s + %s", sum, term) : term;
}

/* Fetches `width` elements from `first` on, of each of a tile's lines, by the user's own
 * subscripts. A thread's elements lie constant distances apart, which saves most of their address
 * arithmetic. */
static void write_strip(Printer *printer, const Tile *tile, int first, int width) {
    Writer *writer = &printer->writer;
    const char *u = printer->element_index, *lane = choose_name(printer->target, "lane");
    int team_size = printer->nest->launch.team_size, fetch_axis = tile->fetch_axis;
    int threads_across =
        MIN(team_size, width % WARP_SIZE ? 1 << g_bit_storage((gulong)width - 1) : width & -width);
    int passes_across = (width + threads_across - 1) / threads_across,
        threads_down = team_size / threads_across;
    int line_count = tile->element_count / tile->axes[fetch_axis].extent,
        passes_down = (line_count + threads_down - 1) / threads_down;
    const char *position = threads_down > 1 ? text("%s %% %d", lane, threads_across) : lane;
    position = append_term(position, passes_across > 1,
                           format_product(text("%s %% %d", u, passes_across), threads_across));
    const char *line = append_term("", threads_down > 1, text("%s / %d", lane, threads_across));
    line = append_term(
        line, passes_down > 1 || !*line,
        format_product(passes_across > 1 ? text("%s / %d", u, passes_across) : u, threads_down));
    write_unroll_pragma(writer, 0);
    write_line(writer, "for (unsigned %s = 0; %s < %d; %s++) {", u, u, passes_across * passes_down,
               u);
    if (width % threads_across)
        write_line(writer, "if (%s >= %d) continue;", position, width);
    if (line_count % threads_down)
        write_line(writer, "if (%s >= %d) continue;", line, line_count);
    declare_axis_indices(printer, tile, &tile->axes[fetch_axis],
                         append_term(position, first, text("%d", first)));
    for (int i = tile->axis_count, lines_below = 1; i-- > 0;) {
        if (i == fetch_axis)
            continue;
        const char *digit = tile->axis_count > 2 ? text("(%s)", line) : line;
        digit = lines_below > 1 ? text("%s / %d", digit, lines_below) : digit;
        lines_below *= tile->axes[i].extent;
        declare_axis_indices(
            printer, tile, &tile->axes[i],
            lines_below < line_count ? text("%s %% %d", digit, tile->axes[i].extent) : digit);
    }
    EACH (const Node, formula, tile->formulas)
        write_statement(printer, formula);
    write_line(writer, "%s = %s;", print_tile_element(printer, tile),
               print_expression(printer, tile->load));
    write_line(writer, "}");
}

bool write_tile_fetch(Printer *printer, const Loop *sliced) {
    const char *lane = choose_name(printer->target, "lane");
    bool has_tiles = false;
    EACH (const Tile, tile, printer->nest->launch.tiles) {
        if (tile->sliced != sliced)
            continue;
        if (!has_tiles) {
            write_pragma(&printer->writer, "for");
            write_line(&printer->writer, "for (unsigned %s = 0; %s < %d; %s++) {", lane, lane,
                       printer->nest->launch.team_size, lane);
        }
        int extent = tile->axes[tile->fetch_axis].extent, rest = extent % WARP_SIZE;
        if (extent > rest)
            write_strip(printer, tile, 0, extent - rest);
        if (rest)
            write_strip(printer, tile, extent - rest, rest);
        has_tiles = true;
    }
    if (has_tiles)
        write_line(&printer->writer, "}");
    return has_tiles;
}
