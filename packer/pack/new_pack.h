/* A pack that has been written out of sight and opened as a game would open it, and has no name yet. */
#ifndef BPKI_NEW_PACK_H
#define BPKI_NEW_PACK_H

#include "packer/build/assemble.h"
#include "packer/os/output.h"

/* Zeroed, it may be closed. */
typedef struct new_pack {
    output_file file;
    bpk_pack *pack;
    file_digest *digests; /* of its files, by their numbers, as they were read */
} new_pack;

/* Writes what `parts` describes, to take the name `path` later. Close the pack after a failure too. */
bpk_result bpki_new_pack_write(new_pack *made, pack_parts parts, const char *path, bpk_error *error);

/* Gives the pack its name if `result` is BPK_OK, and else leaves no trace of it. Returns the outcome. */
bpk_result bpki_new_pack_close(new_pack *made, bpk_result result, bpk_error *error);

#endif
