/* Opening a pack that may be damaged, for the sake of its files. */
#ifndef BPKI_SALVAGE_H
#define BPKI_SALVAGE_H

#include <bmspack/pack.h>

/* Whether a failure to read from a pack may come of damage. A bad sector shows as an error of the disk. */
static inline bool may_be_damage(bpk_result result) {
    return result == BPK_ERROR_CORRUPT || result == BPK_ERROR_NOT_A_PACK || result == BPK_ERROR_IO;
}

/* Opens the pack with whatever stands in for its damaged parts. `damage` gets the first fault that was worked around,
 * or a result of BPK_OK. Each file is still checked as it is read. If the summary is lost, the pack has one that lists
 * no charts. Fails as bpk_pack_open_file() does, if nothing can be saved. */
bpk_result bpki_pack_salvage(const char *path, bpk_pack **pack, bpk_error *damage, bpk_error *error);

#endif
