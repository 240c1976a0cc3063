/* Paths inside a song or an archive, whose separator is '/' on every system. os/paths.h is for paths on a disk. */
#ifndef BPKI_PATH_H
#define BPKI_PATH_H

#include "packer/song/base/text.h"

/* How many folders may lie on the way to a file: in a song, in an archive, or below a library's root. */
#define MAX_FOLDER_DEPTH 256u
#define PAST_FOLDER_DEPTH "passes the limit of 256 folders, one inside another"

/* Counts backslashes too, which may yet prove to be separators. */
static inline bool is_too_deep(const char *path) {
    size_t depth = 0;
    for (; *path && depth <= MAX_FOLDER_DEPTH; path++) {
        depth += *path == '/' || *path == '\\';
    }
    return depth > MAX_FOLDER_DEPTH;
}

/* Either part may be "". Returns malloc's memory, or NULL. */
char *bpki_path_join(const char *folder, const char *name);

const char *bpki_base_name(const char *path);

/* The length of all before the base name, with the last separator. */
static inline size_t folder_length_of(const char *path) {
    return (size_t)(bpki_base_name(path) - path);
}

/* The last component's last dot and what follows, or the end of the text. */
const char *bpki_extension(const char *path);

static inline size_t stem_length_of(const char *path) {
    return (size_t)(bpki_extension(path) - path);
}

/* As bpki_extension(), but all of ".tar.gz" and the like. */
const char *bpki_whole_extension(const char *path);

/* Whether the path starts with `folder`, which is "" or ends with '/'. */
static inline bool lies_in(const char *path, const char *folder) {
    return strncmp(path, folder, strlen(folder)) == 0;
}

/* Ignores case. The list ends with NULL. */
bool bpki_has_extension(const char *path, const char *const *extensions);

/* Makes "kick~2.wav" of "kick.wav". Returns malloc's memory, or NULL. */
char *bpki_numbered_name(const char *path, uint32_t number);

/* Whether the path is relative, and made only of real names: no "", "." or "..". */
bool bpki_path_stays_inside(const char *path);

/* Rewrites a path in place without its "", "." and ".." components. Returns false if it leads out of its folder. */
bool bpki_path_tidy(char *path);

/* Takes from the start of `path` as many folders as the first `length` bytes of `model` have, which may be `path`. */
void bpki_drop_folders(char *path, const char *model, size_t length);

static inline bool has_drive_letter(const char *path) {
    return ascii_upper(path[0]) >= 'A' && ascii_upper(path[0]) <= 'Z' && path[1] == ':';
}

void bpki_turn_backslashes(char *path);

#endif
