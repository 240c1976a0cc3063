/* What tells whether two packs were made from the same files in the same way. */
#ifndef BPKI_FINGERPRINT_H
#define BPKI_FINGERPRINT_H

#include "chunkspec/records/summary.h"
#include "packer/base/digest.h"
#include "packer/source/source.h"

typedef struct file_digest {
    uint8_t bytes[DIGEST_SIZE];
} file_digest;

/* `digests` are those of the source's files, in its order. */
void bpki_fingerprint(const song_source *source, const file_digest *digests, uint8_t fingerprint[FINGERPRINT_SIZE]);

#endif
