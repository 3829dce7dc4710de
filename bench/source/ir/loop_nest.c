#include "source/ir/loop_nest.h"

LoopNest create_loop_nest(const Target *target) {
    return (LoopNest){target,
                      target->statement,
                      target->base,
                      .names = g_ptr_array_new(),
                      g_ptr_array_new(),
                      target->reordered_types};
}

void set_nest_target(LoopNest *nest, const Target *target) {
    nest->target = target, nest->statement = target->statement;
}

const Node *get_nest_loop(const LoopNest *nest, int level) {
    const Node *node = nest->statement;
    for (;; node = get_last_child(node))
        if (node->kind != NODE_BLOCK && !level--)
            return node;
}

const Node *get_launch_body(const LoopNest *nest) {
    return get_last_child(get_nest_loop(nest, (int)nest->launch.loops->len - 1));
}

void set_launch_body(LoopNest *nest, const Node *body) {
    nest->statement = replace_node(nest->statement, get_launch_body(nest), body);
}

int get_block_size(const Launch *launch) {
    return launch->rows.iteration_count * launch->columns.iteration_count;
}

bool can_clip_columns(const LoopNest *nest) {
    const Launch *launch = &nest->launch;
    return nest->target->triangle.bound && launch->rows.iteration_count > 1 &&
           launch->columns.iteration_count > 1 &&
           launch->columns.loop == get_target_loop(nest->target, 1);
}

const Directive *get_outer_directive(const LoopNest *nest) {
    const GPtrArray *directives = get_nest_loop(nest, 0)->directives;
    return directives->pdata[directives->len - 1];
}

void note_change(LoopNest *nest, const char *description) {
    add_unique(nest->changes = copy_array(nest->changes), description);
}

static bool is_name_used(const Target *target, const char *name) {
    const SourceFile *file = target->file;
    for (guint i = file_find_token(file, target->span.begin);
         i < file_find_token(file, target->span.end); i++)
        if (get_token(file->tokens, i)->text == name)
            return true;
    /* A macro's body can use a name that the region's own text does not show. */
    GHashTableIter iterator;
    GPtrArray *definitions;
    for (g_hash_table_iter_init(&iterator, file->unit->macros);
         g_hash_table_iter_next(&iterator, NULL, (void **)&definitions);)
        EACH (const MacroDefinition, macro, definitions)
            for (guint i = 0;
                 macro->body && !(macro->file && macro->file->is_harness) && i < macro->body->len;
                 i++)
                if (get_token(macro->body, i)->text == name && !has_item(macro->parameters, name))
                    return true;
    return g_hash_table_contains(file->unit->macros, name);
}

static const char *find_unused_name(const Target *target, const char *base,
                                    const GPtrArray *reserved) {
    const char *name = base = text("%s", replace(base, "__", "_")); /* which C++ reserves */
    for (int number = 2; has_item(reserved, name) || is_name_used(target, name); number++)
        name = text("%s%d", base, number);
    return name;
}

const char *choose_name(const Target *target, const char *base) {
    static GHashTable *cache;
    cache = cache ? cache : g_hash_table_new(NULL, NULL);
    const char *key = text("%p %s", (const void *)target, base);
    if (!g_hash_table_contains(cache, key))
        g_hash_table_insert(cache, (void *)key, (void *)find_unused_name(target, base, NULL));
    return g_hash_table_lookup(cache, key);
}

const char *reserve_name(LoopNest *nest, const char *base) {
    const char *name = find_unused_name(nest->target, base, nest->names);
    add(nest->names = copy_array(nest->names), name);
    return name;
}

const char *get_base_name(const Node *lvalue) {
    while (lvalue->kind == NODE_SUBSCRIPT)
        lvalue = get_child(lvalue, 0);
    return get_variable(lvalue) ? lvalue->symbol->name : "value";
}

const Symbol *create_temporary(LoopNest *nest, const Node *source, const char *suffix) {
    return NEW(Symbol, SYMBOL_VARIABLE,
               .name = reserve_name(nest, text("%s_%s", get_base_name(source), suffix)),
               .type = source->type, .type_source = source);
}

Node *create_buffer(LoopNest *nest, const Node *source, const char *suffix) {
    Node *element = CREATE_NODE(NODE_BUFFER_ELEMENT, NULL);
    nest->launch.buffers = copy_array(nest->launch.buffers);
    element->value = nest->launch.buffers->len, element->type = source->type;
    add(nest->launch.buffers, NEW(Buffer, create_temporary(nest, source, suffix)));
    return element;
}
