/* The stages in plain C, one lane at a time. This file also says what each operation on lanes means. */
#include "runtime/codecs/vorbis/decoder.h"

#define LANES 1u

/* C's arithmetic operators work on both, lane by lane, also with a plain number on one side. */
typedef float float_lanes;
typedef int32_t int_lanes;

/* 0, 1, 2 and so on. */
static inline float_lanes lane_numbers(void) {
    return 0;
}

static inline float_lanes to_floats(int_lanes values) {
    return (float)values;
}

/* Rounds toward zero. */
static inline int_lanes to_ints(float_lanes values) {
    return (int32_t)values;
}

static inline float_lanes select_if_positive(float_lanes test, float_lanes positive, float_lanes otherwise) {
    return test > 0 ? positive : otherwise;
}

static inline float_lanes reversed(float_lanes values) {
    return values;
}

/* Of two vectors in a row, the lanes at even places, and those at odd places. */
static inline float_lanes even_lanes(float_lanes first, float_lanes second) {
    (void)second;
    return first;
}

static inline float_lanes odd_lanes(float_lanes first, float_lanes second) {
    (void)first;
    return second;
}

/* The opposite: writes two vectors' worth. */
static inline void store_interleaved(float *out, float_lanes even, float_lanes odd) {
    out[0] = even;
    out[1] = odd;
}

/* Takes a row for each lane, at data + row_starts[lane], and gives their first four columns. */
static inline void load_columns(const float *data, const uint16_t *row_starts, float_lanes columns[4]) {
    memcpy(columns, data + row_starts[0], 4 * sizeof *columns);
}

static inline float_lanes gains_of(const floor1_gains *gains, const int32_t *levels) {
    return gains->of_level[levels[0]];
}

#include "runtime/codecs/vorbis/packet/recoded.h"

const vorbis_path bpki_vorbis_plain_path = {"plain", LEAST_BLOCK_SIZE, decode_packet, bpki_recoder_read_symbols,
                                            decode_symbols};
