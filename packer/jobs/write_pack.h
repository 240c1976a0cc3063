/* The end of every job that makes a pack. */
#ifndef BPKI_WRITE_PACK_H
#define BPKI_WRITE_PACK_H

#include "packer/source/source.h"

/* Packs a source whose files have been selected, in place of any pack at `output`. It may close the source, which can
 * be that very pack: Windows does not replace a file that is open. */
bpk_result bpki_write_pack(song_source *source, const char *output, song_reporter *reporter, bpk_error *error);

#endif
