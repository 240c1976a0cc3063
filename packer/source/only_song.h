/* An archive that is given by itself, as a SOURCE or an addition. */
#ifndef BPKI_ONLY_SONG_H
#define BPKI_ONLY_SONG_H

#include "packer/source/source.h"

/* Adds to the source the files of the one song in the archive at `path`. For an addition it need hold no chart. */
bpk_result bpki_list_archived_song(song_source *source, const char *path, song_reporter *reporter, bpk_error *error);

#endif
