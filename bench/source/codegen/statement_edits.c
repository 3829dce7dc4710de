#include "source/codegen/statement_edits.h"
#include "source/codegen/edit.h"

typedef struct {
    HostStatement position;
    GPtrArray *slots[SLOT_COUNT];
} Insertion;

GPtrArray *get_file_edits(GHashTable *edits, const SourceFile *file) {
    if (!g_hash_table_contains(edits, file->name))
        g_hash_table_insert(edits, (void *)file->name, g_ptr_array_new());
    return g_hash_table_lookup(edits, file->name);
}

void insert_lines(GPtrArray *insertions, HostStatement position, Slot slot, InsertedLines lines) {
    Insertion *insertion = NULL;
    EACH (Insertion, known, insertions)
        insertion = known->position.statement == position.statement ? known : insertion;
    if (!insertion) {
        add(insertions, insertion = NEW(Insertion, position));
        for (int i = 0; i < SLOT_COUNT; i++)
            insertion->slots[i] = g_ptr_array_new();
    }
    EACH (const InsertedLines, known, insertion->slots[slot])
        if (equal(known->code, lines.code) && equal(known->condition, lines.condition))
            return;
    add(insertion->slots[slot], g_memdup2(&lines, sizeof lines));
}

/* Returns each line after a newline. Preprocessor lines start in the first column. */
static const char *format_slots(const Insertion *insertion, Slot first, Slot end,
                                const char *indent) {
    const char *code = "", *condition = "";
    for (Slot slot = first; slot < end; slot++)
        EACH (const InsertedLines, lines, insertion->slots[slot]) {
            if (!equal(condition, lines->condition))
                code = text("%s%s%s%s", code, *condition ? "\n#endif" : "",
                            *lines->condition ? "\n#if " : "", lines->condition);
            condition = lines->condition;
            g_auto(GStrv) parts = g_strsplit(lines->code, "\n", -1);
            for (char **line = parts; *line; line++)
                code = text("%s\n%s%s", code, **line == '#' ? "" : indent, *line);
        }
    return *condition ? text("%s\n#endif", code) : code;
}

/* Returns the offset of the statement's first own directive, or else its own. */
static guint find_statement_start(const Node *statement) {
    guint start = statement->span.begin;
    EACH (const Directive, directive, statement->directives)
        if (!directive->is_standalone)
            start = MIN(start, directive->span.begin);
    return start;
}

static void add_edits(const Insertion *insertion, GPtrArray *edits) {
    const Node *statement = insertion->position.statement, *parent = insertion->position.parent;
    const SourceFile *file = statement->file;
    guint start = find_statement_start(statement), end = statement->span.end;
    const char *indent = file_get_indent(file, statement->span.begin),
               *before = format_slots(insertion, 0, SLOT_SEND, indent),
               *after = format_slots(insertion, SLOT_SEND, SLOT_COUNT, indent);
    bool needs_braces = parent->kind != NODE_BLOCK;
    if (needs_braces) {
        const char *outer_indent = file_get_indent(file, parent->span.begin);
        before = text("\n%s{%s", outer_indent, before),
        after = text("%s\n%s}", after, outer_indent);
    }
    if (*before && file_starts_line(file, start)) {
        start = file_get_line_start(file, start);
        edit_add(edits, (Span){start, start}, text("%s\n", before + 1));
    } else if (*before) {
        edit_add(edits, (Span){start, start}, text("%s\n%s", before, indent));
    }
    if (*after)
        edit_add(edits, (Span){end, end},
                 file_ends_line(file, end) ? after : text("%s\n%s", after, indent));
}

/* Of two statements that end at one offset, the inner one's lines come first. */
static int compare_by_descending_start(const void *first, const void *second) {
    return compare_spans(&(*(const Insertion *const *)second)->position.statement->span,
                         &(*(const Insertion *const *)first)->position.statement->span);
}

void add_insertion_edits(const GPtrArray *insertions, GHashTable *edits) {
    g_autoptr(GPtrArray) sorted = copy_array(insertions);
    g_ptr_array_sort(sorted, compare_by_descending_start);
    EACH (const Insertion, insertion, sorted) {
        GPtrArray *own = get_file_edits(edits, insertion->position.statement->file);
        guint known_count = own->len;
        add_edits(insertion, own);
        for (guint i = known_count; i < own->len; i++)
            ((Edit *)own->pdata[i])->is_repeatable = true;
    }
}
