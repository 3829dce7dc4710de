/* report.html, with everything in it. */
#ifndef PAGE_H
#define PAGE_H

#include "results/setup.h"

typedef struct {
    const char *folder;
    GPtrArray *rankings;
    GPtrArray *contests;  /* those rankings that are not of a program's region alone */
    GPtrArray *originals; /* a program's rows as it was written */
    GPtrArray *figures;   /* already drawn into the folder's plots/ */
    const Setup *setup;
} PageContents;

void page_write(const PageContents *contents);

#endif
