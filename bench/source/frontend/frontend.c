#include "source/frontend/frontend.h"
#include "base/files.h"
#include "source/frontend/directive_parser.h"
#include "source/frontend/lexer.h"
#include "source/frontend/preprocessor.h"
#include "source/frontend/tree_builder.h"

typedef struct {
    Codebase *codebase;
    TranslationUnit *unit;
    GPtrArray *symbols;
    GPtrArray *ancestors; /* of the next node, by depth */
    const char *previous_flag;
    char *cursor; /* in the current line */
} DescriptionParser;

Codebase *codebase_create(const char *directory, bool is_kernel) {
    return NEW(Codebase, directory, is_kernel, g_ptr_array_new(), g_hash_table_new(NULL, NULL));
}

static const char *take_text(DescriptionParser *parser) {
    return g_intern_string(parser->cursor ? strsep(&parser->cursor, "\t") : "");
}

static gint64 take_integer(DescriptionParser *parser) {
    return parser->cursor ? g_ascii_strtoll(strsep(&parser->cursor, "\t"), NULL, 10) : 0;
}

static void *take_item(DescriptionParser *parser, const GPtrArray *items) {
    gint64 number = take_integer(parser);
    return number > 0 && number <= items->len ? items->pdata[number - 1] : NULL;
}

static Span take_span(DescriptionParser *parser) {
    guint begin = (guint)take_integer(parser);
    return (Span){begin, (guint)take_integer(parser)};
}

static Type take_type(DescriptionParser *parser) {
    Type type = {(enum ob_type_class)take_integer(parser)};
    type.size = (int)take_integer(parser);
    type.is_unsigned = take_integer(parser);
    type.spelling = take_text(parser);
    return type;
}

static void parse_flag(DescriptionParser *parser) {
    const char *flag = parser->cursor;
    TranslationUnit *unit = parser->unit;
    if (equal(parser->previous_flag, "-D") || (g_str_has_prefix(flag, "-D") && flag[2]))
        define_flag_macro(unit, flag + (*flag == '-' ? 2 : 0));
    if (equal(flag, "-fstrict-aliasing") || equal(flag, "-fno-strict-aliasing"))
        unit->has_strict_aliasing = equal(flag, "-fstrict-aliasing");
    if (g_strv_contains(LIST("-Ofast", "-ffast-math", "-funsafe-math-optimizations",
                             "-ffp-model=fast", "-fno-fast-math", "-fno-associative-math"),
                        flag))
        unit->allows_reassociation = !g_str_has_prefix(flag, "-fno-");
    parser->previous_flag = text("%s", flag);
}

/* Every translation unit that includes a file shares its text and tokens. */
static SourceFile load_file(const char *path) {
    static GHashTable *cache;
    cache = cache ? cache : g_hash_table_new(NULL, NULL);
    const char *contents = read_file(path);
    if (!g_hash_table_contains(cache, contents)) {
        SourceFile *file = NEW(SourceFile, .text = contents, .tokens = tokenize(contents),
                               .line_starts = g_array_new(false, false, sizeof(guint)),
                               .identifiers = g_hash_table_new(NULL, NULL));
        for (const char *line = contents; line;
             line = strchr(line, '\n'), line = line ? line + 1 : NULL)
            g_array_append_vals(file->line_starts, &(guint){line - contents}, 1);
        for (guint i = 0; i < file->tokens->len; i++)
            g_hash_table_add(file->identifiers, (void *)get_token(file->tokens, i)->text);
        g_hash_table_insert(cache, (void *)contents, file);
    }
    return *(SourceFile *)g_hash_table_lookup(cache, contents);
}

static void parse_file(DescriptionParser *parser) {
    const SourceFile *includer = take_item(parser, parser->unit->files);
    guint include_offset = (guint)take_integer(parser);
    bool is_in_project = take_integer(parser), is_kernel = parser->codebase->is_kernel;
    const char *path = text("%s", parser->cursor);
    /* A build may delete a source that it generated. Its nodes then have no text. */
    SourceFile file = load_file(exists(path) ? path : "/dev/null");
    const char *relative = is_in_project && !is_kernel
                               ? get_relative_path(path, resolve_links(parser->codebase->directory))
                               : NULL;
    file.path = path, file.name = relative ? text("%s", relative) : name_of(path);
    file.is_in_project = (relative || is_kernel) && exists(path);
    file.is_harness = is_kernel && equal(file.name, "offbench.h");
    /* A file that -include or a system header includes precedes the main file's text. */
    file.includer =
        includer || !parser->unit->files->len ? includer : parser->unit->files->pdata[0];
    file.include_offset = includer ? include_offset : 0;
    file.skipped = g_array_new(false, false, sizeof(Span));
    file.includes = g_array_new(false, false, sizeof(Span));
    file.expansions = g_array_new(false, false, sizeof(Expansion));
    file.conditionals = g_ptr_array_new(), file.directives = g_ptr_array_new();
    add(parser->unit->files, g_memdup2(&file, sizeof file));
}

/* Returns null for a file without text. */
static SourceFile *take_file(DescriptionParser *parser) {
    SourceFile *file = take_item(parser, parser->unit->files);
    return file && *file->text ? file : NULL;
}

