/* The end of every job that makes a pack. */
#ifndef BPKI_WRITE_PACK_H
#define BPKI_WRITE_PACK_H

#include "packer/jobs/pack_lock.h"
#include "packer/source/source.h"

/* Packs a source whose files have been selected, in place of any pack at `output`, which is set aside if it has to be.
 * It may close the source's pack, which can be that very one: Windows does not replace a file that is open. */
bpk_result bpki_write_pack(song_source *source, const char *output, song_reporter *reporter, bpk_error *error);

/* The same for a change to the locked pack itself, which is the source's. */
bpk_result bpki_rewrite_pack(song_source *source, const pack_lock *lock, song_reporter *reporter, bpk_error *error);

#endif
