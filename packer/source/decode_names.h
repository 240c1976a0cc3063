/* From the bytes that name a file on disk or in an archive to its name in the song. */
#ifndef BPKI_DECODE_NAMES_H
#define BPKI_DECODE_NAMES_H

#include "packer/source/source.h"

/* Gives a name to each file that has none, by decoding its disk name. An archive's entry also gets the disk name that
 * it is to unpack under: decoded and tidied, and spelt as the archive's charts spell it, or else as the archive does.
 */
bpk_result bpki_decode_names(song_source *source, bpk_error *error);

#endif
