/* The bounds-checked cursor through which all pack bytes are read. Failure sticks: after it, every take gives zero, so
 * a decoder reads a whole record and looks at `failed` once. */
#ifndef BPKI_CURSOR_H
#define BPKI_CURSOR_H

#include "chunkspec/base/byte_order.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct byte_cursor {
    const uint8_t *at;
    size_t left;
    bool failed;
} byte_cursor;

static inline byte_cursor cursor_over(const void *data, size_t size) {
    return (byte_cursor){data, size, false};
}

/* Fails the cursor unless `holds`, for checks on what was read. Returns whether the cursor is still good. */
static inline bool cursor_require(byte_cursor *in, bool holds) {
    if (!holds) {
        in->failed = true;
        in->left = 0;
    }
    return !in->failed;
}

/* Returns NULL past the end. */
static inline const uint8_t *take_bytes(byte_cursor *in, uint64_t size) {
    if (!cursor_require(in, size <= in->left) || !in->at) {
        in->left = 0; /* It already is, which static analysis cannot tell. */
        return NULL;
    }
    const uint8_t *bytes = in->at;
    in->at += size;
    in->left -= (size_t)size;
    return bytes;
}

/* The next bytes as a cursor of their own, which is empty and failed past the end. */
static inline byte_cursor take_part(byte_cursor *in, uint64_t size) {
    const uint8_t *bytes = take_bytes(in, size);
    return (byte_cursor){bytes, bytes ? (size_t)size : 0, in->failed};
}

static inline void take_copy(byte_cursor *in, void *out, size_t size) {
    const uint8_t *bytes = take_bytes(in, size);
    if (bytes) {
        memcpy(out, bytes, size);
    } else {
        memset(out, 0, size);
    }
}

static inline uint64_t take_little_endian(byte_cursor *in, unsigned size) {
    const uint8_t *bytes = take_bytes(in, size);
    return bytes ? load_little_endian(bytes, size) : 0;
}

static inline uint8_t take_u8(byte_cursor *in) {
    return (uint8_t)take_little_endian(in, 1);
}

static inline uint16_t take_u16(byte_cursor *in) {
    return (uint16_t)take_little_endian(in, 2);
}

static inline uint32_t take_u32(byte_cursor *in) {
    return (uint32_t)take_little_endian(in, 4);
}

static inline uint64_t take_u64(byte_cursor *in) {
    return take_little_endian(in, 8);
}

static inline double take_f64(byte_cursor *in) {
    uint64_t bits = take_u64(in);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint64_t take_varint(byte_cursor *in) {
    /* Nearly all are one byte, and a chart has thousands. */
    if (in->left > 0 && *in->at < 0x80) {
        in->left--;
        return *in->at++;
    }
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && in->left > 0; shift += 7) {
        uint8_t byte = *in->at++;
        in->left--;
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80) {
            return value;
        }
    }
    cursor_require(in, false);
    return 0;
}

static inline uint32_t take_varint_to(byte_cursor *in, uint32_t max) {
    uint64_t value = take_varint(in);
    if (value > max) {
        cursor_require(in, false);
        return 0;
    }
    return (uint32_t)value;
}

static inline uint32_t take_varint32(byte_cursor *in) {
    return take_varint_to(in, UINT32_MAX);
}

/* A count of items of at least `item_size` bytes each, so that no count can claim more than the data holds. */
static inline uint32_t take_count(byte_cursor *in, size_t item_size) {
    uint32_t count = take_varint32(in);
    return cursor_require(in, count <= in->left / item_size) ? count : 0;
}

static inline int64_t take_signed(byte_cursor *in) {
    uint64_t zigzag = take_varint(in);
    return (int64_t)((zigzag >> 1) ^ (0 - (zigzag & 1)));
}

/* A value stored as its difference from `previous`, modulo 2^32. */
static inline uint32_t take_change(byte_cursor *in, uint32_t previous) {
    return previous + (uint32_t)take_signed(in);
}

/* Points into the data; "" after a failure. */
static inline const char *take_text(byte_cursor *in) {
    const uint8_t *end = in->left && in->left <= PTRDIFF_MAX ? memchr(in->at, 0, in->left) : NULL;
    const uint8_t *text = take_bytes(in, end ? (uint64_t)(end - in->at) + 1 : UINT64_MAX);
    return text ? (const char *)text : "";
}

/* A run of bytes that starts with its length. */
static inline byte_cursor take_blob(byte_cursor *in) {
    return take_part(in, take_count(in, 1));
}

#endif
