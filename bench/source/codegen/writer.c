#include "source/codegen/writer.h"

enum { LINE_WIDTH = 96, MAX_INDENT_UNIT = 4 };

Writer create_writer(const Target *target, int depth) {
    const char *margin = file_get_indent(target->file, target->nest->span.begin), *unit = "    ";
    EACH_NODE (node, target->nest) {
        const char *indent =
            node->file == target->file ? file_get_indent(target->file, node->span.begin) : "";
        if (node->kind != NODE_BLOCK && g_str_has_prefix(indent, margin) &&
            strlen(indent) > strlen(margin)) {
            unit =
                strlen(indent) - strlen(margin) <= MAX_INDENT_UNIT ? indent + strlen(margin) : unit;
            break;
        }
    }
    return (Writer){target, g_string_new(""), margin, unit, depth};
}

static void write_indent(Writer *writer) {
    g_string_append(writer->code, writer->margin);
    for (int i = 0; i < writer->depth; i++)
        g_string_append(writer->code, writer->indent_unit);
}

void write_line(Writer *writer, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *line = g_strdup_vprintf(format, values);
    va_end(values);
    writer->depth -= *line == '}';
    write_indent(writer);
    g_string_append_printf(writer->code, "%s\n", line);
    writer->depth += g_str_has_suffix(line, "{");
}

void write_comment(Writer *writer, const char *sentences) {
    /* The sentences can quote the user's code, which must neither end the comment nor open one. */
    g_autoptr(GPtrArray) words =
        split(replace(replace(sentences, "*/", "* /"), "/*", "/ *"), " \n");
    const char *line = "/*";
    EACH (const char, word, words) {
        if (word_index && strlen(writer->margin) + strlen(line) + strlen(word) > LINE_WIDTH - 3) {
            write_line(writer, "%s", line);
            line = " *";
        }
        line = text("%s %s", line, word);
    }
    write_line(writer, "%s */", line);
}

void write_pragma(Writer *writer, const char *words) {
    const Target *target = writer->target;
    gsize start = writer->code->len;
    if (*file_get_indent(target->file, target->span.begin) &&
        !target->file->unit->codebase->is_kernel)
        write_indent(writer);
    g_string_append(writer->code, "#pragma omp");
    g_autoptr(GPtrArray) pieces = split(replace(words, ") ", ")\n"), "\n");
    EACH (const char, piece, pieces) {
        if (piece_index && writer->code->len - start + strlen(piece) > LINE_WIDTH) {
            start = g_string_append(writer->code, " \\\n")->len;
            write_indent(writer);
            g_string_append(writer->code, "   ");
        }
        g_string_append_printf(writer->code, " %s", piece);
    }
    g_string_append_c(writer->code, '\n');
}

void write_unroll_pragma(Writer *writer, int factor) {
    writer->needs_openmp_51 = true;
    write_pragma(writer, factor ? text("unroll partial(%d)", factor) : "unroll full");
}

static size_t measure_indent(const char *line) {
    return strspn(line, " \t");
}

/* A line that continues a string literal or a directive keeps its own white space. */
static bool is_continuation(char **lines, char **line) {
    return line > lines && g_str_has_suffix(line[-1], "\\");
}

void write_source(Writer *writer, const char *code, guint offset) {
    const SourceFile *file = writer->target->file;
    g_auto(GStrv) lines = g_strsplit(code, "\n", -1);
    bool indents_pragmas =
        *file_get_indent(file, writer->target->span.begin) && !file->unit->codebase->is_kernel;
    bool starts_with_code = lines[0] && !strchr("#", lines[0][strspn(lines[0], " \t\r")]);
    size_t margin = starts_with_code ? strlen(file_get_indent(file, offset)) : G_MAXINT;
    for (char **line = lines; *line; line++)
        if (*g_strchomp(*line) && line > lines && (*line)[measure_indent(*line)] != '#' &&
            !is_continuation(lines, line))
            margin = MIN(margin, measure_indent(*line));
    for (char **line = lines; *line; line++) {
        bool is_verbatim = is_continuation(lines, line) || (**line == '#' && !indents_pragmas);
        if (!**line && !is_verbatim)
            continue;
        if (!is_verbatim)
            write_indent(writer);
        size_t skipped = is_verbatim     ? 0
                         : line == lines ? measure_indent(*line)
                                         : MIN(margin, measure_indent(*line));
        g_string_append_printf(writer->code, "%s\n", *line + skipped);
    }
}

const char *format_declarator(const char *type, const char *name) {
    return text("%s%s%s", type, g_str_has_suffix(type, "*") ? "" : " ", name);
}

const char *format_product(const char *value, int factor) {
    return factor == 1 ? value : text("%s * %d", value, factor);
}
