#include "runtime/codecs/vorbis/setup/header.h"

#define CACHE_LINE 64u

typedef struct pool_link {
    struct pool_link *previous;
} pool_link;

void *bpki_pool_take(table_pool *pool, size_t count, size_t item_size, bpk_error *error) {
    pool_link *link = bpki_allocate(pool->heap, (uint64_t)count * item_size + sizeof *link + CACHE_LINE, 1, error);
    if (!link) {
        return NULL;
    }
    link->previous = pool->last;
    pool->last = link;
    uint8_t *room = (uint8_t *)(link + 1);
    return room + (0 - (uintptr_t)room) % CACHE_LINE;
}

void bpki_pool_free(table_pool *pool) {
    const memory_heap *heap = pool->heap;
    for (pool_link *link = pool->last; link;) {
        pool_link *previous = link->previous;
        bpki_release(heap, link);
        link = previous;
    }
}

uint32_t bpki_header_field(header_reader *header, uint32_t bit_count) {
    return read_bits(&header->bits, bit_count);
}
