/* Telling a song's folder from one that only has songs below it. */
#ifndef BPKI_SONG_RULES_H
#define BPKI_SONG_RULES_H

#include "packer/song/base/table.h"
#include "packer/song/source/file_kinds.h"
#include "packer/song/source/walk.h"

/* Whether a chart lies directly in the folder that the walk has come to. */
bool bpki_holds_a_chart(const walk_entry *folder);

/* The same for the folder at `path`. It looks no deeper. */
bool bpki_is_chart_folder(const char *path);

/* Fails, saying what to do instead, unless the folder is a song's. */
bpk_result bpki_require_song_folder(const char *path, bpk_error *error);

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
