/* Decoding the lanes a step at a time: unary quotients, low bits, prediction. A path defines `word_vector`, which is
 * HALVES times eight 16-bit words, and the operations that plain.c explains; then it includes this.
 *
 * The format is laid out so that no lane needs a shift, a load or a branch of its own. */
#ifndef BPKI_LANES_STEPS_H
#define BPKI_LANES_STEPS_H

#include "runtime/codecs/lanes/block.h"

#define HALF_WORDS 8u
#define VECTOR_WORDS ((size_t)HALVES * HALF_WORDS)
#define PART_COUNT (STREAM_COUNT / VECTOR_WORDS) /* vectors that it takes to hold a pair of each lane */
#define ROW_SIZE (COLUMN_COUNT * sizeof(uint16_t))
#define STEP_SAMPLES ((size_t)STREAM_COUNT * STEP_PAIRS)

typedef struct step_decoder {
    word_vector taps[PART_COUNT][LEAD_PAIRS][2], near_taps[PART_COUNT];
    word_vector pairs[PART_COUNT][LEAD_PAIRS + STEP_PAIRS]; /* the last of the step before, and then this one's */
    int16_t residuals[STREAM_COUNT][STEP_PAIRS];
    int16_t spill[LANE_COUNT][2 * STEP_PAIRS]; /* takes the step of a lane that runs past the end of the block */
    /* Where the ones of the unary stream lie, modulo 32. The first is the last that has been used. */
    uint8_t places[1 + STEP_SAMPLES + 64];
    size_t place_count;
    byte_cursor quotients;
    const uint8_t *low_bits;
    size_t low_bits_used; /* of each column */
} step_decoder;

/* Eight places are stored for each byte, of which the next store overwrites those that are none. A quotient is below
 * 32, so places need not count further, and each of the four bytes adds a constant. */
static ALWAYS_INLINE uint8_t *list_ones(const uint8_t bytes[4], uint8_t *places) {
    for (uint64_t i = 0; i < 4; i++) {
        size_t byte = bytes[i];
        uint64_t eight = bpki_places_of_ones[byte] + i * UINT64_C(0x0808080808080808);
        memcpy(places, &eight, sizeof eight);
        places += bpki_count_of_ones[byte];
    }
    return places;
}

static bool find_places(step_decoder *decoder, size_t wanted) {
    uint8_t *next = decoder->places + decoder->place_count, *end = decoder->places + 1 + wanted;
    byte_cursor in = decoder->quotients;
    for (; next < end && in.left >= 4; in.at += 4, in.left -= 4) {
        next = list_ones(in.at, next);
    }
    if (next < end && in.left > 0) {
        uint8_t last[4] = {0};
        take_copy(&in, last, in.left);
        next = list_ones(last, next);
    }
    decoder->quotients = in;
    decoder->place_count = (size_t)(next - decoder->places);
    return next >= end;
}

static ALWAYS_INLINE word_vector from_zigzag(word_vector words) {
    return xor_words(shift_right(words, 1), subtract_words(same_words(0), and_words(words, same_words(1))));
}

/* All columns are at the same bit, so a row of values is two loads and two shifts. Where the bits lie in one row, that
 * is loaded twice, and the mask drops the second: no load passes the last row, and no branch asks. */
static ALWAYS_INLINE void join_low_bits(step_decoder *decoder, const uint8_t *places, uint32_t bit_count,
                                        size_t pair_count, int16_t *residuals) {
    const uint8_t *rows = decoder->low_bits;
    word_vector mask = same_words((uint16_t)((1u << bit_count) - 1));
    size_t used = decoder->low_bits_used;
    for (size_t first = 0; first < pair_count; first += COLUMN_COUNT, used += bit_count) {
        const uint8_t *lower = rows + used / 16 * ROW_SIZE, *upper = rows + (used + bit_count - 1) / 16 * ROW_SIZE;
        uint32_t skipped = used % 16;
        for (size_t i = 0; i < COLUMN_COUNT; i += VECTOR_WORDS) {
            word_vector low = or_words(shift_right(load_words(lower + 2 * i), skipped),
                                       shift_left(shift_left(load_words(upper + 2 * i), 1), 15 - skipped));
            word_vector high = shift_left(load_gaps(places + first + i), bit_count);
            store_words(residuals + first + i, from_zigzag(or_words(high, and_words(low, mask))));
        }
    }
    decoder->low_bits_used = used;
}

