#include "source/codegen/printer.h"
#include "source/codegen/directive_printer.h"
#include "source/codegen/edit.h"
#include "source/frontend/preprocessor.h"
#include "source/frontend/type_names.h"
#include "source/frontend/variance.h"

Printer create_printer(const LoopNest *nest) {
    return (Printer){nest, nest->target, create_writer(nest->target, 1),
                     choose_name(nest->target, "u")};
}

static void mark_unprintable(Printer *printer, const Node *source) {
    printer->unprintable = printer->unprintable ? printer->unprintable : source;
}

/* `sources` receives the source node of each edit of an expression. */
static void collect_edits(Printer *printer, const Node *node, const Node *source, GPtrArray *edits,
                          GHashTable *sources) {
    if (node == source)
        return;
    if (node->origin != source || node->children->len != source->children->len) {
        if (!source->is_exact || source->file != printer->target->file)
            mark_unprintable(printer, source);
        edit_add(edits, source->span,
                 text(source->is_parenthesized ? "(%s)" : "%s", print_expression(printer, node)));
        g_hash_table_insert(sources, (void *)source, edits->pdata[edits->len - 1]);
        return;
    }
    bool has_new_header = node->loop != source->loop;
    add_directive_edits(edits, printer->target, source, node->directives);
    if (has_new_header)
        edit_add(edits, source->loop->header, print_loop_header(printer, node));
    EACH (const Node, child, node->children)
        if (!has_new_header || child == get_last_child(node))
            collect_edits(printer, child, get_child(source, child_index), edits, sources);
}

/* A macro can use its argument several times, and one edit then changes every use. */
static void verify_edits(Printer *printer, const Node *root, GHashTable *sources) {
    GHashTableIter iterator;
    const Node *source;
    const Edit *edit;
    for (g_hash_table_iter_init(&iterator, sources);
         g_hash_table_iter_next(&iterator, (void **)&source, (void **)&edit);) {
        if (!source->file || !file_find_enclosing_expansion(source->file, source->span.begin).end)
            continue;
        EACH_NODE (node, root) {
            const Edit *other = g_hash_table_lookup(sources, node);
            if (node->kind == source->kind && node->span.begin == source->span.begin &&
                node->span.end == source->span.end &&
                (!other || !equal(other->replacement, edit->replacement)))
                mark_unprintable(printer, source);
        }
    }
}

GPtrArray *list_edits(Printer *printer, const Node *node) {
    GPtrArray *edits = g_ptr_array_new();
    g_autoptr(GHashTable) sources = g_hash_table_new(NULL, NULL);
    collect_edits(printer, node, node->origin, edits, sources);
    verify_edits(printer, node->origin, sources);
    return edits;
}

static const char *print_span(Printer *printer, const Node *node, Span span) {
    g_autoptr(GPtrArray) edits = list_edits(printer, node);
    if (!node->is_exact || node->file != printer->target->file) {
        mark_unprintable(printer, node);
        return "";
    }
    return edit_copy(node->file, span, edits);
}

const char *name_loop_variable(const Printer *printer, const Loop *loop, const char *suffix) {
    return choose_name(printer->target, text("%s_%s", loop->index->name, suffix));
}

const char *print_axis_origin(Printer *printer, const Tile *tile, const TileAxis *axis) {
    const char *first = tile->sliced == axis->inner
                            ? name_loop_variable(printer, axis->inner, "slice")
                            : print_operand(printer, axis->inner->start);
    if (!axis->is_opposed)
        return first;
    return equal(first, "0") ? text("%d", axis->trip_count - 1)
                             : text("(%s + %d)", first, axis->trip_count - 1);
}

const char *print_tile_element(Printer *printer, const Tile *tile) {
    const char *element = tile->name;
    for (const TileAxis *axis = tile->axes; axis < tile->axes + tile->axis_count; axis++) {
        g_autoptr(GPtrArray) terms = g_ptr_array_new();
        if (axis->mapped)
            add(terms, text("%s - %s", axis->mapped->index->name,
                            name_loop_variable(printer, axis->mapped, "team")));
        if (axis->inner) {
            const char *index = axis->inner->index->name,
                       *origin = print_axis_origin(printer, tile, axis);
            const char *term = axis->is_opposed     ? text("%s - %s", origin, index)
                               : equal(origin, "0") ? index
                                                    : text("%s - %s", index, origin);
            add(terms, axis->mapped && term != index ? text("(%s)", term) : term);
        }
        element = text("%s[%s]", element, join(terms, " + "));
    }
    return element;
}

const char *print_buffer_subscripts(const Launch *launch, const char *row, const char *position) {
    return launch->is_along_inner ? text("[%s][%s]", row, position)
                                  : text("[%s][%s]", position, row);
}

static const char *print_buffer_element(Printer *printer, const Node *element) {
    const Launch *launch = &printer->nest->launch;
    const Buffer *buffer = launch->buffers->pdata[element->value];
    const char *position = element->children->len ? get_child(element, 0)->symbol->name
                                                  : choose_name(printer->target, "slot");
    return text("%s%s", buffer->variable->name,
                printer->packed_subscripts
                    ? printer->packed_subscripts
                    : print_buffer_subscripts(launch, printer->element_index, position));
}

