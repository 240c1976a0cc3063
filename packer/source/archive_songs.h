/* Taking a song out of an archive. */
#ifndef BPKI_ARCHIVE_SONGS_H
#define BPKI_ARCHIVE_SONGS_H

#include "packer/source/archive.h"
#include "packer/source/song_bounds.h"

/* Fills an empty source with the files below `root`, which is "" or ends with '/', and expands them. The source is
 * good for as long as the archive is open. */
bpk_result bpki_take_archived_song(song_archive *archive, const char *root, song_bounds bounds, song_source *song,
                                   song_reporter *reporter, bpk_error *error);

/* Reports an entry that belongs to none of the archive's songs. */
void bpki_report_outside_songs(const song_archive *archive, const char *name, song_reporter *reporter);

#endif
