/* A growing run of bytes, and the encoders that mirror cursor.h. A zeroed buffer is empty and uses malloc. Failure
 * sticks, so an encoder writes a whole record and looks at `failed` once. */
#ifndef BPKI_BUFFER_H
#define BPKI_BUFFER_H

#include "chunkspec/base/cursor.h"
#include "chunkspec/base/heap.h"

typedef struct byte_buffer {
    uint8_t *data;
    size_t size, capacity;
    const memory_heap *heap;
    bool failed;
} byte_buffer;

/* A buffer also serves as a growing array of any one type. */
#define ITEMS(buffer, type) ((type *)(void *)(buffer).data)
#define ITEM_COUNT(buffer, type) ((buffer).size / sizeof(type))

/* Makes room for `size` more bytes and returns where they would go, or NULL. Earlier pointers into the buffer die. */
uint8_t *bpki_buffer_reserve(byte_buffer *out, uint64_t size);
void bpki_buffer_free(byte_buffer *out);

/* As bpki_buffer_reserve(), but the bytes count as written. */
static inline uint8_t *buffer_extend(byte_buffer *out, uint64_t size) {
    uint8_t *room = bpki_buffer_reserve(out, size);
    out->size += room ? (size_t)size : 0;
    return room;
}

static inline byte_cursor buffer_cursor(const byte_buffer *buffer) {
    return cursor_over(buffer->data, buffer->size);
}

static inline bpk_result buffer_result(const byte_buffer *buffer, bpk_error *error) {
    return buffer->failed ? FAIL_MEMORY(error) : BPK_OK;
}

static inline void put_bytes(byte_buffer *out, const void *data, size_t size) {
    uint8_t *room = size ? buffer_extend(out, size) : NULL;
    if (room) {
        memcpy(room, data, size);
    }
}

/* Appends another buffer, and its failure too. */
static inline void put_buffer(byte_buffer *out, const byte_buffer *other) {
    put_bytes(out, other->data, other->size);
    out->failed |= other->failed;
}

static inline void put_little_endian(byte_buffer *out, uint64_t value, unsigned size) {
    uint8_t *room = buffer_extend(out, size);
    if (room) {
        store_little_endian(room, value, size);
    }
}

static inline void put_u8(byte_buffer *out, uint8_t value) {
    put_little_endian(out, value, 1);
}

static inline void put_u16(byte_buffer *out, uint16_t value) {
    put_little_endian(out, value, 2);
}

static inline void put_u32(byte_buffer *out, uint32_t value) {
    put_little_endian(out, value, 4);
}

static inline void put_u64(byte_buffer *out, uint64_t value) {
    put_little_endian(out, value, 8);
}

static inline void put_f64(byte_buffer *out, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    put_u64(out, bits);
}

static inline void put_varint(byte_buffer *out, uint64_t value) {
    for (; value >= 0x80; value >>= 7) {
        put_u8(out, (uint8_t)(value | 0x80));
    }
    put_u8(out, (uint8_t)value);
}

static inline void put_signed(byte_buffer *out, int64_t value) {
    put_varint(out, ((uint64_t)value << 1) ^ (value < 0 ? UINT64_MAX : 0));
}

static inline void put_change(byte_buffer *out, uint32_t value, uint32_t previous) {
    put_signed(out, (int32_t)(value - previous));
}

static inline void put_text(byte_buffer *out, const char *text) {
    put_bytes(out, text, strlen(text) + 1);
}

static inline void put_blob(byte_buffer *out, const void *data, size_t size) {
    put_varint(out, size);
    put_bytes(out, data, size);
}

/* Appends `other` as a blob, and frees it. */
static inline void move_blob(byte_buffer *out, byte_buffer *other) {
    put_varint(out, other->size);
    put_buffer(out, other);
    bpki_buffer_free(other);
}

#endif