static void parse_range(DescriptionParser *parser, bool is_expansion) {
    SourceFile *file = take_file(parser);
    Expansion range = {take_span(parser)};
    if (file)
        g_array_append_vals(is_expansion ? file->expansions : file->skipped, &range, 1);
}

static void parse_symbol(DescriptionParser *parser) {
    Symbol *symbol = NEW(Symbol, (enum ob_symbol_kind)take_integer(parser));
    symbol->flags = (int)take_integer(parser);
    symbol->file = take_file(parser);
    symbol->span = take_span(parser);
    symbol->name_offset = (guint)take_integer(parser);
    symbol->value = take_integer(parser);
    symbol->type = take_type(parser);
    symbol->name = take_text(parser);
    const char *usr = take_text(parser);
    GHashTable *externals = parser->codebase->external_symbols;
    if (symbol->flags & SYMBOL_IS_EXTERNAL && *usr && !(symbol->flags & SYMBOL_HAS_VALUE)) {
        if (g_hash_table_contains(externals, usr)) {
            g_free(symbol);
            symbol = g_hash_table_lookup(externals, usr);
        }
        g_hash_table_insert(externals, (void *)usr, symbol);
    }
    add(parser->symbols, symbol);
}

static void parse_node(DescriptionParser *parser) {
    guint depth = (guint)take_integer(parser);
    Node *node = CREATE_NODE((NodeKind)take_integer(parser), NULL);
    node->origin = node;
    node->flags = (int)take_integer(parser);
    node->file = take_file(parser);
    node->span = take_span(parser);
    node->symbol = take_item(parser, parser->symbols);
    node->operation = (Operator)take_integer(parser);
    node->value = take_integer(parser);
    node->type = take_type(parser);
    node->name = parser->cursor && *parser->cursor ? take_text(parser) : NULL;
    if (!node->symbol && (node->kind == NODE_VARIABLE || node->kind == NODE_FUNCTION))
        node->kind = NODE_OPAQUE;
    if (depth > parser->ancestors->len)
        return;
    add(depth ? ((Node *)parser->ancestors->pdata[depth - 1])->children : parser->unit->functions,
        node);
    g_ptr_array_set_size(parser->ancestors, (int)depth);
    add(parser->ancestors, node);
}

static void link_expansions(GArray *expansions) {
    g_array_sort(expansions, compare_spans);
    for (int i = 0; i < (int)expansions->len; i++) {
        Expansion *all = &g_array_index(expansions, Expansion, 0);
        all[i].parent = i - 1;
        while (all[i].parent >= 0 && all[all[i].parent].span.end <= all[i].span.begin)
            all[i].parent = all[all[i].parent].parent;
    }
}

/* A function that two files define, as two executables of one project may, has unknown effects. */
static void define_function(const TranslationUnit *unit, const Node *function) {
    Symbol *symbol = (Symbol *)function->symbol;
    const Node *known = symbol ? symbol->definition : NULL;
    if (!symbol || symbol->is_ambiguous)
        return;
    symbol->is_ambiguous =
        unit->parse_error ||
        (known && (!known->file || !function->file || known->file->path != function->file->path));
    symbol->definition = symbol->is_ambiguous ? NULL : known ? known : function;
}

static void build_unit(TranslationUnit *unit) {
    EACH (SourceFile, file, unit->files) {
        file->unit = unit;
        link_expansions(file->expansions);
        read_preprocessor_lines(unit, file);
    }
    EACH (SourceFile, file, unit->files)
        read_directives(unit, file);
    EACH (Node, function, unit->functions) {
        build_function(unit, function);
        define_function(unit, function);
    }
}

void codebase_add_unit(Codebase *codebase, const char *description) {
    TranslationUnit *unit = NEW(TranslationUnit, codebase, g_ptr_array_new(), g_ptr_array_new(),
                                g_hash_table_new(NULL, NULL), .has_strict_aliasing = true);
    g_autoptr(GPtrArray) symbols = g_ptr_array_new();
    g_autoptr(GPtrArray) ancestors = g_ptr_array_new();
    g_autofree char *lines = g_strdup(description);
    DescriptionParser parser = {codebase, unit, symbols, ancestors};
    for (char *rest = lines; (parser.cursor = strsep(&rest, "\n"));) {
        const char *record = strsep(&parser.cursor, "\t");
        if (!parser.cursor)
            continue;
        if (equal(record, "node"))
            parse_node(&parser);
        else if (equal(record, "symbol"))
            parse_symbol(&parser);
        else if (equal(record, "expansion") || equal(record, "skipped"))
            parse_range(&parser, equal(record, "expansion"));
        else if (equal(record, "file"))
            parse_file(&parser);
        else if (equal(record, "flag"))
            parse_flag(&parser);
        else if (equal(record, "error") && !unit->parse_error)
            unit->parse_error = take_text(&parser);
    }
    build_unit(unit);
    add(codebase->units, unit);
}

GPtrArray *codebase_list_files(const Codebase *codebase) {
    GPtrArray *files = g_ptr_array_new();
    g_autoptr(GHashTable) paths = g_hash_table_new(NULL, NULL);
    EACH (const TranslationUnit, unit, codebase->units)
        EACH (const SourceFile, file, unit->files)
            if (file->is_in_project && g_hash_table_add(paths, (void *)file->path))
                add(files, file);
    return files;
}
