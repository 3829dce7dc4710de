#include "results/csv.h"
#include "base/files.h"

static bool needs_apostrophe(const char *cell) {
    cell += strspn(cell, "' ");
    return *cell && strchr("=+-@\t\r", *cell);
}

void csv_append(GString *line, const char *const *cells) {
    for (int i = 0; cells[i]; i++) {
        const char *cell = needs_apostrophe(cells[i]) ? text("'%s", cells[i]) : cells[i];
        if (i)
            g_string_append_c(line, ',');
        /* Some spreadsheets split at a semicolon or a tab too. */
        if (strpbrk(cell, ",;\t\"\r\n"))
            g_string_append_printf(line, "\"%s\"", replace(cell, "\"", "\"\""));
        else
            g_string_append(line, cell);
    }
    g_string_append(line, "\r\n");
}

void csv_append_fields(GString *table, const char *const *leading, const Field *fields,
                       const void *record) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    while (leading && *leading)
        add(cells, *leading++);
    for (const Field *field = fields; field->name; field++)
        add(cells, record ? field_text(field, record) : field->name);
    add(cells, NULL);
    csv_append(table, (const char **)cells->pdata);
}

void csv_die(const Record *record, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *cause = keep(g_strdup_vprintf(format, values));
    va_end(values);
    die("%s, line %u: %s", record->path, record->line, cause);
}

double csv_number(Record *record, const char *column, const char *cell, bool whole) {
    if (!*cell)
        return NAN;
    char digits[64], *end;
    g_strlcpy(digits, cell, sizeof digits);
    char *mark = strpbrk(digits, ".,");
    if (mark && whole && (strlen(mark) == 4 || mark[1 + strspn(mark + 1, "0")]))
        csv_die(record, "%s is '%s': save it with all its digits and no separators", column, cell);
    if (mark && record->decimal_mark && *mark != record->decimal_mark)
        csv_die(record, "%s is '%s', but earlier numbers have '%c' as their decimal mark", column,
                cell, record->decimal_mark);
    if (mark) {
        record->decimal_mark = *mark;
        *mark = '.';
    }
    double number = strtod(digits, &end);
    if (*end || !(number >= 0 && number < (whole ? 0x1p53 : INFINITY)))
        csv_die(record, "%s is '%s', which is not a plain number from 0 up", column, cell);
    return number;
}

void csv_set_field(Record *record, const char *cell, const Field *field, void *into) {
    if (field->type == FIELD_TEXT)
        FIELD_VALUE(const char *, into, field) =
            g_utf8_validate(cell, -1, NULL) ? cell : valid_text(cell);
    else if (field->type != FIELD_CHOICE)
        FIELD_VALUE(double, into, field) =
            csv_number(record, field->name, cell, field->type == FIELD_COUNT);
    else if (choice_of(field->choices, cell) >= 0)
        FIELD_VALUE(int, into, field) = choice_of(field->choices, cell);
    else
        csv_die(record, "unknown %s '%s'", field->name, cell);
}

struct reader {
    Record record;
    const char *const *columns;
    GArray *wanted; /* for each field of the header, its place in `columns`, or -1 */
    guint field;
    bool filled;
    GStringChunk *strings;
    void (*visit)(Record *, void *);
    void *context;
};

typedef enum { END_OF_CELL, END_OF_RECORD, STRAY_QUOTE, OPEN_QUOTE } Ending;

/* Reads one cell into `cell`, and moves `*rest` past what ends it. */
static Ending next_cell(const char **rest, char separator, GString *cell, unsigned *line) {
    const char *blanks = separator == '\t' ? " " : " \t", *at = *rest + strspn(*rest, blanks);
    size_t length = strcspn(at, (char[]){separator, '"', '\r', '\n', 0});
    g_string_append_len(g_string_truncate(cell, 0), at, (gssize)length);
    if (*at == '"') {
        for (at++; *at != '"' || at[1] == '"'; at += 1 + (*at == '"')) {
            if (!*at)
                return OPEN_QUOTE;
            g_string_append_c(cell, *at);
            *line += *at == '\n';
        }
        at++;
        length = strspn(at, blanks);
    }
    at += length;
    *rest = at + (*at != 0) + (*at == '\r' && at[1] == '\n');
    return *at == separator ? END_OF_CELL : strchr("\r\n", *at) ? END_OF_RECORD : STRAY_QUOTE;
}

static void on_header_field(struct reader *reader, char *name) {
    int place = -1;
    for (int i = 0; reader->columns[i]; i++)
        if (!g_ascii_strcasecmp(g_strdelimit(g_strstrip(name), " ", '_'), reader->columns[i]))
            place = i;
    g_array_append_val(reader->wanted, place);
}

static int times_wanted(const struct reader *reader, int place) {
    int count = 0;
    for (guint i = 0; i < reader->wanted->len; i++)
        count += g_array_index(reader->wanted, int, i) == place;
    return count;
}

/* Returns how many of the required columns the line names, if split at `separator`. */
static int try_header(struct reader *reader, const char *line, char separator, int required) {
    g_autoptr(GString) cell = g_string_new("");
    g_array_set_size(reader->wanted, 0);
    for (Ending ending = END_OF_CELL; ending == END_OF_CELL;) {
        ending = next_cell(&line, separator, cell, &(unsigned){0});
        on_header_field(reader, cell->str);
    }
    int found = 0;
    for (int place = 0; place < required; place++)
        found += times_wanted(reader, place) > 0;
    return found;
}

