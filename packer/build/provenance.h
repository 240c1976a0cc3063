/* What a summary says of how its pack came about: by which rules, from which source, and with which files added. */
#ifndef BPKI_PROVENANCE_H
#define BPKI_PROVENANCE_H

#include <bmspack/pack.h>

#include "packer/song/source/source.h"

/* Raise this whenever a song may be read or stored otherwise than before. A library run then packs older ones again. */
#define READING_REVISION 1u

static inline const song_summary *whole_summary(const bpk_pack *pack) {
    return (const song_summary *)bpk_pack_summary(pack);
}

static inline uint32_t reading_revision_of(const bpk_pack *pack) {
    return whole_summary(pack)->reading_revision;
}

static inline bool has_additions(const bpk_pack *pack) {
    return memcmp(whole_summary(pack)->origin, bpk_pack_summary(pack)->fingerprint, FINGERPRINT_SIZE) != 0;
}

/* Those of a version before 1.2, which leaves no mark on the files. */
static inline bool has_unmarked_additions(const bpk_pack *pack) {
    return has_additions(pack) && !whole_summary(pack)->lists_additions;
}

/* Less than READING_REVISION if sounds and images of an older pack have to stay as they are stored. */
uint32_t bpki_revision_to_write(const song_source *source);

/* Appends the `added_runs` of a summary. */
void bpki_encode_added_runs(const song_source *source, byte_buffer *runs);

/* Gives malloc's memory, or NULL: for each file of the pack, whether it is marked as added. */
bool *bpki_decode_added_runs(const bpk_pack *pack, bpk_error *error);

#endif
