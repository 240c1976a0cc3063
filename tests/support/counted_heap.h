/* An allocator for one thread that counts its calls, and can fail one of them. */
#ifndef TEST_COUNTED_HEAP_H
#define TEST_COUNTED_HEAP_H

#include <bmspack/common.h>

#include <stdlib.h>

typedef struct counted_heap {
    uint32_t calls, failing_call, live;
} counted_heap;

static inline void *allocate_counted(void *user, size_t size) {
    counted_heap *heap = user;
    if (++heap->calls == heap->failing_call) {
        return NULL;
    }
    heap->live++;
    return malloc(size);
}

static inline void release_counted(void *user, void *memory) {
    ((counted_heap *)user)->live--;
    free(memory);
}

static inline bpk_allocator allocator_of(counted_heap *heap) {
    return (bpk_allocator){
        .struct_size = sizeof(bpk_allocator), .allocate = allocate_counted, .release = release_counted, .user = heap};
}

#endif
