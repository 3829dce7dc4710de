/* Writes lines of new code, indented like the code around a target. */
#ifndef WRITER_H
#define WRITER_H

#include "source/ir/target.h"

typedef struct {
    const Target *target;
    GString *code;
    const char *margin, *indent_unit; /* the nest's indentation, and one level more */
    int depth;
    bool needs_openmp_51;  /* the code has `omp unroll` */
    bool needs_omp_header; /* it calls the OpenMP API */
} Writer;

Writer create_writer(const Target *target, int depth);

/* A line that ends in { indents those after it, until one that starts with }. */
G_GNUC_PRINTF(2, 3) void write_line(Writer *writer, const char *format, ...);

void write_comment(Writer *writer, const char *sentences);

/* Writes `#pragma omp WORDS`, over several lines if it is long. */
void write_pragma(Writer *writer, const char *words);

/* Writes `#pragma omp unroll`: in full if `factor` is 0. */
void write_unroll_pragma(Writer *writer, int factor);

/* Writes lines of the user's code, whose first line starts at `offset` in the target's file. */
void write_source(Writer *writer, const char *code, guint offset);

/* Returns "TYPE NAME", without a space after a star. */
const char *format_declarator(const char *type, const char *name);

/* Returns "VALUE * FACTOR"; or `value`, if `factor` is 1. */
const char *format_product(const char *value, int factor);

#endif