static size_t line_length(const char *line) {
    size_t length = strcspn(line, "\r\n");
    return length + (line[length] == '\r' && line[length + 1] == '\n' ? 2 : line[length] != 0);
}

/* Moves `*rest` past the header, and returns its separator. */
static char find_header(struct reader *reader, const char **rest, int required) {
    enum { MOST_LINES_ABOVE = 100 };
    const char *nearest = "the file is empty";
    int most = -1;
    while (**rest && reader->record.line++ < MOST_LINES_ABOVE) {
        const char *line = *rest;
        *rest += line_length(line);
        for (const char *separator = ",;\t|"; *separator; separator++) {
            int found = try_header(reader, line, *separator, required);
            if (found == required)
                return *separator;
            for (int place = required - 1; found > most && place >= 0; place--)
                if (!times_wanted(reader, place))
                    nearest = text("line %u is not the header: it has no column '%s'",
                                   reader->record.line, reader->columns[place]);
            most = MAX(most, found);
        }
    }
    die("%s: %s", reader->record.path, nearest);
}

static void on_field(struct reader *reader, const char *field, size_t length) {
    guint index = reader->field++;
    if (!length)
        return;
    reader->filled = true;
    if (index >= reader->wanted->len)
        csv_die(&reader->record, "more cells than the header's %u", reader->wanted->len);
    int place = g_array_index(reader->wanted, int, index);
    if (place < 0)
        return;
    char *cell = g_strstrip(g_string_chunk_insert_len(reader->strings, field, (gssize)length));
    reader->record.cells[place] = cell + (*cell == '\'' && needs_apostrophe(cell));
}

static void clear_record(struct reader *reader) {
    for (int place = 0; reader->columns[place]; place++)
        reader->record.cells[place] = "";
    reader->field = 0;
    reader->filled = false;
}

static void on_record(struct reader *reader) {
    if (reader->filled && reader->field < reader->wanted->len)
        csv_die(&reader->record, "only %u of the header's %u cells: the file is cut short",
                reader->field, reader->wanted->len);
    if (reader->filled)
        reader->visit(&reader->record, reader->context);
    clear_record(reader);
}

void csv_read(const char *path, const char *const *columns, int required,
              void (*visit)(Record *, void *), void *context) {
    g_autofree char *contents = NULL;
    gsize length;
    GError *error = NULL;
    if (!g_file_get_contents(path, &contents, &length, &error))
        die("%s", error->message);
    if (strlen(contents) != length)
        die("%s is not plain text (a workbook, or UTF-16): save it as CSV in UTF-8", path);

    g_autofree const char **cells = g_new(const char *, g_strv_length((char **)columns));
    g_autoptr(GArray) wanted = g_array_new(false, false, sizeof(int));
    /* Cells live until exit, like every other string. */
    struct reader reader = {.record = {.path = path, .cells = cells},
                            .columns = columns,
                            .wanted = wanted,
                            .strings = g_string_chunk_new(1 << 16),
                            .visit = visit,
                            .context = context};
    const char *rest = contents + (g_str_has_prefix(contents, "\xEF\xBB\xBF") ? 3 : 0);
    char separator = find_header(&reader, &rest, required);
    for (int place = 0; columns[place]; place++)
        if (times_wanted(&reader, place) > 1)
            csv_die(&reader.record, "two columns are named %s", columns[place]);

    g_autoptr(GString) cell = g_string_new("");
    for (clear_record(&reader); *rest; on_record(&reader)) {
        reader.record.line++;
        for (Ending ending = END_OF_CELL; ending == END_OF_CELL;) {
            ending = next_cell(&rest, separator, cell, &reader.record.line);
            if (ending > END_OF_RECORD)
                csv_die(&reader.record, ending == STRAY_QUOTE
                                            ? "a quotation mark is out of place"
                                            : "a quoted cell never ends: the file is cut short");
            on_field(&reader, cell->str, cell->len);
        }
    }
}

void csv_write_structs(const char *path, const Field *fields, const GPtrArray *records) {
    g_autoptr(GString) table = g_string_new("");
    csv_append_fields(table, NULL, fields, NULL);
    EACH (const void, record, records)
        csv_append_fields(table, NULL, fields, record);
    write_file(path, table->str);
}

typedef struct {
    const Field *fields;
    size_t struct_size;
    GPtrArray *structs;
} StructReader;

static void append_struct(Record *record, void *context) {
    const StructReader *reader = context;
    void *destination = g_malloc0(reader->struct_size);
    for (int i = 0; reader->fields[i].name; i++)
        csv_set_field(record, record->cells[i], &reader->fields[i], destination);
    g_ptr_array_add(reader->structs, destination);
}

GPtrArray *csv_read_structs(const char *path, const Field *fields, int required_count,
                            size_t struct_size) {
    StructReader reader = {fields, struct_size, g_ptr_array_new()};
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Field *field = fields; field->name; field++)
        add(names, field->name);
    add(names, NULL);
    if (exists(path))
        csv_read(path, (const char **)names->pdata, required_count, append_struct, &reader);
    return reader.structs;
}
