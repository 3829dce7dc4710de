/* Prints host values and array sections. */
#ifndef VALUE_PRINTER_H
#define VALUE_PRINTER_H

#include "source/ir/host_value.h"

const char *print_value(const HostValue *value);
const char *print_section(Section section);

/* Returns the section's size in bytes, as an expression of type double. */
const char *print_section_bytes(Section section);

/* Returns the test that two sections have no byte in common. */
const char *print_disjoint_sections(Section a, Section b);

#endif
