/* Which files of a source go into its pack. */
#ifndef BPKI_SELECTION_H
#define BPKI_SELECTION_H

#include "packer/source/source.h"

/* Takes out of the source what its options leave out, and gives charts the encoding that those ask for. */
bpk_result bpki_select_files(song_source *source, const song_reporter *reporter, bpk_error *error);

#endif
