/* From the bytes that name a file on disk or in an archive to its name in the song. */
#ifndef BPKI_DECODE_NAMES_H
#define BPKI_DECODE_NAMES_H

#include "packer/source/source.h"

/* Gives a name to each file that has none, by decoding its disk name. */
bpk_result bpki_decode_names(song_source *source, bpk_error *error);

#endif
