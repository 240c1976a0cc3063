/* Taking a song out of an archive. */
#ifndef BPKI_ARCHIVE_SONGS_H
#define BPKI_ARCHIVE_SONGS_H

#include "packer/input/archive.h"
#include "packer/song/source/file_kinds.h"
#include "packer/song/source/folder.h"
#include "packer/song/source/source.h"

/* Fills an empty source with the files below `root`, which is "" or ends with '/', and expands them. The source is
 * good for as long as the archive is open. */
bpk_result bpki_take_archived_song(song_archive *archive, const char *root, song_bounds bounds, song_source *song,
                                   song_reporter *reporter, bpk_error *error);

/* Reports an entry that belongs to none of the archive's songs. */
void bpki_report_outside_songs(const song_archive *archive, const char *name, song_reporter *reporter);

/* ---- An archive that is given by itself, as a SOURCE or an addition. */

/* Adds to the source the files of the one song in the archive at `path`. For an addition it need hold no chart. */
bpk_result bpki_list_archived_song(song_source *source, const char *path, song_reporter *reporter, bpk_error *error);

#endif
