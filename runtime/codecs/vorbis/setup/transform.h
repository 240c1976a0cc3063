/* The constants with which packet/imdct.h and packet/overlap.h turn one size of block into samples. */
#ifndef BPKI_VORBIS_TRANSFORM_H
#define BPKI_VORBIS_TRANSFORM_H

#include "runtime/codecs/vorbis/setup/header.h"

/* The FFT splits its points until they lie in rows of this many, and finishes each row in one go. */
#define FFT_ROW 8u

/* A list of complex numbers is all their real parts, and then all their imaginary parts. */
typedef struct transform_tables {
    uint32_t point_count;            /* of the FFT: a quarter of the block's size */
    const float *turn_in, *turn_out; /* a list each: what makes a DCT-IV of the FFT */
    const float *twiddles;           /* a list for the radix-2 pass, and three for each radix-4 pass */
    const uint16_t *row_starts;      /* where the passes leave each row, in the order of its results */
    /* The window's slope, by distance from its middle: towards 1, and towards 0. point_count each. */
    const float *upper_slope, *lower_slope;
} transform_tables;

/* Whether a radix-2 pass comes before the radix-4 ones, since the count of rows is an odd power of 2. */
static inline bool starts_with_halves(size_t point_count) {
    return (point_count / FFT_ROW & 0xAAAA) != 0;
}

bpk_result bpki_transform_make(header_reader *header, uint32_t block_size, transform_tables *tables);

#endif
