/* SHA-256, through Nettle, which uses the processor's instructions for it: every byte of a song is hashed. */
#ifndef BPKI_DIGEST_H
#define BPKI_DIGEST_H

#include "chunkspec/base/cursor.h"

#include <nettle/sha2.h>

#define DIGEST_SIZE SHA256_DIGEST_SIZE

static inline void digest_bytes(byte_cursor bytes, uint8_t digest[DIGEST_SIZE]) {
    struct sha256_ctx context;
    sha256_init(&context);
    if (bytes.left > 0) {
        sha256_update(&context, bytes.left, bytes.at);
    }
    sha256_digest(&context, DIGEST_SIZE, digest);
}

#endif
