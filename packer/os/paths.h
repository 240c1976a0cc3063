/* Paths on a disk, where Windows also has '\' and drives. A function that returns `char *` gives malloc's memory, or
 * NULL if there is none. */
#ifndef BPKI_OS_PATHS_H
#define BPKI_OS_PATHS_H

#include "packer/base/path.h"

/* Either part may be "". */
char *bpki_disk_join(const char *folder, const char *name);

/* What follows the last separator. */
const char *bpki_disk_base_name(const char *path);

/* The path without the separators that end it. */
char *bpki_disk_trim(const char *path);

/* What a source's output is named after: a folder's own name, or a file's without its extension. */
char *bpki_disk_stem(const char *path);

/* Makes a folder and those above it. */
bpk_result bpki_make_folders(const char *path, bpk_error *error);

#endif
