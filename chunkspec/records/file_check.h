/* The one judge of a file's record, for the packer before it writes one and the runtime before it believes one. */
#ifndef BPKI_FILE_CHECK_H
#define BPKI_FILE_CHECK_H

#include "chunkspec/records/file.h"
#include "chunkspec/records/index.h"

/* The chunk of a file that holds its own data. */
typedef struct file_chunk {
    uint16_t type;
    const data_block *blocks;
    uint32_t block_count;
    uint64_t stored_size; /* with its header */
} file_chunk;

typedef enum file_verdict {
    FILE_VALID,
    /* Version 1.0 wrote these two, and could not read them: images that deflate to too few bytes for their pixels. */
    FILE_OVERDENSE,         /* no more so than a whole run-length TGA can be */
    FILE_OVERDENSE_AND_CUT, /* its pixels are not to be believed, but it can be restored */
    FILE_INVALID
} file_verdict;

typedef struct media_extent {
    uint64_t frame_count, decoded_size;
} media_extent;

/* Checks every size that a reader might allocate from against the bytes that back it. */
file_verdict bpki_file_check(const file_record *record, const file_chunk *chunk, media_extent *extent);

/* An empty Ogg page is 27 bytes from 3, and a comment header is shared, so the bound is loose on purpose. */
static inline uint64_t largest_original(uint64_t decoded_size, uint64_t inflated_size) {
    return decoded_size * 2 + inflated_size * 32 + (16u << 20);
}

static inline file_chunk chunk_of_entry(const index_entry *entry) {
    return (file_chunk){entry->chunk.type, entry->blocks, entry->block_count, entry->chunk.stored_size};
}

/* Whether the original is the blocks from `*first` on, with nothing around them. */
static inline bool original_is_blocks(const file_record *record, uint32_t block_count, uint32_t *first) {
    *first = record->restore == RESTORE_TAIL ? record->media_blocks : 0;
    return record->restore == RESTORE_TAIL || (record->restore == RESTORE_MEDIA && record->media_blocks == block_count);
}

#endif
