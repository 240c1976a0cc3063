#include "chunkspec/base/buffer.h"

#include <stdlib.h>

static uint8_t *regrow(const byte_buffer *out, uint64_t capacity) {
    if (!out->heap) {
        return capacity <= (uint64_t)PTRDIFF_MAX ? realloc(out->data, (size_t)capacity) : NULL;
    }
    uint8_t *data = bpki_allocate(out->heap, capacity, 1, NULL);
    if (data && out->data) {
        memcpy(data, out->data, out->size);
        bpki_release(out->heap, out->data);
    }
    return data;
}

uint8_t *bpki_buffer_reserve(byte_buffer *out, uint64_t size) {
    if (!out->failed && (!out->data || size > out->capacity - out->size)) {
        uint64_t needed = out->size + size, doubled = (uint64_t)out->capacity * 2 + 64;
        if (out->heap && out->heap->max_allocation && doubled > out->heap->max_allocation) {
            doubled = out->heap->max_allocation;
        }
        uint64_t capacity = needed > doubled ? needed : doubled;
        uint8_t *data = needed >= size ? regrow(out, capacity) : NULL;
        if (data) {
            out->data = data;
            out->capacity = (size_t)capacity;
        }
        out->failed = !data;
    }
    return out->failed ? NULL : out->data + out->size;
}

void bpki_buffer_free(byte_buffer *out) {
    bpki_release(out->heap, out->data);
    *out = (byte_buffer){.heap = out->heap};
}
