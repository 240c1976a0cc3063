#include "runtime/codecs/vorbis/packet/floor0.h"

#include "runtime/codecs/vorbis/exact_math.h"

#include <math.h>

/* Each vector counts on from the end of the one before. A book without words leaves all at 0. */
static void read_angles(bit_reader *in, const codebook *book, uint32_t count, float *angles) {
    memset(angles, 0, count * sizeof *angles);
    float base = 0;
    for (uint32_t done = 0; done < count && book->code.word_count > 0;) {
        const float *vector = book->vectors + (size_t)read_word(in, &book->code) * book->dimensions;
        for (uint32_t i = 0; i < book->dimensions && done < count; i++) {
            angles[done++] = vector[i] + base;
        }
        base = angles[done - 1];
    }
}

static uint64_t read_wide(bit_reader *in, uint32_t bit_count) {
    uint32_t low_count = bit_count < 32 ? bit_count : 32;
    uint64_t low = read_bits(in, low_count);
    return low | (uint64_t)read_bits(in, bit_count - low_count) << 32;
}

bool bpki_floor0_read_packet(bit_reader *in, const floor0_setup *floor, channel_floor *out) {
    uint64_t amplitude = read_wide(in, floor->amplitude_bits);
    if (amplitude == 0) {
        return false;
    }
    uint32_t book = read_bits(in, bit_width(floor->book_count));
    if (book >= floor->book_count) {
        return false;
    }
    float *coefficients = out->floor0.coefficients;
    read_angles(in, floor->books[book], floor->order, coefficients);
    if (has_overrun(in)) {
        return false;
    }
    for (uint32_t i = 0; i < floor->order; i++) {
        coefficients[i] = (float)(2 * bpki_cosine(coefficients[i] / RADIANS_PER_TURN));
    }
    float full_scale = (float)((UINT64_C(1) << floor->amplitude_bits) - 1);
    out->floor0.amplitude = (float)amplitude / full_scale * (float)floor->amplitude_offset;
    return true;
}

/* The specification's p + q. `position` and the coefficients are each twice a cosine. */
static double filter_power(const float *coefficients, uint32_t order, float position) {
    double products[2] = {0.5, 0.5};
    for (uint32_t i = 0; i < order; i++) {
        products[i % 2] *= position - coefficients[i];
    }
    double q = products[0] * products[0], p = products[1] * products[1];
    if (order % 2 == 1) {
        return p * (4 - position * position) + q;
    }
    return p * (2 - position) + q * (2 + position);
}

void bpki_floor0_apply(const floor0_setup *floor, const channel_floor *filter, bool is_long, float *spectrum,
                       uint32_t bin_count) {
    const float *positions = floor->bin_positions[is_long];
    float gain = 0;
    for (uint32_t bin = 0; bin < bin_count; bin++) {
        if (bin == 0 || positions[bin] != positions[bin - 1]) {
            double power = filter_power(filter->floor0.coefficients, floor->order, positions[bin]);
            double decibels = power > 0 ? filter->floor0.amplitude / sqrt(power) : HUGE_VAL;
            gain = (float)bpki_gain_of_decibels(decibels - floor->amplitude_offset);
        }
        spectrum[bin] *= gain;
    }
}
