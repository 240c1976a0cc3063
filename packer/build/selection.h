/* Which files of a source go into its pack. */
#ifndef BPKI_SELECTION_H
#define BPKI_SELECTION_H

#include "packer/song/source/source.h"

/* Takes out of the source what its options exclude, and gives charts the encoding that those ask for. */
void bpki_apply_reading_options(song_source *source);

/* Does that, takes out unused files if the options say so, and refuses a file that no pack can hold. */
bpk_result bpki_select_files(song_source *source, const song_reporter *reporter, bpk_error *error);

#endif