const char *print_expression(Printer *printer, const Node *expression) {
    if (expression->kind == NODE_BUFFER_ELEMENT)
        return print_buffer_element(printer, expression);
    if (expression->kind == NODE_CONSTANT)
        return expression->name;
    if (expression->origin)
        return print_span(printer, expression, expression->span);
    if (expression->kind == NODE_TILE_ELEMENT)
        return print_tile_element(printer, printer->nest->launch.tiles->pdata[expression->value]);
    if (expression->kind == NODE_NAME)
        return expression->is_expanded
                   ? text("%s[%s]", expression->symbol->name, printer->element_index)
                   : expression->symbol->name;
    if (expression->kind == NODE_LITERAL)
        return text("%" G_GINT64_FORMAT, expression->value);
    if (expression->kind != NODE_BINARY) {
        mark_unprintable(printer, printer->target->nest);
        return "";
    }
    const char *operands[2] = {"", ""};
    EACH (const Node, operand, expression->children)
        operands[operand_index] = (operand->origin && !is_plain_assignment(expression)
                                       ? print_operand
                                       : print_expression)(printer, operand);
    return text("%s %s %s", operands[0], get_operator_spelling(expression->operation), operands[1]);
}

const char *print_operand(Printer *printer, const Node *expression) {
    const char *code = print_expression(printer, expression);
    bool is_primary = expression->is_parenthesized || !expression->children->len ||
                      expression->kind == NODE_CALL || expression->kind == NODE_MEMBER ||
                      expression->kind == NODE_SUBSCRIPT;
    bool is_macro = expression->flags & (NODE_BEGINS_IN_MACRO | NODE_ENDS_IN_MACRO);
    if (expression->kind == NODE_CONSTANT) {
        const Target *target = printer->target;
        const MacroDefinition *macro =
            find_macro(target->file->unit, code, target->file, target->span.begin);
        is_macro = !macro || !is_literal_macro(macro) || is_variant_macro(target, code);
    }
    return is_primary && !is_macro ? code : text("(%s)", code);
}

const char *print_variable(Printer *printer, const Symbol *variable) {
    EACH_NODE (node, printer->target->nest)
        if (get_variable(node) == variable && node->is_exact &&
            !(node->flags & NODE_BEGINS_IN_MACRO) && !node->is_parenthesized)
            return print_expression(printer, node);
    return variable->name;
}

const char *print_declarator(const Printer *printer, const Symbol *variable, const char *extents) {
    return format_declarator(
        spell_variable_type(printer->target, variable),
        text("%s%s%s", variable->name, extents, spell_array_extents(variable)));
}

const char *print_loop_header(Printer *printer, const Node *statement) {
    const Node *source = statement->loop->statement;
    Node *header = derive_node(source);
    for (guint i = 0; i < 3; i++)
        header->children->pdata[i] = statement->children->pdata[i];
    g_autoptr(GPtrArray) edits = list_edits(printer, header);
    return edit_copy(source->file, source->loop->header, edits);
}

static bool declares_mapped_name(const Printer *printer, const Node *block) {
    EACH_NODE (node, block)
        EACH (const Loop, loop, printer->target->loops)
            if (node->kind == NODE_VARIABLE && node->symbol != loop->index &&
                node->symbol->name == loop->index->name)
                return true;
    return false;
}

static void write_source_span(Printer *printer, const Node *statement, Span span) {
    const char *code = print_span(printer, statement, span);
    if (statement->file == printer->target->file)
        write_source(&printer->writer, code, statement->span.begin);
}

void write_body(Printer *printer, const Node *body) {
    const char *source = printer->target->file->text;
    if (body->kind == NODE_BLOCK && !body->origin)
        EACH (const Node, statement, body->children)
            write_statement(printer, statement);
    else if (body->kind == NODE_BLOCK && body->is_exact && !body->origin->directives->len &&
             source[body->span.begin] == '{' && source[body->span.end - 1] == '}' &&
             !declares_mapped_name(printer, body))
        write_source_span(printer, body, (Span){body->span.begin + 1, body->span.end - 1});
    else
        write_statement(printer, body);
}

void write_statement(Printer *printer, const Node *statement) {
    Writer *writer = &printer->writer;
    const Node *first = get_child(statement, 0);
    if (statement->loop && !get_last_child(statement)->origin) {
        write_line(writer, "%s {", print_loop_header(printer, statement));
        write_body(printer, get_last_child(statement));
        write_line(writer, "}");
    } else if (statement->kind == NODE_BLOCK && !statement->origin) {
        write_line(writer, "{");
        write_body(printer, statement);
        write_line(writer, "}");
    } else if (statement->origin) {
        Span span = statement->span;
        EACH (const Directive, directive, statement->origin->directives)
            span.begin = MIN(span.begin, directive->span.begin);
        write_source_span(printer, statement, span);
    } else if (statement->kind == NODE_DECLARATION) {
        const Node *value = get_initializer(first);
        write_line(writer, "%s%s%s;", print_declarator(printer, first->symbol, ""),
                   value ? " = " : "", value ? print_expression(printer, value) : "");
    } else {
        write_line(writer, "%s;", print_expression(printer, first));
    }
}
