/* What a library's packs can give back, known by the digests of the restored bytes. */
#ifndef BPKI_DIGEST_SET_H
#define BPKI_DIGEST_SET_H

#include "packer/encode/digest.h"
#include "packer/input/settings.h"
#include "packer/library/pack_list.h"

/* The start of a SHA-256, since a library has millions of files. */
typedef struct content_key {
    uint8_t bytes[20];
} content_key;

static inline content_key finish_key(running_digest *running) {
    uint8_t digest[DIGEST_SIZE];
    digest_finish(running, digest);
    content_key key;
    memcpy(key.bytes, digest, sizeof key.bytes);
    return key;
}

typedef struct proof_progress {
    const bpk_packer_options *options;
    const char *subject;
    uint64_t bytes_done, bytes_total;
} proof_progress;

static inline bpk_result advance_proof(proof_progress *progress, uint64_t bytes, bpk_error *error) {
    progress->bytes_done += bytes;
    uint64_t done = progress->bytes_done < progress->bytes_total ? progress->bytes_done : progress->bytes_total;
    return bpki_tell_progress(progress->options, progress->subject, done, progress->bytes_total, error);
}

/* Fills an empty buffer with a sorted array of keys. A damaged pack is reported, and counted as a fault of the list. */
bpk_result bpki_restore_holdings(pack_list *packs, proof_progress *progress, byte_buffer *keys, bpk_error *error);

bool bpki_is_held(const byte_buffer *keys, content_key key);

#endif
