/* Reading a Vorbis packet, low bits first. Past its end come zeroes, so that hot loops need not stop at every read:
 * they ask has_overrun() afterwards. */
#ifndef BPKI_VORBIS_BITS_H
#define BPKI_VORBIS_BITS_H

#include "chunkspec/base/cursor.h"

#ifdef __GNUC__
/* A reader stays in registers only if every function that is handed its address is inlined. */
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#else
#define ALWAYS_INLINE inline
#define UNLIKELY(condition) (condition)
#endif

/* What refill() leaves at hand, at least. */
#define REFILLED_BITS 56u

typedef struct bit_reader {
    const uint8_t *data;
    size_t size;
    size_t next;      /* the first byte that `count` does not cover; may pass `size` */
    uint64_t at_hand; /* the next bits, of which `count` are sure to be there */
    uint32_t count;
} bit_reader;

static inline bit_reader bits_of(byte_cursor packet) {
    return (bit_reader){.data = packet.at, .size = packet.left};
}

static ALWAYS_INLINE void refill(bit_reader *in) {
    uint64_t word = 0;
    if (UNLIKELY(in->next + sizeof word > in->size)) {
        for (size_t i = in->size; i > in->next; i--) {
            word = word << 8 | in->data[i - 1];
        }
    } else {
        uint64_t loaded; /* The runtime is for little-endian processors only. */
        memcpy(&loaded, in->data + in->next, sizeof loaded);
        word = loaded;
    }
    in->at_hand |= word << in->count;
    in->next += (63 - in->count) / 8;
    in->count |= REFILLED_BITS;
}

/* `count` bits must be at hand. */
static ALWAYS_INLINE void drop_bits(bit_reader *in, uint32_t count) {
    in->at_hand >>= count;
    in->count -= count;
}

/* Takes 0 to 32 bits. */
static ALWAYS_INLINE uint32_t read_bits(bit_reader *in, uint32_t count) {
    refill(in);
    uint32_t value = (uint32_t)(in->at_hand & ((UINT64_C(1) << count) - 1));
    drop_bits(in, count);
    return value;
}

static ALWAYS_INLINE bool read_flag(bit_reader *in) {
    return read_bits(in, 1) != 0;
}

/* Whether more has been taken than the packet holds. */
static ALWAYS_INLINE bool has_overrun(const bit_reader *in) {
    return (uint64_t)in->next * 8 - in->count > (uint64_t)in->size * 8;
}

/* How many bits it takes to write `value`: the specification's ilog(). */
static inline uint32_t bit_width(uint32_t value) {
    uint32_t width = 0;
    for (; value > 0; value >>= 1) {
        width++;
    }
    return width;
}

#endif
