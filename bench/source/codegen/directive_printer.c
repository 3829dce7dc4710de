#include "source/codegen/directive_printer.h"
#include "source/codegen/edit.h"

/* A portable macro is printed in the position of its clauses. */
static bool is_carried_by_macro(const Directive *directive, const Clause *clause) {
    return clause->macro && clause->macro->is_portable &&
           has_item(directive->macros, clause->macro);
}

const char *print_clauses(const Directive *directive) {
    GString *line = g_string_new("");
    EACH (const Clause, clause, directive->clauses)
        if (!is_carried_by_macro(directive, clause))
            g_string_append_printf(line, " %s", clause->text);
    EACH (const ClauseMacro, macro, directive->macros)
        if (macro->is_portable)
            g_string_append_printf(line, " %s", macro->text);
    return keep(g_string_free(line, false));
}

const char *print_directive(const Directive *directive) {
    return directive->text
               ? directive->text
               : text("%s%s", spell_leaves(directive->leaves), print_clauses(directive));
}

/* Deletes a clause together with the white space and the comma before it. */
static void delete_clause(GPtrArray *edits, const SourceFile *file, Span span) {
    guint previous = file_find_token(file, span.begin) - 1;
    previous -= token_is(file->tokens, previous, ",");
    edit_add(edits, (Span){get_token(file->tokens, previous)->span.end, span.end}, "");
}

static const char *edit_directive_text(const Directive *directive) {
    const Directive *origin = directive->origin;
    const SourceFile *file = origin->file;
    g_autoptr(GPtrArray) edits = g_ptr_array_new();
    Directive *added = create_directive(0, NULL);
    edit_add(edits, origin->leaf_span, spell_leaves(directive->leaves));
    EACH (const Clause, clause, origin->clauses)
        if (!clause->macro && !has_item(directive->clauses, clause))
            delete_clause(edits, file, clause->span);
    EACH (const ClauseMacro, macro, origin->macros)
        if (!macro->is_portable || !has_item(directive->macros, macro))
            delete_clause(edits, file, macro->span);
    EACH (const Clause, clause, directive->clauses)
        if (clause->macro ? !is_carried_by_macro(directive, clause)
                          : !has_item(origin->clauses, clause))
            add(added->clauses, clause);
    EACH (const ClauseMacro, macro, directive->macros)
        if (!has_item(origin->macros, macro))
            add(added->macros, macro);
    return text("%s%s", edit_apply(file, origin->span, edits), print_clauses(added));
}

/* Returns the text that puts `line`, a preprocessor line, in the position of `span`. */
static const char *isolate_line(const SourceFile *file, Span span, const char *line) {
    const char *indent = file_get_indent(file, span.begin);
    return text("%s%s%s", file_starts_line(file, span.begin) ? "" : text("\n%s", indent), line,
                span.begin < span.end && file_ends_line(file, span.end) ? ""
                                                                        : text("\n%s", indent));
}

void add_directive_edits(GPtrArray *edits, const Target *target, const Node *source,
                         const GPtrArray *directives) {
    const SourceFile *file = source->file;
    EACH (const Directive, old, source->directives) {
        const Directive *replacement = NULL;
        EACH (const Directive, directive, directives)
            replacement = directive->origin == old ? directive : replacement;
        if (replacement == old)
            continue;
        const char *line = !replacement ? NULL
                           : old->macro_name
                               ? isolate_line(file, old->span,
                                              text("#pragma omp %s", print_directive(replacement)))
                               : edit_directive_text(replacement);
        /* Without OFFLOAD, a kernel's default sizes still need its depth. */
        if (line && old == get_first_directive(target) && old->macro_name &&
            file->unit->codebase->is_kernel)
            line = text("OWN_DIRECTIVE(%d)\n%s", target->collapsed, line);
        if (!line)
            edit_delete(edits, file, old->span);
        else if (!equal(line, file_get_text(file, old->span)))
            edit_add(edits, old->span, line);
    }
    EACH (const Directive, directive, directives) {
        Span position = {source->span.begin, source->span.begin};
        if (!directive->origin)
            edit_add(
                edits, position,
                isolate_line(file, position, text("#pragma omp %s", print_directive(directive))));
    }
}
