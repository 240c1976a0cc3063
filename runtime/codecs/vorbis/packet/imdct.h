/* The inverse MDCT. Its result is a DCT-IV of the spectrum, mirrored out to twice the length, so only the DCT-IV is
 * computed: as an FFT of half as many complex points, which are turned before and after. */
#ifndef BPKI_VORBIS_IMDCT_H
#define BPKI_VORBIS_IMDCT_H

#include "runtime/codecs/vorbis/packet/fft.h"

/* Point i is made of bin 2i, and of the bin that lies as far from the end. */
static ALWAYS_INLINE void turn_in(const float *turns, size_t count, const float *restrict spectrum,
                                  float *restrict points) {
    for (size_t low = 0, high = count - LANES; low < high; low += LANES, high -= LANES) {
        float_lanes low_first = load(spectrum + 2 * low), low_second = load(spectrum + 2 * low + LANES);
        float_lanes high_first = load(spectrum + 2 * high), high_second = load(spectrum + 2 * high + LANES);
        complex_lanes lower = {even_lanes(low_first, low_second), reversed(odd_lanes(high_first, high_second))};
        complex_lanes upper = {even_lanes(high_first, high_second), reversed(odd_lanes(low_first, low_second))};
        store_complex(points + low, count, times(lower, load_complex(turns + low, count)));
        store_complex(points + high, count, times(upper, load_complex(turns + high, count)));
    }
}

/* The DCT-IV at 2i is the real part of point i, and as far from the end it is the imaginary part's negative. */
static ALWAYS_INLINE void turn_out(const float *turns, size_t count, const float *restrict points, float *restrict head,
                                   float *restrict tail) {
    for (size_t low = 0, high = count - LANES; low < high; low += LANES, high -= LANES) {
        complex_lanes lower = times(load_complex(points + low, count), load_complex(turns + low, count));
        complex_lanes upper = times(load_complex(points + high, count), load_complex(turns + high, count));
        store_interleaved(head + 2 * low, lower.imaginary, -reversed(upper.real));
        store_interleaved(tail + 2 * low, -lower.real, reversed(upper.imaginary));
    }
}

static ALWAYS_INLINE void transform_spectrum(const transform_tables *tables, size_t count, float *spectrum, float *head,
                                             float *tail) {
    turn_in(tables->turn_in, count, spectrum, head);
    transform_points(tables, count, head, spectrum);
    turn_out(tables->turn_out, count, spectrum, head, tail);
}

/* Uses up the spectrum, and gives the block's second and fourth quarters, before the window. The first quarter is the
 * negative of `head` mirrored, and the third is `tail` mirrored. `head` has room for a whole spectrum. */
static void inverse_mdct(const transform_tables *tables, float *spectrum, float *head, float *tail) {
    /* Nearly all blocks have one of these two sizes, and constant strides free many registers. */
    if (tables->point_count == 2048 / 4) {
        transform_spectrum(tables, 2048 / 4, spectrum, head, tail);
    } else if (tables->point_count == 256 / 4) {
        transform_spectrum(tables, 256 / 4, spectrum, head, tail);
    } else {
        transform_spectrum(tables, tables->point_count, spectrum, head, tail);
    }
}

#endif
