/* What the user asked for. */
#ifndef SETTINGS_H
#define SETTINGS_H

#include "base/text.h"

typedef const char *SettingTEXT;                            /* "" if it was not given */
typedef double SettingNUMBER, SettingPERCENT, SettingWHOLE; /* NaN if it was not given */
typedef bool SettingFLAG;

typedef struct {
#define SETTING(kind, name, use, value, help) Setting##kind name;
#include "base/settings.def"
#undef SETTING
    const char *command;
    GPtrArray *operands;
} Settings;

/* Splits at commas and spaces, but keeps the path of an existing file whole. */
GPtrArray *settings_list(const char *list);

/* The sizes in ascending order, without repeats, as an array of double. */
GArray *settings_sizes(const char *list);

typedef struct {
    const char *name;
    GPtrArray *values;
} Macro;

/* The macros of "TILE=8,16 DEPTH=2,4". */
GPtrArray *settings_macros(const char *list);

#endif
