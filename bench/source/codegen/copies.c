#include "source/codegen/copies.h"
#include "base/files.h"
#include "source/transform/directive_merging.h"

/* A compiler numbers every line of copy C as C * COPY_LINES more than the target's first. */
enum { COPY_LINES = 1000000 };

static int get_first_line(const Target *target) {
    return get_directive_line(get_first_directive(target));
}

guint find_copy_in_message(const Target *target, const char *message) {
    const char *prefix = text("%s:", name_of(target->file->name)),
               *position = strstr(message, prefix);
    guint line = position ? (guint)strtoul(position + strlen(prefix), NULL, 10) : 0;
    int first_line = (int)(line % COPY_LINES); /* no #line can stand inside a directive */
    return first_line >= get_first_line(target) && first_line <= get_node_line(target->nest)
               ? line / COPY_LINES
               : 0;
}

/* A replay needs each launch to end before the next starts. */
static const char *print_synchronous_code(const Rewrite *rewrite) {
    LoopNest nest = rewrite->nest;
    EACH_NODE (node, rewrite->nest.statement)
        EACH (const Directive, directive, node->directives) {
            const Clause *nowait =
                directive->leaves & LEAF_TARGET ? find_clause(directive, CLAUSE_NOWAIT) : NULL;
            if (!nowait)
                continue;
            Directive *synchronous = create_directive(directive->leaves, directive->origin);
            g_ptr_array_extend(synchronous->clauses, directive->clauses, NULL, NULL);
            g_ptr_array_extend(synchronous->macros, directive->macros, NULL, NULL);
            g_ptr_array_remove(synchronous->clauses, (void *)nowait);
            g_ptr_array_remove(synchronous->macros, (void *)nowait->macro);
            replace_directive(&nest, directive->origin, synchronous);
            return generate_rewrite(&nest)->code;
        }
    return rewrite->code;
}

/* Gives every line of `code` one number. */
static const char *number_lines(const char *code, guint line) {
    GString *result = g_string_new("");
    g_auto(GStrv) lines = g_strsplit(code, "\n", -1);
    for (char **current = lines; *current; current++) {
        if (current == lines || !g_str_has_suffix(current[-1], "\\"))
            g_string_append_printf(result, "\n#line %u", line);
        g_string_append_printf(result, "\n%s", g_strchomp(*current));
    }
    return keep(g_string_free(result, false));
}

void add_copies(GPtrArray *edits, const Target *target, int number, const GPtrArray *rewrites) {
    const SourceFile *file = target->file;
    guint line = (guint)get_first_line(target);
    bool is_asynchronous = find_clause(get_first_directive(target), CLAUSE_NOWAIT);
    bool may_stay_on_host = find_clause_in(target->chain, CLAUSE_IF) && !is_asynchronous;
    GString *code = g_string_new("");
    g_string_append_printf(code, "while (ob_turn(%d, %s))", number,
                           may_stay_on_host ? text("\";\" __FILE__ \";-;%u;\"", line) : "0");
    EACH (const Rewrite, rewrite, rewrites) {
        EACH (const Edit, header, rewrite->header_edits)
            edit_add(
                edits, header->span,
                text("%s#line %d\n", header->replacement, file_get_line(file, header->span.begin)));
        g_string_append_printf(
            code, "\nif (ob_copy() == %u%s%s) {%s\n} else", rewrite_index + 1,
            rewrite->condition ? " && " : "", rewrite->condition ? rewrite->condition : "",
            number_lines(print_synchronous_code(rewrite), (rewrite_index + 1) * COPY_LINES + line));
    }
    if (is_asynchronous) {
        Rewrite original = {create_loop_nest(target)};
        g_string_append_printf(code, "\nif (ob_copy() == 0) {%s\n} else",
                               number_lines(print_synchronous_code(&original),
                                            (rewrites->len + 1) * COPY_LINES + line));
    }
    if (target->members) {
        g_string_append(code, " {");
        edit_add(edits, (Span){target->span.end, target->span.end}, "}");
    }
    g_string_append_printf(code, "\n#line %u\n", line);
    edit_add(edits, (Span){target->span.begin, target->span.begin},
             keep(g_string_free(code, false)));
}

void add_numbered_rewrite(GPtrArray *edits, const Target *target, const Rewrite *rewrite) {
    int line = get_first_line(target);
    edit_add(edits, (Span){target->span.begin, target->span.begin},
             text("if (%s) {%s\n} else\n#line %d\n", rewrite->condition ? rewrite->condition : "1",
                  number_lines(rewrite->code, (guint)line), line));
}

const char *print_file_with_copies(const SourceFile *file, const GPtrArray *edits) {
    const char *mark = "\xef\xbb\xbf", *code = edit_file(file, edits);
    /* Weak, for a function that the device gets too. Warnings would be offbench's own. */
    return text("#pragma clang diagnostic ignored \"-Weverything\"\n"
                "__attribute__((weak)) int ob_turn(int, const char *) __asm__(\"ob_turn\");\n"
                "__attribute__((weak)) int ob_copy(void) __asm__(\"ob_copy\");\n#line 1\n%s",
                code + (g_str_has_prefix(code, mark) ? strlen(mark) : 0));
}
