/* A team takes a few iterations, and runs the phases of their bodies. */
#include "source/codegen/launch.h"
#include "source/codegen/map_order.h"
#include "source/codegen/shared_phases.h"

static void declare_buffers(Printer *printer) {
    const Launch *launch = &printer->nest->launch;
    if (launch->buffers)
        EACH (const Buffer, buffer, launch->buffers)
            write_line(&printer->writer, "%s;",
                       print_declarator(
                           printer, buffer->variable,
                           print_buffer_subscripts(launch, text("%d", launch->rows.iteration_count),
                                                   text("%d", buffer->length))));
}

/* Opens a loop whose iterations are teams. Returns its directive. */
static const char *open_team_loop(Printer *printer, const char *index, const char *count) {
    const char *directive = write_outer_directive(
        printer, LEAF_TEAMS | LEAF_DISTRIBUTE,
        text(" num_teams(%s) thread_limit(%d)", count, printer->nest->launch.team_size));
    write_line(&printer->writer, "for (unsigned %s = 0; %s < %s; %s++) {", index, index, count,
               index);
    write_map_order(printer);
    return directive;
}

/* Opens the data region of the totals, and writes the kernel that computes them. */
static void write_chunk_kernel(Printer *printer, const GPtrArray *digits, const char *team_count) {
    const Launch *launch = &printer->nest->launch;
    const Target *target = printer->target;
    Writer *writer = &printer->writer;
    const char *chunk_count = choose_name(target, "chunk_count"),
               *team_chunk = choose_name(target, "team_chunk");
    g_autoptr(GPtrArray) arrays = g_ptr_array_new();
    const Node *shared = launch->split_loop;
    write_line(writer, "const int %s = %d / %s;", chunk_count,
               launch->total_count / launch->rows.iteration_count, team_count);
    EACH (const Node, partial, shared->children) {
        if (!partial_index)
            continue;
        Symbol totals = {.name = name_totals(printer, partial),
                         .type_source = partial->symbol->type_source};
        write_line(writer, "%s;",
                   print_declarator(printer, &totals, text("[%d]", launch->total_count)));
        add(arrays, totals.name);
    }
    open_data_region(printer, text(" map(alloc: %s)", join(arrays, ", ")));
    open_team_loop(printer, team_chunk, text("%s * %s", team_count, chunk_count));
    write_line(writer, "const unsigned %s = %s / %s;", choose_name(target, "team"), team_chunk,
               chunk_count);
    write_line(writer, "const int %s = %s %% %s;", choose_name(target, "chunk"), team_chunk,
               chunk_count);
    write_shared_loop(printer, shared, digits, SHARE_CHUNK);
    write_chunk_totals(printer, shared, digits);
    write_line(writer, "}");
}

const char *write_shared_loop_kernel(Printer *printer) {
    const Launch *launch = &printer->nest->launch;
    Writer *writer = &printer->writer;
    g_autoptr(GPtrArray) digits = declare_team_digits(printer);
    const char *team = choose_name(printer->target, "team"),
               *team_count = choose_name(printer->target, text("%s_count", team));
    write_line(writer, "const unsigned %s = %s;", team_count, print_digit_product(digits));
    if (launch->total_count)
        write_chunk_kernel(printer, digits, team_count);
    const char *directive = open_team_loop(printer, team, team_count);
    declare_buffers(printer);
    EACH (const Node, phase, get_launch_body(printer->nest)->children) {
        if (phase->kind == NODE_ELEMENT_LOOP)
            write_row_loop(printer, phase, digits);
        else if (phase->kind == NODE_SHARED_LOOP)
            write_shared_loop(printer, phase, digits,
                              launch->total_count ? SHARE_TOTALS : SHARE_ITERATIONS);
        else if (phase->kind == NODE_SLICED_LOOP)
            write_sliced_loop(printer, phase, digits);
        else if (!phase->is_formula)
            write_line(writer, "%s;",
                       print_declarator(printer, get_child(phase, 0)->symbol,
                                        text("[%d]", launch->rows.iteration_count)));
    }
    write_line(writer, "}");
    if (launch->total_count)
        write_line(writer, "}");
    return text("%s; parallel for", directive);
}
