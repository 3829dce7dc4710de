#include "source/codegen/map_order.h"
#include "source/dependence/effects.h"

static void collect_mappable_names(const Target *target, const Effects *effects, const Node *node,
                                   GPtrArray *variables, GPtrArray *names) {
    const Symbol *variable = get_variable(node);
    if (variable && variable->kind == SYMBOL_VARIABLE && !is_arithmetic(node) &&
        !is_local(effects, variable) && !has_item(target->private_variables, variable) &&
        !has_item(variables, variable))
        add(variables, variable), add(names, node);
    /* The other children of a declaration or a cast belong to its type. */
    EACH (const Node, child, node->children)
        if (node->kind == NODE_VARIABLE ? child == get_initializer(node)
            : node->kind == NODE_CAST   ? child == get_last_child(node)
                                        : node->kind != NODE_SIZEOF)
            collect_mappable_names(target, effects, child, variables, names);
}

/* Returns the first use of each pointer and aggregate from outside the source's nests. */
static GPtrArray *list_first_uses(const Target *target) {
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < (target->members ? target->members->len : 1); i++) {
        const Node *nest =
            (target->members ? (const Target *)target->members->pdata[i] : target)->nest->origin;
        collect_mappable_names(target, get_effects(nest), nest, variables, names);
    }
    return names;
}

void write_map_order(Printer *printer) {
    const Target *target = printer->target;
    g_autoptr(GPtrArray) names = list_first_uses(target);
    g_autoptr(GPtrArray) uses = g_ptr_array_new();
    guint mapped_count = 0, pointer_count = 0;
    EACH (const Node, name, names) {
        bool is_pointer = name->type.category == TYPE_POINTER;
        mapped_count +=
            !is_pointer || find_listing_clause_in(target->chain, CLAUSE_MAP, name->symbol);
        pointer_count += is_pointer || name->symbol->flags & SYMBOL_IS_REFERENCE;
        bool is_plain = name->is_exact && !(name->flags & NODE_BEGINS_IN_MACRO);
        add(uses,
            text("(void)%s", is_plain ? print_expression(printer, name) : name->symbol->name));
    }
    if (names->len > 1 && mapped_count && pointer_count)
        write_line(&printer->writer, "%s; /* keeps the order of the maps */", join(uses, ", "));
}

static const char *print_map(const Clause *clause, const ListItem *item) {
    return text(" map(%s: %s)",
                clause->copies_to_device ? (clause->copies_to_host ? "tofrom" : "to")
                                         : (clause->copies_to_host ? "from" : "alloc"),
                item->text);
}

const char *print_ordered_maps(Printer *printer) {
    g_autoptr(GPtrArray) names = list_first_uses(printer->target);
    g_autoptr(GPtrArray) printed = g_ptr_array_new();
    const char *maps = "";
    add(names, NULL); /* for the items that the nest does not use */
    EACH (const Node, name, names)
        EACH (const Clause, clause, get_outer_directive(printer->nest)->clauses)
            EACH (const ListItem, item, clause->items)
                if (clause->kind == CLAUSE_MAP && !has_item(printed, item) &&
                    (!name || name->symbol == item->symbol))
                    maps = text("%s%s", maps, print_map(clause, item)), add(printed, item);
    return maps;
}