static bool read_residuals(step_decoder *decoder, uint64_t bit_counts, size_t pair_count) {
    size_t quotient_count = 0;
    for (size_t stream = 0; stream < STREAM_COUNT; stream++) {
        quotient_count += (bit_counts >> 4 * stream & 15) == ALL_ZERO ? 0 : pair_count;
    }
    if (!find_places(decoder, quotient_count)) {
        return false;
    }
    const uint8_t *places = decoder->places;
    for (size_t stream = 0; stream < STREAM_COUNT; stream++, bit_counts >>= 4) {
        uint32_t bit_count = bit_counts & 15;
        int16_t *residuals = decoder->residuals[stream];
        if (bit_count == ALL_ZERO) {
            memset(residuals, 0, sizeof decoder->residuals[stream]);
            continue;
        }
        if (bit_count > 0) {
            join_low_bits(decoder, places, bit_count, pair_count, residuals);
        }
        for (size_t i = 0; bit_count == 0 && i < pair_count; i += VECTOR_WORDS) {
            store_words(residuals + i, from_zigzag(load_gaps(places + i)));
        }
        places += pair_count;
    }
    decoder->place_count -= quotient_count;
    memmove(decoder->places, places, decoder->place_count);
    return true;
}

/* In each half, swaps the rows and columns of four by four pairs. */
static ALWAYS_INLINE void transpose_pairs(const word_vector in[4], word_vector out[4]) {
    word_vector low02 = zip_low_pairs(in[0], in[2]), low13 = zip_low_pairs(in[1], in[3]);
    word_vector high02 = zip_high_pairs(in[0], in[2]), high13 = zip_high_pairs(in[1], in[3]);
    out[0] = zip_low_pairs(low02, low13);
    out[1] = zip_high_pairs(low02, low13);
    out[2] = zip_low_pairs(high02, high13);
    out[3] = zip_high_pairs(high02, high13);
}

/* From eight residuals of each stream, to eight vectors with a pair of each lane. */
static ALWAYS_INLINE void gather_residuals(const int16_t *first_stream, word_vector residuals[8]) {
    word_vector early[4], late[4];
    for (size_t lane = 0; lane < 4; lane++) {
        const int16_t *lower = first_stream + 2 * lane * STEP_PAIRS;
        const int16_t *upper = lower + (VECTOR_WORDS - HALF_WORDS) * STEP_PAIRS;
        word_vector firsts = load_halves(lower, upper), seconds = load_halves(lower + STEP_PAIRS, upper + STEP_PAIRS);
        early[lane] = zip_low_words(firsts, seconds);
        late[lane] = zip_high_words(firsts, seconds);
    }
    transpose_pairs(early, residuals);
    transpose_pairs(late, residuals + 4);
}

/* `next` follows the pairs so far. The oldest are summed first, so that only one product waits for the newest. */
static ALWAYS_INLINE word_vector predict_pair(const step_decoder *decoder, size_t part, size_t reach,
                                              const word_vector *next, word_vector residual) {
    word_vector first = same_pairs(1u << (TAP_SHIFT - 1)), second = first;
    UNROLLED
    for (size_t back = reach; back > 0; back--) {
        first = add_products(first, *(next - back), decoder->taps[part][back - 1][0]);
        second = add_products(second, *(next - back), decoder->taps[part][back - 1][1]);
    }
    /* The upper words are rubbish here, and their taps are 0. */
    first = add_words(shift_pairs_right(first, TAP_SHIFT), residual);
    second = add_products(second, first, decoder->near_taps[part]);
    return join_words(first, add_words(shift_pairs_left(second, 16 - TAP_SHIFT), residual));
}

