/* What the stages build on a path's lanes. A file in paths/ defines those, and then includes the stages.
 *
 * All paths give the same bits because each value goes through the same operations in the same order. The number of
 * lanes decides only how many values do so at once. */
#ifndef BPKI_VORBIS_LANES_H
#define BPKI_VORBIS_LANES_H

#include "runtime/codecs/vorbis/decoder.h"

/* The FFT has a quarter of a block's points, and needs a row for each lane. */
#define LEAST_BLOCK_SIZE (4 * FFT_ROW * LANES)

/* Spectra are worked on in whole multiples of this many bins, on every path. */
#define BIN_GROUP 16u

static ALWAYS_INLINE float_lanes load(const float *data) {
    float_lanes values;
    memcpy(&values, data, sizeof values);
    return values;
}

static ALWAYS_INLINE void store(float *data, float_lanes values) {
    memcpy(data, &values, sizeof values);
}

#endif
