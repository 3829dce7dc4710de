#include "base/fields.h"

int choice_of(const char *const *choices, const char *word) {
    for (int place = 0; choices[place]; place++)
        if (!g_ascii_strcasecmp(choices[place], word))
            return place;
    return -1;
}

const char *field_text(const Field *field, const void *record) {
    if (field->type == FIELD_TEXT)
        return FIELD_VALUE(const char *, record, field);
    if (field->type == FIELD_CHOICE)
        return field->choices[FIELD_VALUE(int, record, field)];
    double number = FIELD_VALUE(double, record, field);
    return isfinite(number) ? text(field->type == FIELD_COUNT ? "%.0f" : "%.6g", number) : "";
}

static void set(const Field *field, void *record, const char *value) {
    char *end = NULL;
    double number = *value ? strtod(value, &end) : NAN;
    if (field->type == FIELD_TEXT)
        FIELD_VALUE(const char *, record, field) = value;
    else if (field->type == FIELD_CHOICE)
        FIELD_VALUE(int, record, field) = MAX(choice_of(field->choices, value), 0);
    else
        FIELD_VALUE(double, record, field) = end && *end ? NAN : number;
}

void fields_clear(const Field *fields, void *record) {
    for (const Field *field = fields; field->name; field++)
        set(field, record, "");
}

const char *line_value(const char *line, const char *name) {
    size_t length = strlen(name);
    if (strncmp(line, name, length) != 0 || (line[length] && line[length] != ' '))
        return NULL;
    return line + length + (line[length] == ' ');
}

void fields_read(const Field *fields, void *record, const GPtrArray *lines) {
    EACH (const char, line, lines)
        for (const Field *field = fields; field->name; field++)
            if (line_value(line, field->name))
                set(field, record, line_value(line, field->name));
}

const char *fields_write(const Field *fields, const void *record) {
    GString *lines = g_string_new("");
    for (const Field *field = fields; field->name; field++)
        if (*field_text(field, record))
            g_string_append_printf(lines, "%s %s\n", field->name,
                                   replace(field_text(field, record), "\n", " "));
    return keep(g_string_free(lines, false));
}
