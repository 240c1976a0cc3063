#include "runtime/codecs/vorbis/setup/transform.h"

#include "runtime/codecs/vorbis/exact_math.h"

/* Writes the list of clockwise rotations by first + i * step turns, and returns its end. */
static float *put_rotations(float *out, uint32_t count, double first, double step) {
    for (uint32_t i = 0; i < count; i++) {
        double turns = first + i * step;
        out[i] = (float)bpki_cosine(turns);
        out[count + i] = (float)-sine_of(turns);
    }
    return out + 2 * (size_t)count;
}

/* Takes less room than one list of all the points. */
static void put_twiddles(float *out, uint32_t point_count) {
    uint32_t span = point_count;
    if (starts_with_halves(span)) {
        out = put_rotations(out, span / 2, 0, 1.0 / span);
        span /= 2;
    }
    for (; span > FFT_ROW; span /= 4) {
        for (int quarter = 1; quarter < 4; quarter++) {
            out = put_rotations(out, span / 4, 0, (double)quarter / span);
        }
    }
}

static void put_row_starts(uint16_t *starts, uint32_t row_count) {
    for (uint32_t row = 0; row < row_count; row++) {
        uint32_t reversed = 0;
        for (uint32_t bit = 1; bit < row_count; bit *= 2) {
            reversed = reversed * 2 + ((row & bit) != 0);
        }
        starts[row] = (uint16_t)(reversed * FFT_ROW);
    }
}

/* The window is sin(pi/2 * sin^2(x)), and at the mirrored place it is the cosine of the same angle. */
static void put_slopes(float *upper, float *lower, uint32_t count) {
    for (uint32_t distance = 0; distance < count; distance++) {
        double inner = sine_of((count + distance + 0.5) / (8.0 * count));
        double turns = inner * inner / 4;
        upper[distance] = (float)sine_of(turns);
        lower[distance] = (float)bpki_cosine(turns);
    }
}

bpk_result bpki_transform_make(header_reader *header, uint32_t block_size, transform_tables *tables) {
    uint32_t points = block_size / 4, row_count = points / FFT_ROW;
    size_t list_size = 2 * (size_t)points;
    float *turn_in = take_table(header, 4 * list_size, sizeof(float));
    uint16_t *row_starts = turn_in ? take_table(header, row_count, sizeof *row_starts) : NULL;
    if (!row_starts) {
        return BPK_ERROR_MEMORY;
    }
    float *turn_out = turn_in + list_size, *twiddles = turn_out + list_size, *slopes = twiddles + list_size;
    *tables = (transform_tables){.point_count = points,
                                 .turn_in = turn_in,
                                 .turn_out = turn_out,
                                 .twiddles = twiddles,
                                 .row_starts = row_starts,
                                 .upper_slope = slopes,
                                 .lower_slope = slopes + points};
    put_rotations(turn_in, points, 0.25 / block_size, 1.0 / block_size);
    put_rotations(turn_out, points, 0, 1.0 / block_size);
    put_twiddles(twiddles, points);
    put_row_starts(row_starts, row_count);
    put_slopes(slopes, slopes + points, points);
    return BPK_OK;
}
