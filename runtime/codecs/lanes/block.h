/* Lossless 8- and 16-bit sound, cut into lanes that a vector decodes side by side. docs/codecs.md specifies it. */
#ifndef BPKI_LANES_BLOCK_H
#define BPKI_LANES_BLOCK_H

#include "runtime/codecs/bits.h"

#define MAX_LANE_BLOCK_FRAMES 65536u
#define LANE_COUNT 8u
#define STREAM_COUNT 16u /* the first and the second samples of each lane's pairs */
#define LEAD_PAIRS 12u   /* stand in a lane's head, since nothing comes before to predict them */
#define MAX_TAPS 24u
#define TAP_SHIFT 10
#define COLUMN_COUNT 16u /* of low bits; so a lane grows by this many pairs at a time */
#define STEP_PAIRS 128u
#define ALL_ZERO 15u /* in place of a stream's count of low bits */
#define MAX_QUOTIENT 31u
#define NUMBERS_PER_WIDTH 4u

enum lane_block_flag { BLOCK_SHIFT_MASK = 15, BLOCK_HAS_TWINS = 16 };

/* The pairs of each lane after its lead. */
static inline size_t predicted_pairs(size_t sample_count) {
    size_t share = (sample_count + STREAM_COUNT - 1) / STREAM_COUNT;
    return (share + COLUMN_COUNT - 1 - LEAD_PAIRS) / COLUMN_COUNT * COLUMN_COUNT;
}

/* A block whose heads have been read and whose sizes have been checked. A row of an array is one pair for each lane. */
typedef struct lane_block {
    int16_t lead[LEAD_PAIRS][STREAM_COUNT];
    /* What the pair this far back, less one, is multiplied by: for a first sample, and for a second. */
    int16_t taps[LEAD_PAIRS][2][STREAM_COUNT];
    int16_t near_taps[STREAM_COUNT]; /* what a second sample takes of the first beside it */
    uint32_t reach;                  /* in pairs, of the longest set of taps */
    uint32_t shift;
    size_t sample_count;
    const uint8_t *low_bit_counts, *low_bits;
    byte_cursor quotients;
} lane_block;

/* steps.h, compiled for one kind of processor. `decode` writes all that follows the leads, and returns false if the
 * quotients run out. */
typedef struct lanes_path {
    const char *name;
    bool (*decode)(const lane_block *block, int16_t *samples);
} lanes_path;

/* The paths that this build and processor can take, quickest first. NULL past the last. */
const lanes_path *bpki_lanes_path(size_t index);

/* Writes the frames of 1 or 2 channels, and nothing past them. Returns false if the bytes are no such block. */
bool bpki_lanes_decode(const lanes_path *path, byte_cursor bytes, size_t frame_count, uint32_t channels,
                       int16_t *samples);

/* For each byte: the places of its ones, a byte each from the lowest; and how many there are. */
extern const uint64_t bpki_places_of_ones[256];
extern const uint8_t bpki_count_of_ones[256];

#endif
