/* A complex FFT by decimation in frequency. Passes split the points in place until they lie in rows of FFT_ROW, with
 * neighbouring points in the lanes. Then each row is finished, with neighbouring rows in the lanes. */
#ifndef BPKI_VORBIS_FFT_H
#define BPKI_VORBIS_FFT_H

#include "runtime/codecs/vorbis/packet/lanes.h"

typedef struct complex_lanes {
    float_lanes real, imaginary;
} complex_lanes;

/* `point` lies among the real parts of a list of `count` complex numbers. */
static ALWAYS_INLINE complex_lanes load_complex(const float *point, size_t count) {
    return (complex_lanes){load(point), load(point + count)};
}

static ALWAYS_INLINE void store_complex(float *point, size_t count, complex_lanes value) {
    store(point, value.real);
    store(point + count, value.imaginary);
}

static ALWAYS_INLINE complex_lanes plus(complex_lanes a, complex_lanes b) {
    return (complex_lanes){a.real + b.real, a.imaginary + b.imaginary};
}

static ALWAYS_INLINE complex_lanes minus(complex_lanes a, complex_lanes b) {
    return (complex_lanes){a.real - b.real, a.imaginary - b.imaginary};
}

static ALWAYS_INLINE complex_lanes times(complex_lanes a, complex_lanes b) {
    return (complex_lanes){a.real * b.real - a.imaginary * b.imaginary, a.real * b.imaginary + a.imaginary * b.real};
}

/* The DFT of four points, in place. */
static ALWAYS_INLINE void transform_four(complex_lanes points[4]) {
    complex_lanes even_sum = plus(points[0], points[2]), even_gap = minus(points[0], points[2]);
    complex_lanes odd_sum = plus(points[1], points[3]), odd_gap = minus(points[1], points[3]);
    points[0] = plus(even_sum, odd_sum);
    points[1] = (complex_lanes){even_gap.real + odd_gap.imaginary, even_gap.imaginary - odd_gap.real};
    points[2] = minus(even_sum, odd_sum);
    points[3] = (complex_lanes){even_gap.real - odd_gap.imaginary, even_gap.imaginary + odd_gap.real};
}

static ALWAYS_INLINE void split_in_halves(float *points, size_t count, const float *twiddles) {
    size_t half = count / 2;
    for (size_t i = 0; i < half; i += LANES) {
        complex_lanes first = load_complex(points + i, count), second = load_complex(points + half + i, count);
        store_complex(points + i, count, plus(first, second));
        store_complex(points + half + i, count, times(minus(first, second), load_complex(twiddles + i, half)));
    }
}

/* The middle quarters change places, which leaves the rows in plain bit-reversed order. */
static ALWAYS_INLINE void split_in_quarters(float *points, size_t count, size_t span, const float *twiddles) {
    size_t quarter = span / 4;
    for (float *start = points; start < points + count; start += span) {
        for (size_t i = 0; i < quarter; i += LANES) {
            float *at = start + i;
            complex_lanes four[4] = {load_complex(at, count), load_complex(at + quarter, count),
                                     load_complex(at + 2 * quarter, count), load_complex(at + 3 * quarter, count)};
            transform_four(four);
            const float *twiddle = twiddles + i;
            store_complex(at, count, four[0]);
            store_complex(at + 2 * quarter, count, times(four[1], load_complex(twiddle, quarter)));
            store_complex(at + quarter, count, times(four[2], load_complex(twiddle + 2 * quarter, quarter)));
            store_complex(at + 3 * quarter, count, times(four[3], load_complex(twiddle + 4 * quarter, quarter)));
        }
    }
}

static ALWAYS_INLINE void load_four_columns(const float *points, size_t count, const uint16_t *row_starts,
                                            complex_lanes columns[4]) {
    float_lanes real[4], imaginary[4];
    load_columns(points, row_starts, real);
    load_columns(points + count, row_starts, imaginary);
    for (size_t i = 0; i < 4; i++) {
        columns[i] = (complex_lanes){real[i], imaginary[i]};
    }
}

/* The DFT of eight points for each row: one split in halves, whose twiddles are eighths of a turn, and two of four. */
static ALWAYS_INLINE void finish_rows(const float *points, size_t count, const uint16_t *row_starts, float *out) {
    const float diagonal = 0.70710678f;
    size_t row_count = count / FFT_ROW;
    for (size_t row = 0; row < row_count; row += LANES) {
        complex_lanes even[4], odd[4], second[4];
        load_four_columns(points, count, row_starts + row, even);
        load_four_columns(points + 4, count, row_starts + row, second);
        for (size_t i = 0; i < 4; i++) {
            odd[i] = minus(even[i], second[i]);
            even[i] = plus(even[i], second[i]);
        }
        odd[1] =
            (complex_lanes){(odd[1].real + odd[1].imaginary) * diagonal, (odd[1].imaginary - odd[1].real) * diagonal};
        odd[2] = (complex_lanes){odd[2].imaginary, -odd[2].real};
        odd[3] =
            (complex_lanes){(odd[3].imaginary - odd[3].real) * diagonal, (odd[3].real + odd[3].imaginary) * -diagonal};
        transform_four(even);
        transform_four(odd);
        for (size_t i = 0; i < 4; i++) {
            store_complex(out + row + 2 * i * row_count, count, even[i]);
            store_complex(out + row + (2 * i + 1) * row_count, count, odd[i]);
        }
    }
}

/* Uses up `points`, and leaves their transform in `out`. `count` is the tables', given apart so that it can be a
 * constant. */
static ALWAYS_INLINE void transform_points(const transform_tables *tables, size_t count, float *restrict points,
                                           float *restrict out) {
    const float *twiddles = tables->twiddles;
    size_t span = count;
    if (starts_with_halves(count)) {
        split_in_halves(points, count, twiddles);
        twiddles += span;
        span /= 2;
    }
    for (; span > FFT_ROW; span /= 4) {
        split_in_quarters(points, count, span, twiddles);
        twiddles += span / 4 * 6;
    }
    finish_rows(points, count, tables->row_starts, out);
}

#endif
