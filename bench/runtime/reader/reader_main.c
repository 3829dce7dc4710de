/* Describes a translation unit through libclang, in the format of syntax.h. It is a separate
 * program, so that offbench runs on a host without libclang.
 *
 *   reader PROJECT_DIRECTORY SOURCE FLAG...
 *
 * The flags must not include -fopenmp: with it, libclang hides the statement under a directive. */
#include "cursors.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILES = 8192 };

struct position {
    CXFile file;
    unsigned offset;
};

/* A macro definition or a macro invocation. */
struct macro {
    struct position begin;
    unsigned end;
    CXCursor cursor;
};

struct symbol {
    CXCursor declaration;
    int number;
    bool is_described; /* its body has been printed */
    struct symbol *next_callee;
};

static CXTranslationUnit unit;
static CXFile files[MAX_FILES];
static int file_count, symbol_count;
static void *definitions, *expansions, *symbols; /* trees of tsearch */
static struct symbol *pending_callees;

static void *duplicate_memory(const void *source, size_t size) {
    void *copy = malloc(size);
    if (!copy)
        exit(2);
    return memcpy(copy, source, size);
}

static int get_file_number(CXFile file) {
    for (int i = 0; file && i < file_count; i++)
        if (clang_File_isEqual(files[i], file))
            return i + 1;
    return 0;
}

/* For a macro argument, returns where it is written; for a macro body, the invocation. */
static struct position get_position(CXSourceLocation location) {
    struct position position;
    clang_getFileLocation(location, &position.file, NULL, NULL, &position.offset);
    return position;
}

static struct position get_spelling_position(CXSourceLocation location) {
    struct position position;
    clang_getSpellingLocation(location, &position.file, NULL, NULL, &position.offset);
    return position;
}

static bool is_in_macro_body(CXSourceLocation location) {
    struct position written = get_position(location), spelled = get_spelling_position(location);
    return written.file != spelled.file || written.offset != spelled.offset;
}

static int compare_starts(const void *first, const void *second) {
    const struct macro *a = first, *b = second;
    if (a->begin.file != b->begin.file)
        return (char *)a->begin.file < (char *)b->begin.file ? -1 : 1;
    return (a->begin.offset > b->begin.offset) - (a->begin.offset < b->begin.offset);
}

/* Overlapping ranges compare equal. */
static int compare_ranges(const void *first, const void *second) {
    const struct macro *a = first, *b = second;
    bool overlaps =
        a->begin.file == b->begin.file && a->begin.offset < b->end && b->begin.offset < a->end;
    return overlaps ? 0 : compare_starts(a, b);
}

static int compare_symbols(const void *first, const void *second) {
    const void *a = ((const struct symbol *)first)->declaration.data[0],
               *b = ((const struct symbol *)second)->declaration.data[0];
    return ((const char *)a > (const char *)b) - ((const char *)a < (const char *)b);
}

static void print_cell(CXString string) {
    putchar('\t');
    for (const char *letter = clang_getCString(string); letter && *letter; letter++)
        putchar(*letter == '\t' || *letter == '\n' ? ' ' : *letter);
    clang_disposeString(string);
}

/* A parameter that is written as an array is a pointer. */
static void print_type(CXType written, bool is_parameter) {
    CXType plain = written.kind ? clang_getNonReferenceType(written) : written;
    CXType type = clang_getCanonicalType(plain);
    enum ob_type_class type_class = get_type_class(type);
    printf("\t%d\t%lld\t%d", type_class == TYPE_ARRAY && is_parameter ? TYPE_POINTER : type_class,
           type_class == TYPE_INTEGER || type_class == TYPE_REAL ? clang_Type_getSizeOf(type) : 0,
           type.kind >= CXType_Bool && type.kind <= CXType_UInt128);
    print_cell(clang_getTypeSpelling(plain.kind ? clang_getUnqualifiedType(plain) : plain));
}

/* Prints FILE, BEGIN and END. FILE is 0 if the cursor does not lie in one numbered file. */
static void print_extent(CXCursor cursor) {
    CXSourceRange extent = clang_getCursorExtent(cursor);
    struct position begin = get_position(clang_getRangeStart(extent)),
                    end = get_position(clang_getRangeEnd(extent));
    /* An end in the body of a macro that is another's argument is reported as the macro's start. */
    struct macro **invocation = tfind(&(struct macro){.begin = end}, &expansions, compare_starts);
    if (invocation && is_in_macro_body(clang_getRangeEnd(extent)))
        end.offset = (*invocation)->end;
    printf("\t%d\t%u\t%u", begin.file == end.file ? get_file_number(begin.file) : 0, begin.offset,
           end.offset);
}

