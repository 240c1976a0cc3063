/* Allocation through the caller's allocator. A NULL or zeroed heap is malloc without a limit. */
#ifndef BPKI_HEAP_H
#define BPKI_HEAP_H

#include "chunkspec/base/error.h"

typedef struct memory_heap {
    bpk_allocator allocator;
    uint64_t max_allocation;
} memory_heap;

bpk_result bpki_heap_init(memory_heap *heap, const bpk_allocator *allocator, uint64_t max_allocation, bpk_error *error);

/* Room for `count` items, which may be none. On NULL, `error` holds a BPK_ERROR_MEMORY. */
void *bpki_allocate(const memory_heap *heap, uint64_t count, size_t item_size, bpk_error *error);
void *bpki_allocate_zeroed(const memory_heap *heap, uint64_t count, size_t item_size, bpk_error *error);

/* `heap` may lie inside `memory`. */
void bpki_release(const memory_heap *heap, void *memory);

#endif
