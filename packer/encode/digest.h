/* SHA-256, through Nettle, which uses the processor's instructions: every byte of a song is hashed. */
#ifndef BPKI_DIGEST_H
#define BPKI_DIGEST_H

#include "chunkspec/base/cursor.h"
#include "chunkspec/base/sink.h"
#include "packer/song/base/cancel.h"

#include <nettle/sha2.h>
#include <nettle/version.h>

#define DIGEST_SIZE SHA256_DIGEST_SIZE
#define DIGEST_PIECE (1u << 20)

/* Before version 4, Nettle is also told how much of the digest to write. */
#if NETTLE_VERSION_MAJOR >= 4
#define DIGEST_OUTPUT(size, digest) digest
#else
#define DIGEST_OUTPUT(size, digest) size, digest
#endif

typedef struct sha256_ctx running_digest;

static inline running_digest digest_start(void) {
    running_digest running;
    sha256_init(&running);
    return running;
}

static inline void digest_add(running_digest *running, byte_cursor bytes) {
    if (bytes.left > 0) {
        sha256_update(running, bytes.left, bytes.at);
    }
}

static inline void digest_add_text(running_digest *running, const char *text) {
    digest_add(running, cursor_over(text, strlen(text) + 1));
}

static inline void digest_add_number(running_digest *running, uint64_t number) {
    uint8_t bytes[sizeof number];
    store_little_endian(bytes, number, sizeof bytes);
    digest_add(running, cursor_over(bytes, sizeof bytes));
}

static inline void digest_finish(running_digest *running, uint8_t digest[DIGEST_SIZE]) {
    sha256_digest(running, DIGEST_OUTPUT(DIGEST_SIZE, digest));
}

static inline void digest_bytes(byte_cursor bytes, uint8_t digest[DIGEST_SIZE]) {
    running_digest running = digest_start();
    for (size_t size; (size = bytes.left < DIGEST_PIECE ? bytes.left : DIGEST_PIECE) && !bpki_is_cancelled(size);) {
        digest_add(&running, take_part(&bytes, size));
    }
    digest_finish(&running, digest);
}

static inline bpk_result take_into_digest(void *running, const uint8_t *data, size_t size, bpk_error *error) {
    (void)error;
    digest_add(running, cursor_over(data, size));
    return BPK_OK;
}

static inline byte_sink digest_sink(running_digest *running) {
    return (byte_sink){take_into_digest, running};
}

#endif
