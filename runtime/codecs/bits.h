/* Reading and writing bits, the low ones of a byte first. Past the end of what is read come zeroes, so that hot loops
 * need not stop at every read: they ask has_overrun() afterwards. */
#ifndef BPKI_BITS_H
#define BPKI_BITS_H

#include "chunkspec/base/cursor.h"

/* A reader stays in registers, and a constant argument shapes a loop, only where functions are inlined. Debug builds go
 * without, since a sanitizer would take minutes over all the copies. */
#if defined(__GNUC__) && defined(NDEBUG)
#define ALWAYS_INLINE inline __attribute__((always_inline))
#else
#define ALWAYS_INLINE inline
#endif

#ifdef __GNUC__
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define UNROLLED _Pragma("GCC unroll 12")
#define NOT_UNROLLED _Pragma("GCC unroll 1")
#define NEVER_INLINE __attribute__((noinline))
#else
#define NOT_UNROLLED
#define NEVER_INLINE
#define UNROLLED
#define UNLIKELY(condition) (condition)
#endif

/* What refill() leaves at hand, at least. */
#define REFILLED_BITS 56u

/* Bytes are loaded eight at a time. The packet's last eight are kept apart, so that no load passes its end. */
typedef struct bit_reader {
    uint64_t at_hand; /* the next bits, of which `count` are sure to be there */
    uint32_t count;
    int64_t next; /* the first byte that `count` does not cover, counted from `ending` */
    const uint8_t *ending;
    uint64_t ending_bits; /* padded with zeroes if the packet is shorter */
    uint32_t ending_size;
} bit_reader;

static ALWAYS_INLINE bit_reader bits_of(byte_cursor packet) {
    if (packet.left < sizeof(uint64_t)) {
        uint32_t size = (uint32_t)packet.left;
        return (bit_reader){.ending_bits = load_little_endian(packet.at, size), .ending_size = size};
    }
    size_t lead = packet.left - sizeof(uint64_t);
    bit_reader in = {.next = -(int64_t)lead, .ending = packet.at + lead, .ending_size = sizeof(uint64_t)};
    memcpy(&in.ending_bits, in.ending, sizeof in.ending_bits); /* The runtime is for little-endian processors only. */
    return in;
}

static ALWAYS_INLINE void refill(bit_reader *in) {
    uint64_t word;
    if (UNLIKELY(in->next >= 0)) {
        word = in->next < 8 ? in->ending_bits >> (8 * in->next) : 0;
    } else {
        // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): without an ending, `next` is never negative
        memcpy(&word, in->ending + in->next, sizeof word);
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

/* Negative once more has been taken than the packet holds. */
static ALWAYS_INLINE int64_t bits_left(const bit_reader *in) {
    return (in->ending_size - in->next) * 8 + in->count;
}

static ALWAYS_INLINE bool has_overrun(const bit_reader *in) {
    return bits_left(in) < 0;
}

/* `value` is not 0. */
static ALWAYS_INLINE uint32_t lowest_set_bit(uint64_t value) {
#ifdef __GNUC__
    return (uint32_t)__builtin_ctzll(value);
#else
    uint32_t bit = 0;
    while (!(value >> bit & 1)) {
        bit++;
    }
    return bit;
#endif
}

/* How many bits it takes to write `value`: the ilog() of Vorbis. */
static inline uint32_t bit_width(uint32_t value) {
#ifdef __GNUC__
    return value ? 32 - (uint32_t)__builtin_clz(value) : 0;
#else
    uint32_t width = 0;
    for (; value > 0; value >>= 1) {
        width++;
    }
    return width;
#endif
}

/* A writer stores eight bytes every time, so that it needs no branch. Its room must have this many to spare. */
#define BIT_WRITER_SLACK 8u

typedef struct bit_writer {
    uint8_t *next;
    uint64_t pending; /* the `count` bits that fill no byte yet, which `next` holds too */
    uint32_t count;
} bit_writer;

/* `value` fits in `count` bits, which are at most 56. */
static ALWAYS_INLINE void write_bits(bit_writer *out, uint64_t value, uint32_t count) {
    uint64_t bits = out->pending | value << out->count;
    uint32_t total = out->count + count;
    memcpy(out->next, &bits, sizeof bits);
    out->next += total / 8;
    out->pending = bits >> (total & ~7u);
    out->count = total % 8;
}

/* In bytes, the last of which is filled up with zeroes. */
static inline size_t written_size(const bit_writer *out, const uint8_t *start) {
    return (size_t)(out->next - start) + (out->count > 0);
}

#endif
