/* What tells whether two packs were made from the same files in the same way. */
#ifndef BPKI_FINGERPRINT_H
#define BPKI_FINGERPRINT_H

#include "chunkspec/records/summary.h"
#include "packer/encode/digest.h"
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

/* `digests` are those of the source's files, in its order. */
void bpki_fingerprint(const song_source *source, const file_digest *digests, uint8_t fingerprint[FINGERPRINT_SIZE]);

/* The same, by reading every file. */
bpk_result bpki_read_fingerprint(const song_source *source, const song_reporter *reporter,
                                 uint8_t fingerprint[FINGERPRINT_SIZE], bpk_error *error);

#endif
