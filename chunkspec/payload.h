/* A leaf's data on its way into a pack: blocks that are already deflated and checksummed. Payloads can be prepared on
 * many threads for one writer. A zeroed payload is empty. */
#ifndef BPKI_PAYLOAD_H
#define BPKI_PAYLOAD_H

#include "chunkspec/records/index.h"

#define LEVEL_STORE 0
#define LEVEL_DEFAULT 6
/* Large enough that starting deflate again costs nothing, and small enough to check in the cache. */
#define PAYLOAD_BLOCK_SIZE (1u << 20)

typedef struct chunk_payload {
    byte_buffer bytes;
    byte_buffer blocks; /* of data_block */
    uint8_t alignment_log2;
} chunk_payload;

static inline uint32_t payload_block_count(const chunk_payload *payload) {
    return (uint32_t)ITEM_COUNT(payload->blocks, data_block);
}

static inline const data_block *payload_blocks(const chunk_payload *payload) {
    return ITEMS(payload->blocks, data_block);
}

static inline bool payload_failed(const chunk_payload *payload) {
    return payload->bytes.failed || payload->blocks.failed;
}

/* Adds one block of 1 byte to under 4 GiB, deflated at `level` if that is worth inflating and leaves at least
 * `min_stored` bytes. */
void bpki_payload_add_block(chunk_payload *payload, const void *data, size_t size, int level, size_t min_stored);

/* Adds any amount of data, in as many blocks as it takes. */
void bpki_payload_add(chunk_payload *payload, const void *data, size_t size, int level);

/* The stored bytes of its first blocks. */
size_t bpki_payload_size(const chunk_payload *payload, uint32_t block_count);

/* Adds another's blocks from `first` up to `end`, as they are stored. */
void bpki_payload_append(chunk_payload *payload, const chunk_payload *from, uint32_t first, uint32_t end);

void bpki_payload_free(chunk_payload *payload);

#endif
