/* Describes a struct's members by name, so that one piece of code reads and writes any of them:
 * as the cells of a CSV file, or as lines of "name value". */
#ifndef FIELDS_H
#define FIELDS_H

#include "base/text.h"

typedef struct {
    const char *name; /* null ends a table of fields */
    size_t offset;
    enum { FIELD_TEXT, FIELD_REAL, FIELD_COUNT, FIELD_CHOICE } type;
    const char *const *choices; /* an enum's names, in order */
} Field;

/* A member is a `const char *`, a double, or an enum. Without a value it is "", NaN or the enum's
 * first. */
#define FIELD_AS(name, record, member) \
    {name, offsetof(record, member), \
     _Generic(((record *)0)->member, const char *: FIELD_TEXT, double: FIELD_REAL), NULL}
#define FIELD(record, member) FIELD_AS(#member, record, member)
#define COUNT_FIELD(record, member) \
    {#member, offsetof(record, member), _Generic(((record *)0)->member, double: FIELD_COUNT), NULL}
#define CHOICE_FIELD(record, member, names) {#member, offsetof(record, member), FIELD_CHOICE, names}

#define FIELD_VALUE(type, record, field) (*(type *)((char *)(record) + (field)->offset))

/* The place of a word among the choices, in any letter case; -1 if it is none of them. */
int choice_of(const char *const *choices, const char *word);

/* "" for a member without a value. */
const char *field_text(const Field *field, const void *record);

void fields_clear(const Field *fields, void *record);

/* Sets the members that the lines name, and passes over the other lines. */
void fields_read(const Field *fields, void *record, const GPtrArray *lines);

/* A line for each member that has a value. */
const char *fields_write(const Field *fields, const void *record);

/* What follows `name` in a line of "name value"; null if the line has another name. */
const char *line_value(const char *line, const char *name);

#endif
