#include "source/codegen/launch.h"
#include "source/codegen/directive_printer.h"
#include "source/codegen/loop_bounds.h"
#include "source/codegen/map_order.h"

static void add_axis_digit(Printer *printer, GPtrArray *digits, const ThreadAxis *axis) {
    int reach = axis->iteration_count * axis->thread_count;
    const char *count = name_loop_variable(printer, axis->loop, "count"),
               *tiles = name_loop_variable(printer, axis->loop, "tiles");
    if (reach > 1)
        write_line(&printer->writer, "const unsigned %s = (%s + %d) / %d;", tiles, count, reach - 1,
                   reach);
    add(digits, NEW(TeamDigit, axis->loop, reach > 1 ? tiles : count));
}

GPtrArray *declare_team_digits(Printer *printer) {
    const Launch *launch = &printer->nest->launch;
    GPtrArray *digits = g_ptr_array_new_with_free_func(g_free);
    EACH (const Loop, loop, launch->loops)
        declare_trip_count(printer, loop);
    if (launch->columns.loop)
        add_axis_digit(printer, digits, &launch->columns);
    if (launch->rows.loop)
        add_axis_digit(printer, digits, &launch->rows);
    for (guint level = launch->loops->len; level-- > 0;) {
        const Loop *loop = launch->loops->pdata[level];
        if (loop != launch->rows.loop && loop != launch->columns.loop)
            add(digits, NEW(TeamDigit, loop, name_loop_variable(printer, loop, "count")));
    }
    return digits;
}

const char *print_digit_product(const GPtrArray *digits) {
    g_autoptr(GPtrArray) counts = g_ptr_array_new();
    EACH (const TeamDigit, digit, digits)
        add(counts, digit->count);
    return join(counts, " * ");
}

const char *print_digit(const GPtrArray *digits, guint position, const char *number) {
    EACH (const TeamDigit, digit, digits)
        if (digit_index < position || (digit_index == position && position + 1 < digits->len))
            number = text("%s %s %s", number, digit_index < position ? "/" : "%", digit->count);
    return number;
}

void declare_outer_index(Printer *printer, const Loop *loop, const char *iteration) {
    if (mentions_symbol(printer->nest->launch.edge_body, loop->index))
        declare_index(printer, loop, print_index_value(printer, loop, iteration), "");
}

const char *write_outer_directive(Printer *printer, int leaves, const char *clauses) {
    const Directive *outer = get_outer_directive(printer->nest);
    const char *words = text("%s%s%s", spell_leaves(leaves | (outer->leaves & LEAF_TARGET)),
                             clauses, print_clauses(outer));
    const char *lone = NULL;
    EACH (const Directive, directive, printer->nest->statement->directives)
        lone = directive->leaves == LEAF_TARGET ? print_directive(directive) : lone;
    if (lone)
        write_pragma(&printer->writer, lone);
    write_pragma(&printer->writer, words);
    return lone ? text("%s; %s", lone, words) : words;
}

void write_team_directive(Printer *printer, int leaves) {
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    EACH_NODE (node, get_launch_body(printer->nest))
        if (!node->is_expanded && has_item(printer->target->private_variables, node->symbol))
            add_unique(variables, node->symbol);
    EACH (const Loop, loop, printer->nest->launch.loops)
        g_ptr_array_remove(variables, (void *)loop->index);
    write_pragma(&printer->writer,
                 text("%s%s%s", spell_leaves(leaves), variables->len ? " " : "",
                      variables->len
                          ? create_list_clause(CLAUSE_PRIVATE, "private(", variables)->text
                          : ""));
}

bool open_data_region(Printer *printer, const char *further_maps) {
    const char *maps = text("%s%s", print_ordered_maps(printer), further_maps);
    if (!*maps)
        return false;
    write_pragma(&printer->writer, text("target data%s", maps));
    write_line(&printer->writer, "{");
    return true;
}

const char *write_kernels(Printer *printer) {
    const GPtrArray *kernels = printer->nest->kernels;
    const char *own_directives = NULL;
    bool has_blocks = kernels->len > 1,
         has_data_region = has_blocks && open_data_region(printer, "");
    EACH (const LoopNest, kernel, kernels) {
        Printer own = create_printer(kernel);
        own.writer = printer->writer, own.unprintable = printer->unprintable;
        if (has_blocks)
            write_line(&own.writer, "{");
        const char *directives = (kernel->launch.part_count ? write_shared_loop_kernel
                                  : kernel->launch.tiles    ? write_tiled_kernel
                                                            : write_thread_kernel)(&own);
        if (has_blocks)
            write_line(&own.writer, "}");
        printer->writer = own.writer, printer->unprintable = own.unprintable;
        own_directives = kernel->target == printer->target ? directives : own_directives;
    }
    if (has_data_region)
        write_line(&printer->writer, "}");
    return own_directives;
}
