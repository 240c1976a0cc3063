/* Taking a song out of an archive. */
#ifndef BPKI_ARCHIVE_SONGS_H
#define BPKI_ARCHIVE_SONGS_H

#include "packer/input/archive.h"
#include "packer/song/open/entries.h"

/* Fills an empty source with the files below `root`, which is "" or ends with '/', and expands them. The source is
 * good for as long as the archive is open. */
bpk_result bpki_take_archived_song(song_archive *archive, const char *root, song_bounds bounds, song_source *song,
                                   song_reporter *reporter, bpk_error *error);

/* ---- An archive that is given by itself, as a SOURCE or an addition. */

/* Adds to the source the files of the one song in the archive at `path`. For an addition it need hold no chart. */
bpk_result bpki_list_archived_song(song_source *source, const char *path, song_reporter *reporter, bpk_error *error);

#endif
