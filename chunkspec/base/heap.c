#include "chunkspec/base/heap.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

bpk_result bpki_heap_init(memory_heap *heap, const bpk_allocator *allocator, uint64_t max_allocation,
                          bpk_error *error) {
    heap->max_allocation = max_allocation;
    bpk_result result = COPY_OPTIONS(bpk_allocator, &heap->allocator, allocator, error);
    if (result == BPK_OK && !heap->allocator.allocate != !heap->allocator.release) {
        return FAIL(error, BPK_ERROR_ARGUMENT, "an allocator needs both allocate and release");
    }
    return result;
}

void *bpki_allocate(const memory_heap *heap, uint64_t count, size_t item_size, bpk_error *error) {
    void *memory = NULL;
    if (count <= (uint64_t)PTRDIFF_MAX / item_size) {
        size_t size = count ? (size_t)count * item_size : 1;
        if (heap && heap->max_allocation && size > heap->max_allocation) {
            bpki_error_set(error, BPK_ERROR_MEMORY, "%zu bytes are needed at once, and max_allocation is %" PRIu64,
                           size, heap->max_allocation);
            return NULL;
        }
        memory = heap && heap->allocator.allocate ? heap->allocator.allocate(heap->allocator.user, size) : malloc(size);
    }
    if (!memory) {
        bpki_error_set(error, BPK_ERROR_MEMORY, "out of memory");
    }
    return memory;
}

void *bpki_allocate_zeroed(const memory_heap *heap, uint64_t count, size_t item_size, bpk_error *error) {
    void *memory = bpki_allocate(heap, count, item_size, error);
    return memory ? memset(memory, 0, (size_t)count * item_size) : NULL;
}

void bpki_release(const memory_heap *heap, void *memory) {
    if (!heap || !heap->allocator.release) {
        free(memory);
    } else if (memory) {
        heap->allocator.release(heap->allocator.user, memory);
    }
}
