/* What a file's name says that it is. Case makes no difference. */
#ifndef BPKI_SONG_RULES_H
#define BPKI_SONG_RULES_H

#include "packer/song/base/table.h"

#include <stdbool.h>

#define NO_CHART "no chart (.bms, .bme, .bml, .pms or .bmson)"
#define OUTSIDE_SONGS "it lies in no song's folder"

/* Lists of extensions, in the order in which a missing file is looked for under them. Each ends with NULL. */
extern const char *const bpki_sound_extensions[], *const bpki_image_extensions[], *const bpki_video_extensions[];

/* macOS writes "._name" beside each file on foreign disks and in archives. */
bool bpki_is_sidecar(const char *path);
bool bpki_is_chart_name(const char *path);
bool bpki_is_pack_name(const char *path);

/* ---- What lies in a song's folder and yet is no part of it. */

/* Zeroed, they take in everything. */
typedef struct song_bounds {
    /* `name` is a path from the song's folder. A folder that is foreign is so with all that is in it. */
    bool (*is_foreign)(const void *user, const char *name);
    const void *user;
} song_bounds;

static inline bool is_foreign(song_bounds bounds, const char *name) {
    return bounds.is_foreign && bounds.is_foreign(bounds.user, name);
}

/* ---- The song in an archive that is one SOURCE: the topmost folder that directly holds a chart, with all that lies
 * below it. Names are paths from the top of the tree. */

/* Zeroed, it knows of no file. */
typedef struct song_finder {
    lookup_table chart_folders;
} song_finder;

void bpki_songs_note_file(song_finder *finder, const char *name);

/* Whether the name lies in a song, going by the files noted so far. If so, that song's folder is the name's first
 * `root_length` bytes, which are none or end in '/'. */
bool bpki_songs_find(const song_finder *finder, const char *name, size_t *root_length);

/* Fails if memory ran out on the way. */
bpk_result bpki_songs_close(song_finder *finder, bpk_error *error);

#endif
