/* Prepares a planned song's files on all cores, and writes them in the plan's order. */
#ifndef BPKI_ASSEMBLE_H
#define BPKI_ASSEMBLE_H

#include "packer/build/fingerprint.h"
#include "packer/song/open/plan.h"

/* All that goes into a pack. */
typedef struct pack_parts {
    song_plan *plan;
    const bpk_pack *chunks_from; /* whose chunks of a game or a later version are copied, or NULL */
    byte_cursor version_list;    /* only for a pack of another's history */
} pack_parts;

/* Completes the plan's summary on the way. `write` takes the pack's bytes, and `digests` those of the source's files.
 */
bpk_result bpki_assemble_parts(pack_parts parts, bpk_write_fn write, void *user, file_digest *digests,
                               bpk_error *error);

/* The same for a song whose digests are not wanted. */
bpk_result bpki_assemble(song_plan *plan, bpk_write_fn write, void *user, bpk_error *error);

#endif