/* Prints the symbol's line on first use. Returns null if `cursor` refers to no declaration. */
static struct symbol *intern_symbol(CXCursor cursor) {
    struct symbol key = {.declaration =
                             clang_getCanonicalCursor(clang_getCursorReferenced(cursor))};
    CXCursor declaration = key.declaration;
    if (!clang_isDeclaration(declaration.kind))
        return NULL;
    struct symbol **known = tfind(&key, &symbols, compare_symbols);
    if (known)
        return *known;
    struct symbol *symbol = duplicate_memory(&key, sizeof key);
    symbol->number = ++symbol_count;
    tsearch(symbol, &symbols, compare_symbols);
    enum ob_symbol_kind kind = get_symbol_kind(declaration);
    int flags = get_symbol_flags(declaration);
    long long value = 0;
    if ((kind == SYMBOL_ENUMERATOR ||
         (declaration.kind == CXCursor_VarDecl && flags & SYMBOL_IS_CONST)) &&
        evaluate_integer(declaration, &value))
        flags |= SYMBOL_HAS_VALUE;
    if (kind == SYMBOL_FUNCTION && !(flags & SYMBOL_IS_LIBRARY))
        symbol->next_callee = pending_callees, pending_callees = symbol;
    printf("symbol\t%d\t%d", kind, flags);
    print_extent(declaration);
    printf("\t%u\t%lld", get_position(clang_getCursorLocation(declaration)).offset, value);
    print_type(clang_getCursorType(declaration), flags & SYMBOL_IS_PARAMETER);
    print_cell(clang_getCursorSpelling(declaration));
    print_cell(clang_getCursorUSR(declaration));
    putchar('\n');
    return symbol;
}

static void print_node(CXCursor cursor, int depth, int flags) {
    enum ob_node_kind kind = get_node_kind(cursor);
    bool has_symbol = kind == NODE_FUNCTION || kind == NODE_VARIABLE || kind == NODE_NAME ||
                      kind == NODE_MEMBER || kind == NODE_CALL;
    struct symbol *symbol = has_symbol ? intern_symbol(cursor) : NULL;
    if (symbol && kind == NODE_FUNCTION)
        symbol->is_described = true;
    CXSourceRange extent = clang_getCursorExtent(cursor);
    CXType type = clang_getCursorType(cursor), canonical = clang_getCanonicalType(type);
    bool begins_in_macro = is_in_macro_body(clang_getRangeStart(extent));
    long long value = kind == NODE_CALL ? clang_Cursor_getNumArguments(cursor) : 0;
    if ((kind == NODE_LITERAL || (begins_in_macro && !has_symbol)) &&
        get_type_class(canonical) == TYPE_INTEGER && evaluate_integer(cursor, &value))
        flags |= NODE_HAS_VALUE;
    flags |= begins_in_macro * NODE_BEGINS_IN_MACRO |
             is_in_macro_body(clang_getRangeEnd(extent)) * NODE_ENDS_IN_MACRO |
             is_assignment(cursor) * NODE_ASSIGNS |
             (canonical.kind == CXType_Record && !clang_isPODType(canonical)) * NODE_MAY_DESTRUCT |
             !!clang_isVolatileQualifiedType(canonical) * NODE_IS_VOLATILE |
             (cursor.kind == CXCursor_VarDecl &&
              !clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(cursor))) *
                 NODE_IS_INITIALIZED;
    printf("node\t%d\t%d\t%d", depth, kind, flags);
    print_extent(cursor);
    printf("\t%d\t%d\t%lld", symbol ? symbol->number : 0, get_operator(cursor), value);
    print_type(type, symbol && symbol->declaration.kind == CXCursor_ParmDecl);
    struct position spelled = get_spelling_position(clang_getRangeStart(extent));
    struct macro **definition =
        kind == NODE_LITERAL && begins_in_macro
            ? tfind(&(struct macro){.begin = spelled, .end = spelled.offset + 1}, &definitions,
                    compare_ranges)
            : NULL;
    print_cell(clang_getCursorSpelling(definition ? (*definition)->cursor : clang_getNullCursor()));
    putchar('\n');
}

static enum CXChildVisitResult count_child(CXCursor cursor, CXCursor parent, CXClientData count) {
    (void)cursor, (void)parent;
    ++*(int *)count;
    return CXChildVisit_Continue;
}

static enum CXChildVisitResult visit_node(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    int depth = *(int *)data, child_count = 0;
    if (clang_isReference(cursor.kind) || clang_isAttribute(cursor.kind))
        return CXChildVisit_Continue;
    /* An implicit conversion and a statement with a loop hint are replaced by their one child. */
    if (cursor.kind == CXCursor_UnexposedExpr || cursor.kind == CXCursor_UnexposedStmt)
        clang_visitChildren(cursor, count_child, &child_count);
    if (child_count != 1)
        print_node(cursor, depth++, 0);
    clang_visitChildren(cursor, visit_node, &depth);
    return CXChildVisit_Continue;
}

