/* What tells whether two packs were made from the same files in the same way. */
#ifndef BPKI_FINGERPRINT_H
#define BPKI_FINGERPRINT_H

#include "chunkspec/records/summary.h"
#include "packer/encode/digest.h"
#include "packer/song/media/stored_file.h"
#include "packer/song/source/source.h"

typedef struct file_digest {
    uint8_t bytes[DIGEST_SIZE];
} file_digest;

static inline bool digests_are_equal(const file_digest *a, const file_digest *b) {
    return memcmp(a->bytes, b->bytes, DIGEST_SIZE) == 0;
}

static inline bool fingerprints_are_equal(const uint8_t a[FINGERPRINT_SIZE], const uint8_t b[FINGERPRINT_SIZE]) {
    return memcmp(a, b, FINGERPRINT_SIZE) == 0;
}

/* Reads the file piece by piece. `reporter`, unless it is NULL, may cancel that. */
bpk_result bpki_digest_file(const song_source *source, const source_file *file, const song_reporter *reporter,
                            file_digest *digest, bpk_error *error);

/* Gives those of all the source's files, in malloc's memory. */
bpk_result bpki_digest_files(const song_source *source, const song_reporter *reporter, file_digest **digests,
                             bpk_error *error);

/* For a file whose original is not to be had. */
bpk_result bpki_digest_stored_form(const stored_file *stored, file_digest *digest, bpk_error *error);

/* Of all the chunks that bmspack does not define, or all zeroes if the pack has none. */
file_digest bpki_digest_foreign_chunks(const bpk_pack *pack);

/* Of the chunk with this number in the index. Returns false unless it is a game's or a later version's. */
bool bpki_digest_foreign_chunk(const bpk_pack *pack, uint32_t number, file_digest *digest);

/* `digests` are those of the source's files, in its order. The foreign chunks of `chunks_from`, unless that is NULL,
 * are input too. */
void bpki_fingerprint(const song_source *source, const file_digest *digests, const bpk_pack *chunks_from,
                      uint8_t fingerprint[FINGERPRINT_SIZE]);

#endif
