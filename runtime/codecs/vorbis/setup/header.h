/* What each part of a setup header is read with: its bits, and memory for the tables that are built from them. */
#ifndef BPKI_VORBIS_HEADER_H
#define BPKI_VORBIS_HEADER_H

#include "chunkspec/base/heap.h"
#include "runtime/codecs/bits.h"

#define FAIL_VORBIS(error) FAIL(error, BPK_ERROR_CORRUPT, "the Vorbis data is damaged")

/* Allocations that are freed together. */
typedef struct table_pool {
    const memory_heap *heap;
    struct pool_link *last;
} table_pool;

/* Room for `count` items that starts on a cache line, and is not cleared. On NULL, `error` holds a BPK_ERROR_MEMORY. */
void *bpki_pool_take(table_pool *pool, size_t count, size_t item_size, bpk_error *error);

/* `pool` may lie inside its own memory. */
void bpki_pool_free(table_pool *pool);

typedef struct header_reader {
    bit_reader bits;
    table_pool pool;
    bpk_error *error;
} header_reader;

/* Takes 0 to 32 bits. Not inlined, since headers are read once. */
uint32_t bpki_header_field(header_reader *header, uint32_t bit_count);

static inline void *take_table(header_reader *header, size_t count, size_t item_size) {
    return bpki_pool_take(&header->pool, count, item_size, header->error);
}

#endif