static void print_function(CXCursor definition, int flags) {
    print_node(definition, 0, flags);
    clang_visitChildren(definition, visit_node, &(int){1});
}

static enum CXChildVisitResult visit_function(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent, (void)data;
    if (clang_isPreprocessing(cursor.kind) ||
        clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
        return CXChildVisit_Continue;
    if (get_node_kind(cursor) != NODE_FUNCTION)
        return cursor.kind == CXCursor_VarDecl ? CXChildVisit_Continue : CXChildVisit_Recurse;
    if (clang_isCursorDefinition(cursor))
        print_function(cursor, 0);
    return CXChildVisit_Continue;
}

/* Prints the called functions that no file spells out: template instances and lambdas. */
static void print_callees(void) {
    while (pending_callees) {
        struct symbol *callee = pending_callees;
        pending_callees = callee->next_callee;
        CXCursor definition = clang_getCursorDefinition(callee->declaration);
        if (!callee->is_described && !clang_Cursor_isNull(definition))
            print_function(definition, NODE_IS_INSTANCE);
    }
}

static enum CXChildVisitResult visit_macro(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent, (void)data;
    CXSourceRange extent = clang_getCursorExtent(cursor);
    struct macro macro = {get_position(clang_getRangeStart(extent)),
                          get_position(clang_getRangeEnd(extent)).offset, cursor};
    int file_number = get_file_number(macro.begin.file);
    if (cursor.kind == CXCursor_MacroDefinition && (file_number || !macro.begin.file))
        tsearch(duplicate_memory(&macro, sizeof macro), &definitions, compare_ranges);
    if (cursor.kind == CXCursor_MacroExpansion && file_number) {
        tsearch(duplicate_memory(&macro, sizeof macro), &expansions, compare_starts);
        printf("expansion\t%d\t%u\t%u\n", file_number, macro.begin.offset, macro.end);
    }
    return CXChildVisit_Continue;
}

static void visit_file(CXFile file, CXSourceLocation *includers, unsigned depth, void *directory) {
    if (get_file_number(file) || file_count == MAX_FILES ||
        clang_Location_isInSystemHeader(clang_getLocationForOffset(unit, file, 0)))
        return;
    CXString name = clang_getFileName(file);
    char *path = realpath(clang_getCString(name), NULL);
    clang_disposeString(name);
    if (!path)
        return;
    struct position includer = depth ? get_position(includers[0]) : (struct position){0};
    size_t length = strlen(directory);
    printf("file\t%d\t%u\t%d\t%s\n", get_file_number(includer.file), includer.offset,
           !strncmp(path, directory, length) && path[length] == '/', path);
    free(path);
    files[file_count++] = file;
    CXSourceRangeList *skipped = clang_getSkippedRanges(unit, file);
    for (unsigned i = 0; i < skipped->count; i++)
        printf("skipped\t%d\t%u\t%u\n", file_count,
               get_position(clang_getRangeStart(skipped->ranges[i])).offset,
               get_position(clang_getRangeEnd(skipped->ranges[i])).offset);
    clang_disposeSourceRangeList(skipped);
}

/* Without -fopenmp, omp.h has an error in a `declare variant` block. An error in a system header
 * removes none of the user's statements, unless it is fatal. */
static void print_errors(void) {
    for (unsigned i = 0; i < clang_getNumDiagnostics(unit); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
        bool is_in_library =
            clang_Location_isInSystemHeader(clang_getDiagnosticLocation(diagnostic));
        if (clang_getDiagnosticSeverity(diagnostic) >=
            (is_in_library ? CXDiagnostic_Fatal : CXDiagnostic_Error)) {
            fputs("error", stdout);
            print_cell(clang_getDiagnosticSpelling(diagnostic));
            putchar('\n');
        }
        clang_disposeDiagnostic(diagnostic);
    }
}

int main(int argc, char **argv) {
    char *directory = argc > 2 ? realpath(argv[1], NULL) : NULL;
    if (!directory ||
        clang_parseTranslationUnit2(
            clang_createIndex(0, 0), argv[2], (const char *const *)argv + 3, argc - 3, NULL, 0,
            CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_KeepGoing, &unit)) {
        free(directory);
        return 2;
    }
    for (int i = 3; i < argc; i++)
        if (!strchr(argv[i], '\n'))
            printf("flag\t%s\n", argv[i]);
    print_errors();
    clang_getInclusions(unit, visit_file, directory);
    free(directory);
    clang_visitChildren(clang_getTranslationUnitCursor(unit), visit_macro, NULL);
    clang_visitChildren(clang_getTranslationUnitCursor(unit), visit_function, NULL);
    print_callees();
    return 0;
}
