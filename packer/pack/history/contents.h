/* What a pack can give back, known by the bytes of its files and not by their names. */
#ifndef BPKI_CONTENTS_H
#define BPKI_CONTENTS_H

#include "packer/build/fingerprint.h"
#include "packer/song/base/table.h"

/* A file is known by this much of its digest. A version lists thousands, so each byte counts. */
#define CONTENT_KEY_SIZE 12u

typedef struct pack_contents {
    const bpk_pack *pack; /* NULL holds nothing */
    const song_reporter *reporter;
    uint32_t threads;
    /* By file: the digest of its original, or where the pack has not kept that, of its samples or pixels. It is all
     * zeroes while it is not known. */
    file_digest *digests;
    lookup_table files; /* by key */
    bool has_decoded_keys;
} pack_contents;

static inline bool is_known(const file_digest *digest) {
    return memcmp(digest->bytes, (uint8_t[CONTENT_KEY_SIZE]){0}, CONTENT_KEY_SIZE) != 0;
}

static inline bool keys_are_equal(const file_digest *a, const file_digest *b) {
    return memcmp(a->bytes, b->bytes, CONTENT_KEY_SIZE) == 0;
}

/* Knows no digest yet. The caller may fill in those that it has. Close the contents after a failure too. */
bpk_result bpki_contents_open(pack_contents *contents, const bpk_pack *pack, const song_reporter *reporter,
                              uint32_t threads, bpk_error *error);
void bpki_contents_close(pack_contents *contents);

/* Reads each file whose digest is not known. That of a damaged one stays so, which is no failure. */
bpk_result bpki_contents_read(pack_contents *contents, bpk_error *error);

/* Gives the file with this key, or BPK_NO_FILE, once the contents have been read. The key of samples or pixels is also
 * that of an original which decodes to them. */
bpk_result bpki_contents_find(pack_contents *contents, const file_digest *key, bool is_decoded, bpk_file_id *file,
                              bpk_error *error);

#endif
