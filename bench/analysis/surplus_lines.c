#include "analysis/surplus_lines.h"

enum { MAX_FORMATS = 4096 };

typedef struct {
    guint hash; /* the key */
    guint64 line_counts[MAX_REFERENCE_RUNS + 1];
    bool expects_nan;
} LineFormat;

static guint hash_words(const OutputLine *line) {
    guint hash = line->tokens->len > 0;
    for (int i = 0; i < (int)line->tokens->len; i++) {
        const OutputToken *token = output_line_get_token(line, i);
        for (guint j = 0; token->kind == TOKEN_WORD && j < token->length; j++)
            hash = hash * 33 + (guchar)token->start[j];
    }
    return hash;
}

static guint64 count_lines(const char *path) {
    guint64 line_count = 0;
    OutputLine line = output_line_open(path);
    while (output_line_read(&line))
        line_count++;
    output_line_close(&line);
    return line_count;
}

static void count_formats(GHashTable *formats, const OutputFiles *files, int run) {
    bool is_reference = run < files->reference_count;
    OutputLine line =
        output_line_open(is_reference ? files->reference_paths[run] : files->patched_path);
    while (output_line_read(&line)) {
        output_line_tokenize(&line);
        guint hash = hash_words(&line);
        LineFormat *format = g_hash_table_lookup(formats, &hash);
        if (!format && is_reference && g_hash_table_size(formats) < MAX_FORMATS) {
            format = NEW(LineFormat, hash);
            g_hash_table_add(formats, format);
        }
        if (format) {
            format->line_counts[run]++;
            format->expects_nan |= is_reference && output_line_has_nan(&line);
        }
    }
    output_line_close(&line);
}

GHashTable *surplus_lines_find(const OutputFiles *files) {
    guint64 first_count = files->reference_count > 1 ? count_lines(files->reference_paths[0]) : 0;
    bool count_varies = false;
    for (int run = 1; run < files->reference_count && !count_varies; run++)
        count_varies = count_lines(files->reference_paths[run]) != first_count;
    if (!count_varies)
        return NULL;
    GHashTable *formats = g_hash_table_new_full(g_int_hash, g_int_equal, g_free, NULL);
    for (int run = 0; run <= files->reference_count; run++)
        count_formats(formats, files, run);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, formats);
    for (void *key; g_hash_table_iter_next(&iterator, &key, NULL);) {
        guint64 *counts = ((LineFormat *)key)->line_counts;
        guint64 kept_count = counts[files->reference_count];
        bool varies = false;
        for (int run = 0; run < files->reference_count; run++) {
            varies |= counts[run] != counts[0];
            kept_count = MIN(kept_count, counts[run]);
        }
        for (int run = 0; run <= files->reference_count; run++)
            counts[run] = kept_count;
        if (!varies)
            g_hash_table_iter_remove(&iterator);
    }
    return formats;
}

bool surplus_lines_consume(GHashTable *formats, int run, const OutputLine *line) {
    guint hash = hash_words(line);
    LineFormat *format = g_hash_table_lookup(formats, &hash);
    if (!format)
        return false;
    if (!format->line_counts[run])
        return format->expects_nan || !output_line_has_nan(line);
    format->line_counts[run]--;
    return false;
}
