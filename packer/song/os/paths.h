/* Paths on a disk, where Windows also has '\' and drives. A function that returns `char *` gives malloc's memory, or
 * NULL if there is none. */
#ifndef BPKI_PATHS_H
#define BPKI_PATHS_H

#include "packer/song/base/path.h"

/* Either part may be "". */
char *bpki_disk_join(const char *folder, const char *name);

/* What follows the last separator. */
const char *bpki_disk_base_name(const char *path);

/* The path without the separators that end it. */
char *bpki_disk_trim(const char *path);

/* What a source's output is named after: a folder's own name, or a file's without its extension. */
char *bpki_disk_stem(const char *path);

/* Fills an empty buffer with a file, unless that has more than `limit` bytes. */
bpk_result bpki_read_whole_file(const char *path, uint64_t limit, byte_buffer *bytes, bpk_error *error);

/* Whether the two paths lead to one name in one folder. False if there is no telling. */
bool bpki_is_same_place(const char *path, const char *other);

/* Whether `path` is the folder with this real path, or lies below it. */
bool bpki_lies_below(const char *path, const char *real_folder);

/* Makes the folders that lead to a file. */
bpk_result bpki_make_folder_above(const char *path, bpk_error *error);

/* Makes a folder and those above it. */
bpk_result bpki_make_folders(const char *path, bpk_error *error);

#endif