/* `reach` is a constant. Prediction waits on its own results, so the shuffles before and after share its loop, where
 * they run in its gaps. */
static ALWAYS_INLINE void predict_part(step_decoder *decoder, size_t part, size_t reach, size_t pair_count,
                                       uint32_t shift, int16_t *const *lanes) {
    word_vector *pairs = decoder->pairs[part] + LEAD_PAIRS;
    for (size_t done = 0; done < pair_count; done += 8, pairs += 8) {
        word_vector residuals[8], by_lane[8];
        gather_residuals(&decoder->residuals[part * VECTOR_WORDS][done], residuals);
        UNROLLED
        for (size_t i = 0; i < 8; i++) {
            pairs[i] = predict_pair(decoder, part, reach, pairs + i, residuals[i]);
        }
        transpose_pairs(pairs, by_lane);
        transpose_pairs(pairs + 4, by_lane + 4);
        UNROLLED
        for (size_t i = 0; i < 8; i++) {
            size_t at = 2 * (done + i / 4 * 4), lane = part * 4 + i % 4;
            store_halves(lanes[lane] + at, lanes[lane + VECTOR_WORDS / 2 - 4] + at, shift_left(by_lane[i], shift));
        }
    }
    memcpy(decoder->pairs[part], pairs - LEAD_PAIRS, LEAD_PAIRS * sizeof *pairs);
}

/* `first` is where the step starts in lane 0. */
static void predict_step(step_decoder *decoder, const lane_block *block, size_t first, size_t pair_count,
                         int16_t *samples) {
    size_t lane_size = 2 * (LEAD_PAIRS + predicted_pairs(block->sample_count));
    int16_t *lanes[LANE_COUNT];
    for (size_t lane = 0, start = first; lane < LANE_COUNT; lane++, start += lane_size) {
        lanes[lane] = start + 2 * pair_count <= block->sample_count ? samples + start : decoder->spill[lane];
    }
    for (size_t part = 0; part < PART_COUNT; part++) {
        if (block->reach <= LEAD_PAIRS / 2) {
            predict_part(decoder, part, LEAD_PAIRS / 2, pair_count, block->shift, lanes);
        } else {
            predict_part(decoder, part, LEAD_PAIRS, pair_count, block->shift, lanes);
        }
    }
    for (size_t lane = 0, start = first; lane < LANE_COUNT && start < block->sample_count; lane++, start += lane_size) {
        if (lanes[lane] == decoder->spill[lane]) {
            memcpy(samples + start, lanes[lane], (block->sample_count - start) * sizeof *samples);
        }
    }
}

static bool decode_steps(const lane_block *block, int16_t *samples) {
    step_decoder decoder;
    decoder.places[0] = MAX_QUOTIENT; /* the place before the first bit */
    decoder.place_count = 1;
    decoder.quotients = block->quotients;
    decoder.low_bits = block->low_bits;
    decoder.low_bits_used = 0;
    for (size_t part = 0; part < PART_COUNT; part++) {
        decoder.near_taps[part] = load_words(block->near_taps + part * VECTOR_WORDS);
        for (size_t pair = 0; pair < LEAD_PAIRS; pair++) {
            decoder.pairs[part][pair] = load_words(block->lead[pair] + part * VECTOR_WORDS);
            decoder.taps[part][pair][0] = load_words(block->taps[pair][0] + part * VECTOR_WORDS);
            decoder.taps[part][pair][1] = load_words(block->taps[pair][1] + part * VECTOR_WORDS);
        }
    }
    size_t pairs = predicted_pairs(block->sample_count);
    for (size_t done = 0; done < pairs; done += STEP_PAIRS) {
        size_t count = pairs - done < STEP_PAIRS ? pairs - done : STEP_PAIRS;
        uint64_t bit_counts = load_little_endian(block->low_bit_counts + done / STEP_PAIRS * sizeof bit_counts, 8);
        if (!read_residuals(&decoder, bit_counts, count)) {
            return false;
        }
        predict_step(&decoder, block, 2 * (LEAD_PAIRS + done), count, samples);
    }
    return true;
}

#endif
