/* All of a block that needs no vectors: its heads, and the bounds that the steps rely on. */
#include "runtime/codecs/lanes/block.h"

#include "runtime/codecs/processor.h"

#define BIT(byte, place) (((byte) >> (place)) & 1)
#define PUSH(places, byte, place) ((places) << 8 * BIT(byte, place) | (uint64_t)((place)*BIT(byte, place)))
#define PUSH_TWO(places, byte, place) PUSH(PUSH(places, byte, (place) + 1), byte, place)
#define PLACES(byte) PUSH_TWO(PUSH_TWO(PUSH_TWO(PUSH_TWO(UINT64_C(0), byte, 6), byte, 4), byte, 2), byte, 0)
#define COUNT_FOUR(byte, place)                                                                                        \
    (BIT(byte, place) + BIT(byte, (place) + 1) + BIT(byte, (place) + 2) + BIT(byte, (place) + 3))
#define COUNT(byte) (COUNT_FOUR(byte, 0) + COUNT_FOUR(byte, 4))
#define FOR_4(F, first) F(first), F((first) + 1), F((first) + 2), F((first) + 3)
#define FOR_16(F, first) FOR_4(F, first), FOR_4(F, (first) + 4), FOR_4(F, (first) + 8), FOR_4(F, (first) + 12)
#define FOR_64(F, first) FOR_16(F, first), FOR_16(F, (first) + 16), FOR_16(F, (first) + 32), FOR_16(F, (first) + 48)
#define FOR_EACH_BYTE(F) FOR_64(F, 0), FOR_64(F, 64), FOR_64(F, 128), FOR_64(F, 192)

const uint64_t bpki_places_of_ones[256] = {FOR_EACH_BYTE(PLACES)};
const uint8_t bpki_count_of_ones[256] = {FOR_EACH_BYTE(COUNT)};

extern const lanes_path bpki_lanes_plain_path, bpki_lanes_vector_path, bpki_lanes_avx2_path;

const lanes_path *bpki_lanes_path(size_t index) {
    const lanes_path *paths[3];
    size_t count = 0;
#ifdef BPK_HAVE_AVX2
    if (processor_has_avx2()) {
        paths[count++] = &bpki_lanes_avx2_path;
    }
#endif
    if (bpki_lanes_vector_path.decode) {
        paths[count++] = &bpki_lanes_vector_path;
    }
#ifndef __wasm_simd128__ /* which would only have to download it */
    paths[count++] = &bpki_lanes_plain_path;
#endif
    return index < count ? paths[index] : NULL;
}

static void read_numbers(bit_reader *in, uint32_t count, int16_t *numbers) {
    for (uint32_t i = 0, width = 0; i < count; i++) {
        if (i % NUMBERS_PER_WIDTH == 0) {
            width = read_bits(in, 4);
            width += width == 15;
        }
        uint32_t zigzag = read_bits(in, width);
        numbers[i] = (int16_t)(zigzag >> 1 ^ (0 - (zigzag & 1)));
    }
}

/* `taps` ends in a zero, since a second sample's taps lie one place further into the pairs than a first one's. */
static bool read_taps(bit_reader *in, int16_t taps[MAX_TAPS + 1], uint32_t *reach) {
    uint32_t count = read_bits(in, 5);
    if (count > MAX_TAPS) {
        return false;
    }
    memset(taps, 0, (MAX_TAPS + 1) * sizeof *taps);
    read_numbers(in, count, taps);
    *reach = (count + 1) / 2 > *reach ? (count + 1) / 2 : *reach;
    return true;
}

static void read_lead(bit_reader *in, size_t channels, int16_t lead[2 * LEAD_PAIRS]) {
    size_t order = read_bits(in, 2);
    read_numbers(in, 2 * LEAD_PAIRS, lead);
    for (; order > 0; order--) {
        for (size_t i = order * channels; i < (size_t)2 * LEAD_PAIRS; i++) {
            lead[i] = (int16_t)(lead[i] + lead[i - channels]);
        }
    }
}

