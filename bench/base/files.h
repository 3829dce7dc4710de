/* Files and folders. A failure is fatal. */
#ifndef FILES_H
#define FILES_H

#include "base/text.h"

bool exists(const char *path);
const char *read_file(const char *path);
void make_folder(const char *path);

/* Replaces the file whole or not at all. */
void write_file(const char *path, const char *contents);

const char *folder_of(const char *path);
const char *name_of(const char *path);
const char *absolute(const char *path);

/* Returns the absolute path without symbolic links; or only normalized, if it does not exist. */
const char *resolve_links(const char *path);

/* Returns the part of `path` below `directory`, or null if it is not below it. */
const char *get_relative_path(const char *path, const char *directory);

/* The path by which a child can open what this process holds open, even if it has been deleted. */
const char *descriptor_path(int descriptor);

/* Creates a file in memory, and returns such a path. */
const char *memory_file(int *descriptor);

/* The folder that holds variants/, quiz/, mk/ and scripts/. */
const char *home(void);
const char *own_path(void);

/* Where `make setup` installs without root. scripts/find.sh has the same. */
const char *own_tools(void);

#endif
