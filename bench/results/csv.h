/* CSV, written as RFC 4180 and read as spreadsheets save it. */
#ifndef RESULTS_CSV_H
#define RESULTS_CSV_H

#include "base/fields.h"

/* Adds one record, with its line end. A cell that a spreadsheet would run as a formula gets a
 * leading apostrophe, which csv_read takes off again. */
void csv_append(GString *table, const char *const *cells);

/* The `leading` cells, which may be null, and then a struct's members; or their names if `record`
 * is null. */
void csv_append_fields(GString *table, const char *const *leading, const Field *fields,
                       const void *record);

typedef struct {
    const char *path;
    unsigned line;
    const char **cells; /* one for each wanted column; "" where the file lacks it */
    char decimal_mark;  /* the first that was seen */
} Record;

/* Calls `visit` for each record that is not empty. The header is the first line that holds the
 * first `required` of the null-terminated `columns`. A fault in the file is fatal. */
void csv_read(const char *path, const char *const *columns, int required,
              void (*visit)(Record *, void *), void *context);

/* A cell as a number, with a decimal point or comma; NaN if it is empty. */
double csv_number(Record *record, const char *column, const char *cell, bool whole);

/* Sets a struct's member from a cell. */
void csv_set_field(Record *record, const char *cell, const Field *field, void *into);

/* Writes a file with a header and a line for each struct of `records`. */
void csv_write_structs(const char *path, const Field *fields, const GPtrArray *records);

/* Returns a new struct of `struct_size` bytes for each line of `path`, which must have the first
 * `required_count` of `fields`. Returns an empty array if the file does not exist. */
GPtrArray *csv_read_structs(const char *path, const Field *fields, int required_count,
                            size_t struct_size);

G_GNUC_PRINTF(2, 3) G_NORETURN void csv_die(const Record *record, const char *format, ...);

#endif
