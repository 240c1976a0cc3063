/* The song in an archive that is one SOURCE: the topmost folder that directly holds a chart, with all that lies
 * below it. Names are paths from the top of the tree. */
#ifndef BPKI_SONGS_H
#define BPKI_SONGS_H

#include "packer/base/table.h"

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