static bool read_heads(byte_cursor heads, size_t channels, lane_block *block) {
    bit_reader in = bits_of(heads);
    int16_t taps[2][MAX_TAPS + 1] = {{0}}, lead[2 * LEAD_PAIRS];
    for (size_t first = 0; first < STREAM_COUNT; first += 2) {
        if (read_flag(&in) && !(read_taps(&in, taps[0], &block->reach) && read_taps(&in, taps[1], &block->reach))) {
            return false;
        }
        read_lead(&in, channels, lead);
        block->near_taps[first] = taps[1][0];
        for (size_t pair = 0; pair < LEAD_PAIRS; pair++) {
            for (size_t side = 0; side < 2; side++) {
                block->lead[pair][first + side] = lead[2 * pair + side];
                block->taps[pair][side][first] = taps[side][2 * pair + side + 1];
                block->taps[pair][side][first + 1] = taps[side][2 * pair + side];
            }
        }
    }
    return !has_overrun(&in);
}

/* The counts say how many low bits there are, so the steps need not watch for their end. */
static bool find_streams(byte_cursor bytes, lane_block *block) {
    size_t pairs = predicted_pairs(block->sample_count), column_bits = 0;
    block->low_bit_counts = bytes.at;
    for (size_t done = 0; done < pairs; done += STEP_PAIRS) {
        size_t rows = (pairs - done < STEP_PAIRS ? pairs - done : STEP_PAIRS) / COLUMN_COUNT;
        uint64_t counts = take_u64(&bytes);
        for (size_t stream = 0; stream < STREAM_COUNT; stream++, counts >>= 4) {
            column_bits += (counts & 15) == ALL_ZERO ? 0 : (counts & 15) * rows;
        }
    }
    block->low_bits = take_bytes(&bytes, (column_bits + 15) / 16 * COLUMN_COUNT * sizeof(uint16_t));
    block->quotients = bytes;
    return !bytes.failed;
}

static void write_leads(const lane_block *block, int16_t *samples) {
    size_t lane_size = 2 * (LEAD_PAIRS + predicted_pairs(block->sample_count));
    for (size_t lane = 0; lane < LANE_COUNT; lane++) {
        for (size_t i = 0; i < (size_t)2 * LEAD_PAIRS && lane * lane_size + i < block->sample_count; i++) {
            samples[lane * lane_size + i] = (int16_t)((uint32_t)block->lead[i / 2][2 * lane + i % 2] << block->shift);
        }
    }
}

/* From the back half of `samples` to all of it. A piece is copied out first, so that the loop's two sides are known to
 * lie apart and it is vectorised. */
static void double_samples(int16_t *samples, size_t count) {
    int16_t piece[256];
    for (size_t done = 0; done < count; done += 256) {
        size_t size = count - done < 256 ? count - done : 256;
        memcpy(piece, samples + count + done, size * sizeof *piece);
        for (size_t i = 0; i < size; i++) {
            samples[2 * (done + i)] = samples[2 * (done + i) + 1] = piece[i];
        }
    }
}

bool bpki_lanes_decode(const lanes_path *path, byte_cursor bytes, size_t frame_count, uint32_t channels,
                       int16_t *samples) {
    uint32_t flags = take_u8(&bytes);
    bool has_twins = flags & BLOCK_HAS_TWINS;
    if (flags > (BLOCK_SHIFT_MASK | BLOCK_HAS_TWINS) || (has_twins && channels != 2)) {
        return false;
    }
    size_t coded_channels = has_twins ? 1 : channels;
    lane_block block = {.shift = flags & BLOCK_SHIFT_MASK, .sample_count = frame_count * coded_channels};
    int16_t *coded = has_twins ? samples + frame_count : samples;
    if (!read_heads(take_blob(&bytes), coded_channels, &block) || !find_streams(bytes, &block) ||
        !path->decode(&block, coded)) {
        return false;
    }
    write_leads(&block, coded);
    if (has_twins) {
        double_samples(samples, frame_count);
    }
    return true;
}
