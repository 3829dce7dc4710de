#include "source/dataflow/call_frames.h"
#include "source/dependence/effects.h"
#include "source/frontend/preprocessor.h"
#include "source/frontend/section_parser.h"

/* Returns `expression` as it initializes `variable`. */
static const HostValue *convert_initializer(const Node *expression, const Symbol *variable) {
    const HostValue *value = convert_to_value(expression);
    Type from = expression->type, to = variable->type;
    if (to.category != TYPE_INTEGER)
        return to.category == TYPE_POINTER && strstr(to.spelling, "void") ? NULL : value;
    return from.category != TYPE_INTEGER ? NULL
           : from.size == to.size && from.is_unsigned == to.is_unsigned
               ? value
               : intern_value((HostValue){VALUE_CAST, value, .name = to.spelling});
}

static const HostValue *translate_variable(const Frame *frame, const Symbol *variable) {
    const Effects *effects = get_effects(frame->function);
    const Node *definition = g_hash_table_lookup(effects->definitions, variable);
    bool is_reference = variable->flags & SYMBOL_IS_REFERENCE;
    if (definition && (frame->caller || variable->span.begin >= frame->scope_begin))
        return translate_value(frame, convert_initializer(definition, variable));
    if (!frame->caller)
        return NULL;
    if (variable->kind == SYMBOL_FIELD) {
        const Node *method = get_child(frame->call, 0),
                   *object = method->kind == NODE_MEMBER ? get_child(method, 0) : method;
        return !object || object->kind == NODE_THIS
                   ? translate_value(frame->caller, create_variable_value(variable))
                   : translate_value(frame->caller,
                                     create_member_value(convert_to_value(object), variable->name,
                                                         object->type.category != TYPE_OTHER));
    }
    const Node *argument = find_call_argument(frame->call, frame->function, variable);
    bool is_copied_object = !is_reference && variable->type.category == TYPE_OTHER;
    return argument && (is_reference || !may_modify_variable(effects, variable)) &&
                   !(is_copied_object && argument->flags & NODE_MAY_DESTRUCT)
               ? translate_value(frame->caller, convert_initializer(argument, variable))
               : NULL;
}

const HostValue *translate_value(const Frame *frame, const HostValue *value) {
    if (!value || value->kind < VALUE_VARIABLE)
        return value;
    if (value->kind == VALUE_VARIABLE) {
        const HostValue *translated = translate_variable(frame, value->variable);
        return translated ? translated : value;
    }
    /* A callee's name of a type may mean nothing in its caller. */
    if (frame->caller && value->kind == VALUE_CAST && g_str_has_suffix(value->name, "*"))
        return NULL;
    HostValue copy = *value;
    copy.left = translate_value(frame, value->left);
    copy.right = translate_value(frame, value->right);
    return intern_value(copy);
}

Section translate_section(const Frame *frame, Section section) {
    return (Section){translate_value(frame, section.pointer), translate_value(frame, section.lower),
                     translate_value(frame, section.length)};
}

bool is_visible_in_root(const Frame *root, const Node *source, const HostValue *value) {
    const Node *function = root->function;
    if (!value)
        return true;
    if (value->kind == VALUE_VARIABLE)
        return resolve_name(function, root->scope_begin - 1, value->variable->name) ==
                   value->variable &&
               !find_macro(function->file->unit, value->variable->name, function->file,
                           root->scope_begin);
    if (value->kind == VALUE_CONSTANT) {
        if (!is_constant_macro(function, root->scope_begin, value->name))
            return false;
        const MacroDefinition *here = find_macro(function->file->unit, value->name, function->file,
                                                 root->scope_begin),
                              *there = find_macro(source->file->unit, value->name, source->file,
                                                  source->span.end);
        return !there || (here->offset == there->offset && !here->file == !there->file &&
                          (!here->file || here->file->path == there->file->path));
    }
    return is_visible_in_root(root, source, value->left) &&
           is_visible_in_root(root, source, value->right);
}

bool is_section_visible(const Node *function, guint offset, Section section) {
    Frame frame = {function, .scope_begin = offset + 1};
    return is_visible_in_root(&frame, function, section.pointer) &&
           is_visible_in_root(&frame, function, section.lower) &&
           is_visible_in_root(&frame, function, section.length);
}

GPtrArray *resolve_in_frame(PointsTo *points_to, const Frame *frame, const Origin *origin) {
    GPtrArray *resolved = g_ptr_array_new();
    const Symbol *parameter = origin->kind == ORIGIN_PARAMETER ? origin->site : NULL;
    const Node *argument = parameter && frame->caller
                               ? find_call_argument(frame->call, frame->function, parameter)
                               : NULL;
    if (!argument) {
        resolve_origin(&(OriginQuery){points_to, NULL, resolved}, origin);
        return resolved;
    }
    g_autoptr(GPtrArray) passed = g_ptr_array_new();
    (parameter->flags & SYMBOL_IS_REFERENCE ? find_storage : find_pointees)(
        &(OriginQuery){points_to, frame->caller->function, passed}, argument);
    EACH (const Origin, outer, passed)
        g_ptr_array_extend_and_steal(resolved, resolve_in_frame(points_to, frame->caller, outer));
    return resolved;
}
