/* Paths and the names of files. A function that returns `char *` gives malloc's memory, or NULL if there is none. */
#ifndef BPKI_NAMES_H
#define BPKI_NAMES_H

#include "chunkspec/base/error.h"

char *bpki_format(const char *format, ...) BPKI_PRINTF(1, 2);

/* Either part may be "". */
char *bpki_path_join(const char *folder, const char *name);

const char *bpki_base_name(const char *path);

/* The last component's last dot and what follows, or the end of the text. */
const char *bpki_extension(const char *path);

/* Lists of extensions, in the order in which a missing file is looked for under them. Each ends with NULL. */
extern const char *const bpki_sound_extensions[], *const bpki_image_extensions[], *const bpki_video_extensions[];

/* Ignores case. */
bool bpki_has_extension(const char *path, const char *const *extensions);

/* macOS writes "._name" beside each file on foreign disks and in archives. */
bool bpki_is_sidecar(const char *path);
bool bpki_is_chart_name(const char *path);
bool bpki_is_archive_name(const char *path);

/* Whether the path is relative, and made only of real names: no "", "." or "..". */
bool bpki_path_stays_inside(const char *path);

/* Rewrites a path in place without its "", "." and ".." components. Returns false if it leads out of its folder. */
bool bpki_path_tidy(char *path);

static inline bool has_drive_letter(const char *path) {
    return (unsigned)((path[0] | 0x20) - 'a') < 26 && path[1] == ':';
}

void bpki_turn_backslashes(char *path);

/* Both take UTF-8. */
char *bpki_name_nfc(const char *name);

/* The same for all names that Windows, or a chart, takes for one file. */
char *bpki_name_key(const char *name);

#endif
