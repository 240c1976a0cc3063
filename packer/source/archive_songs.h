/* The songs in an expanded archive. */
#ifndef BPKI_ARCHIVE_SONGS_H
#define BPKI_ARCHIVE_SONGS_H

#include "packer/source/source.h"

typedef struct song_roots {
    byte_buffer folders; /* each a text that is "" or ends in '/' */
    uint32_t count;
} song_roots;

/* Fills zeroed roots. Free their `folders` after a failure too. */
bpk_result bpki_find_archive_songs(const song_source *archive, song_roots *roots, bpk_error *error);

/* Warns of the archive's files that belong to none of those songs, if there are any songs. */
void bpki_report_outside_songs(const song_source *archive, const song_roots *roots, song_reporter *reporter);

/* Lists one of those songs in `song`, which can be read for as long as the archive's spool is open. */
bpk_result bpki_select_archive_song(const song_source *archive, const char *root, song_source *song, bpk_error *error);

/* Adds to the source the files of the one song in the archive at `path`. */
bpk_result bpki_list_archived_song(song_source *source, const char *path, song_reporter *reporter, bpk_error *error);

#endif
