#include "source/codegen/headers.h"
#include "source/codegen/edit.h"
#include "source/frontend/preprocessor.h"

static bool is_conditional_offset(const SourceFile *file, guint offset, guint later_offset) {
    EACH (const Conditional, conditional, file->conditionals)
        if (find_branch(conditional, offset) >= 0 && find_branch(conditional, later_offset) < 0)
            return true;
    return false;
}

/* The #include goes after the file's first, which has settled what the C library declares. */
void add_header(GPtrArray *edits, const Target *target, const char *name, const char *lines) {
    const SourceFile *file = target->file;
    guint start = g_str_has_prefix(file->text, "\xef\xbb\xbf") ? 3 : 0, offset = start;
    if (file->unit->codebase->is_kernel) /* offbench.h includes it */
        return;
    for (guint i = 0; i < file->includes->len; i++) {
        Span line = g_array_index(file->includes, Span, i);
        if (line.end > target->function->span.begin ||
            is_conditional_offset(file, line.begin, target->span.begin))
            continue;
        if (equal(join_tokens(file->tokens, file_find_token(file, line.begin) + 2,
                              file_find_token(file, line.end)),
                  name))
            return;
        /* The next line may be the rest of a comment, so the edit goes before the next token. */
        guint next = get_token(file->tokens, file_find_token(file, line.end))->span.begin;
        if (offset == start)
            offset = file_ends_line(file, line.end)
                         ? line.end + (guint)strcspn(file->text + line.end, "\n") + 1
                         : next - (guint)strlen(file_get_indent(file, next));
    }
    edit_add(edits, (Span){offset, offset}, lines);
}
