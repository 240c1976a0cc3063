/* The index: one entry for each chunk between the head and the index, in file order. Offsets are not stored. They
 * follow from the sizes, so no index can describe chunks that overlap or leave a gap. */
#ifndef BPKI_INDEX_H
#define BPKI_INDEX_H

#include "chunkspec/base/deflate.h"
#include "chunkspec/format.h"
#include "chunkspec/records/head.h"

#define MAX_ALIGNMENT_LOG2 12u

/* A leaf's data is a run of blocks, each checked and inflated on its own. */
typedef struct data_block {
    uint64_t offset; /* in the pack; unused while writing */
    uint32_t stored_size;
    uint32_t size; /* above stored_size if the block is deflated */
    uint32_t crc;  /* of the stored bytes */
} data_block;

static inline bool block_is_valid(const data_block *block) {
    return block->stored_size > 0 && block->size >= block->stored_size &&
           block->size <= (uint64_t)block->stored_size * MAX_INFLATE_RATIO;
}

typedef struct index_entry {
    bpk_chunk chunk; /* first, so that the public pointer is also the entry's */
    byte_cursor attributes;
    const data_block *blocks;
    uint64_t data_offset;
    uint32_t block_count;
    uint32_t descendant_count;
    uint32_t next_in_bucket; /* the reader's name table: an entry number plus 1, or 0 */
    uint8_t depth;
    uint8_t alignment_log2;
} index_entry;

typedef struct pack_index {
    index_entry *entries;
    data_block *blocks;
    uint32_t entry_count;
} pack_index;

/* Where the data of a leaf starts, if its header is at `offset`. */
static inline uint64_t aligned_data_offset(uint64_t offset, uint8_t alignment_log2) {
    uint64_t mask = ((uint64_t)1 << alignment_log2) - 1;
    return (offset + CHUNK_HEADER_SIZE + mask) & ~mask;
}

/* Takes the type, name, depth and, of a leaf, the alignment, attributes and blocks. */
void bpki_index_entry_encode(byte_buffer *entries, const index_entry *entry);
void bpki_index_encode(byte_buffer *out, const byte_buffer *entries, uint32_t entry_count, uint32_t block_count);

/* Names and attributes point into `in`. The caller frees the two arrays, after a failure too. */
bpk_result bpki_index_decode(byte_cursor in, const pack_head *head, const memory_heap *heap, pack_index *index,
                             bpk_error *error);

/* The head vouches for the index. A seal, which is a CRC after the entries, does so when the head is lost. */
void bpki_index_seal(byte_buffer *index);

typedef enum index_seal { SEAL_ABSENT, SEAL_WHOLE, SEAL_BROKEN } index_seal;

index_seal bpki_index_check_seal(byte_cursor in);

#endif
