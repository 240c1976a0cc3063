/* The first chunk of every pack. */
#ifndef BPKI_HEAD_H
#define BPKI_HEAD_H

#include "chunkspec/base/buffer.h"
#include "chunkspec/input.h"

#define HEAD_SIZE 64u

typedef struct pack_head {
    uint32_t size;    /* of this chunk, which a later version may lengthen */
    uint32_t version; /* that a reader needs */
    uint64_t pack_size;
    uint64_t index_offset; /* the index runs from here to the end of the pack */
    uint32_t index_size;   /* inflated */
    uint32_t index_crc;    /* of the whole chunk */
    uint32_t summary_size; /* without its header; 0 in a pack with no song */
    uint32_t summary_crc;
} pack_head;

static inline size_t stored_index_size(const pack_head *head) {
    return (size_t)(head->pack_size - head->index_offset);
}

/* Whether its sizes and offsets fit together. */
bool bpki_head_is_valid(const pack_head *head);

void bpki_head_encode(byte_buffer *out, const pack_head *head);

/* Reads and checks the head, and that the input is long enough for the pack. */
bpk_result bpki_head_read(const pack_input *input, pack_head *head, bpk_error *error);

/* Whether what is left of a damaged head shows that it was written for another index than `found` describes. */
bool bpki_head_remains_disown(const uint8_t remains[HEAD_SIZE], const pack_head *found);

/* Whether a file that starts with these bytes is a pack, of any version. */
bool bpki_head_has_signature(const uint8_t bytes[HEAD_SIZE]);

#endif
