/* Makes blocks of sound in lanes from 8- and 16-bit PCM: finds each lane's taps, and writes what they leave over. */
#include "packer/encode/codecs.h"
#include "packer/encode/taps.h"

#include <stdlib.h>

/* Lanes of about 4096 pairs: shorter ones spend more on their taps, and longer ones follow the sound less well. */
#define BLOCK_PAIRS ((size_t)LANE_COUNT * (LEAD_PAIRS + 32 * STEP_PAIRS))
#define MAX_SAMPLES ((size_t)2 * BLOCK_PAIRS)
#define LEAD_SAMPLES ((size_t)2 * LEAD_PAIRS)
#define MAX_LANE_SAMPLES (MAX_SAMPLES / LANE_COUNT)
#define MAX_LOW_BITS 14u

typedef struct lanes_encoder {
    int16_t samples[MAX_SAMPLES]; /* as they are coded, and then zeroes */
    int16_t original[MAX_SAMPLES], proof[MAX_SAMPLES];
    uint16_t zigzags[STREAM_COUNT][MAX_LANE_SAMPLES / 2], rival[2][MAX_LANE_SAMPLES / 2];
    uint16_t low_bits[MAX_SAMPLES + COLUMN_COUNT];
    uint8_t quotients[MAX_SAMPLES * (MAX_QUOTIENT + 1) / 8 + BIT_WRITER_SLACK];
    uint8_t heads[LANE_COUNT * 3 * MAX_TAPS * 3 + BIT_WRITER_SLACK];
    size_t channels, sample_count, pair_count; /* the last is of a lane, after its lead */
} lanes_encoder;

static uint16_t zigzag_of(int32_t value) {
    uint16_t word = (uint16_t)value;
    return (uint16_t)(word << 1 ^ (word & 0x8000 ? 0xFFFF : 0));
}

/* ---- Heads. */

static uint32_t width_of_group(const int16_t *numbers, size_t left) {
    uint32_t all = 0;
    for (size_t i = 0; i < left && i < NUMBERS_PER_WIDTH; i++) {
        all |= zigzag_of(numbers[i]);
    }
    return bit_width(all) == 15 ? 16 : bit_width(all);
}

static void write_numbers(bit_writer *out, const int16_t *numbers, size_t count) {
    for (size_t i = 0, width = 0; i < count; i++) {
        if (i % NUMBERS_PER_WIDTH == 0) {
            width = width_of_group(numbers + i, count - i);
            write_bits(out, width < 15 ? width : 15, 4);
        }
        write_bits(out, zigzag_of(numbers[i]), (uint32_t)width);
    }
}

static void write_lead(bit_writer *out, const int16_t *lane, size_t channels) {
    int16_t numbers[LEAD_SAMPLES], best[LEAD_SAMPLES];
    memcpy(numbers, lane, sizeof numbers);
    uint32_t least = UINT32_MAX, best_order = 0;
    for (uint32_t order = 0; order < 4; order++) {
        for (size_t i = LEAD_SAMPLES - 1; order > 0 && i >= order * channels; i--) {
            numbers[i] = (int16_t)(numbers[i] - numbers[i - channels]);
        }
        uint32_t widths = 0;
        for (size_t i = 0; i < LEAD_SAMPLES; i += NUMBERS_PER_WIDTH) {
            widths += width_of_group(numbers + i, NUMBERS_PER_WIDTH);
        }
        if (widths < least) {
            least = widths;
            best_order = order;
            memcpy(best, numbers, sizeof best);
        }
    }
    write_bits(out, best_order, 2);
    write_numbers(out, best, LEAD_SAMPLES);
}

/* ---- Residuals. */

/* `real` samples of the lane are the sound's. What follows them is free to be whatever is predicted. */
static void find_zigzags(const int16_t *lane, size_t real, size_t side, const tap_set *set, size_t pair_count,
                         uint16_t *zigzags) {
    int16_t reversed[MAX_TAPS]; /* so that the sum runs forward through both, which compilers vectorise */
    for (size_t i = 0; i < MAX_TAPS; i++) {
        reversed[i] = set->taps[MAX_TAPS - 1 - i];
    }
    size_t done = 0;
    for (size_t at = LEAD_SAMPLES + side; at < real; at += 2) {
        const int16_t *before = lane + at - MAX_TAPS;
        uint32_t sum = 1u << (TAP_SHIFT - 1);
        NOT_UNROLLED
        for (size_t i = 0; i < MAX_TAPS; i++) {
            sum += (uint32_t)(before[i] * reversed[i]);
        }
        zigzags[done++] = zigzag_of(lane[at] - (int32_t)(sum >> TAP_SHIFT));
    }
    memset(zigzags + done, 0, (pair_count - done) * sizeof *zigzags);
}

static size_t rice_bits(const uint16_t *zigzags, size_t count, uint32_t low_bits) {
    uint32_t quotients = 0;
    for (size_t i = 0; i < count; i++) {
        quotients += (uint16_t)(zigzags[i] >> low_bits);
    }
    return quotients + count * (low_bits + 1);
}

/* The cost falls to one least point and rises again, and the mean says about where that is. */
static uint32_t choose_low_bits(const uint16_t *zigzags, size_t count, size_t *bits) {
    uint32_t sum = 0;
    uint16_t all = 0;
    for (size_t i = 0; i < count; i++) {
        sum += zigzags[i];
        all |= zigzags[i];
    }
    *bits = 0;
    if (all == 0) {
        return ALL_ZERO;
    }
    uint32_t fewest = bit_width(all / (MAX_QUOTIENT + 1)), low_bits = bit_width((uint32_t)(sum / count / 4));
    low_bits = low_bits > fewest ? low_bits : fewest;
    for (*bits = rice_bits(zigzags, count, low_bits); low_bits < MAX_LOW_BITS; low_bits++) {
        size_t with_more = rice_bits(zigzags, count, low_bits + 1);
        if (with_more >= *bits) {
            break;
        }
        *bits = with_more;
    }
    return low_bits;
}

static size_t step_size(size_t pair_count, size_t done) {
    return pair_count - done < STEP_PAIRS ? pair_count - done : STEP_PAIRS;
}

/* Fills `zigzags` for both sides, and returns about how many bits they take. */
static size_t try_taps(const lanes_encoder *encoder, const int16_t *lane, size_t real, const lane_taps *taps,
                       uint16_t (*zigzags)[MAX_LANE_SAMPLES / 2]) {
    size_t total = 0;
    for (size_t side = 0; side < 2; side++) {
        find_zigzags(lane, real, side, &taps->sides[side], encoder->pair_count, zigzags[side]);
        for (size_t done = 0, bits; done < encoder->pair_count; done += STEP_PAIRS) {
            choose_low_bits(zigzags[side] + done, step_size(encoder->pair_count, done), &bits);
            total += bits;
        }
    }
    return total;
}

static size_t cost_of_taps(const lane_taps *taps, const lane_taps *previous) {
    bool is_same = memcmp(taps, previous, sizeof *taps) == 0;
    return is_same ? 0 : 10 + (size_t)BITS_PER_TAP * (taps->sides[0].count + taps->sides[1].count);
}

/* Least squares are misled by the edges of a square wave, which repeating the last sample is not. */
static void choose_taps(lanes_encoder *encoder, size_t number, size_t real, const lane_taps *previous,
                        lane_taps *taps) {
    const int16_t *lane = encoder->samples + number * (LEAD_SAMPLES + 2 * encoder->pair_count);
    size_t least = try_taps(encoder, lane, real, taps, encoder->zigzags + 2 * number) + cost_of_taps(taps, previous);
    tap_set repeat = {.count = (uint16_t)encoder->channels};
    repeat.taps[encoder->channels - 1] = 1 << TAP_SHIFT;
    const lane_taps rivals[] = {*previous, {{repeat, repeat}}};
    for (size_t i = 0; i < COUNT_OF(rivals); i++) {
        if (memcmp(&rivals[i], taps, sizeof *taps) == 0) {
            continue;
        }
        size_t bits = try_taps(encoder, lane, real, &rivals[i], encoder->rival) + cost_of_taps(&rivals[i], previous);
        if (bits < least) {
            least = bits;
            *taps = rivals[i];
            memcpy(encoder->zigzags + 2 * number, encoder->rival, sizeof encoder->rival);
        }
    }
}

/* Leaves the zigzags of all lanes behind. */
static void write_heads(lanes_encoder *encoder, byte_buffer *out) {
    size_t lane_size = LEAD_SAMPLES + 2 * encoder->pair_count, real[LANE_COUNT];
    for (size_t lane = 0, left = encoder->sample_count; lane < LANE_COUNT; left -= real[lane++]) {
        real[lane] = left < lane_size ? left : lane_size;
    }
    lane_taps taps[LANE_COUNT], previous = {0};
    bpki_fit_taps(encoder->samples, lane_size, real, taps);
    bit_writer heads = {.next = encoder->heads};
    for (size_t lane = 0; lane < LANE_COUNT; previous = taps[lane++]) {
        choose_taps(encoder, lane, real[lane], &previous, &taps[lane]);
        bool is_new = memcmp(&taps[lane], &previous, sizeof previous) != 0;
        write_bits(&heads, is_new, 1);
        for (size_t side = 0; is_new && side < 2; side++) {
            write_bits(&heads, taps[lane].sides[side].count, 5);
            write_numbers(&heads, taps[lane].sides[side].taps, taps[lane].sides[side].count);
        }
        write_lead(&heads, encoder->samples + lane * lane_size, encoder->channels);
    }
    put_blob(out, encoder->heads, written_size(&heads, encoder->heads));
}

static void write_low_bits(const uint16_t *restrict zigzags, uint32_t bit_count, size_t used, uint16_t *restrict rows) {
    uint16_t *lower = rows + used / 16 * COLUMN_COUNT;
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        uint32_t placed = (zigzags[i] & ((1u << bit_count) - 1)) << used % 16;
        lower[i] |= (uint16_t)placed;
        lower[COLUMN_COUNT + i] = (uint16_t)(placed >> 16);
    }
}

static void write_steps(lanes_encoder *encoder, byte_buffer *out) {
    bit_writer quotients = {.next = encoder->quotients};
    size_t used = 0, bits;
    memset(encoder->low_bits, 0, COLUMN_COUNT * sizeof *encoder->low_bits);
    for (size_t done = 0; done < encoder->pair_count; done += STEP_PAIRS) {
        size_t count = step_size(encoder->pair_count, done);
        uint64_t bit_counts = 0;
        for (size_t stream = 0; stream < STREAM_COUNT; stream++) {
            const uint16_t *zigzags = encoder->zigzags[stream] + done;
            uint32_t low_bits = choose_low_bits(zigzags, count, &bits);
            bit_counts |= (uint64_t)low_bits << 4 * stream;
            for (size_t i = 0; low_bits != ALL_ZERO && i < count; i += COLUMN_COUNT, used += low_bits) {
                write_low_bits(zigzags + i, low_bits, used, encoder->low_bits);
            }
            for (size_t i = 0; low_bits != ALL_ZERO && i < count; i++) {
                uint32_t quotient = (uint32_t)zigzags[i] >> low_bits;
                write_bits(&quotients, UINT64_C(1) << quotient, quotient + 1);
            }
        }
        put_u64(out, bit_counts);
    }
    put_bytes(out, encoder->low_bits, (used + 15) / 16 * COLUMN_COUNT * sizeof *encoder->low_bits);
    put_bytes(out, encoder->quotients, written_size(&quotients, encoder->quotients));
}

/* ---- Blocks. */

static void widen(const pcm_sound *sound, size_t first_frame, size_t frame_count, int16_t *restrict out) {
    size_t first = first_frame * sound->channels, count = frame_count * sound->channels;
    if (sound->type == PCM_S16) {
        memcpy(out, sound->samples.at + 2 * first, 2 * count);
        return;
    }
    const uint8_t *bytes = sound->samples.at + first;
    for (size_t i = 0; i < count; i++) {
        out[i] = (int16_t)((bytes[i] - 128) * 256);
    }
}

static bool has_twins(const int16_t *samples, size_t frame_count) {
    int differences = 0;
    for (size_t i = 0; i < frame_count; i++) {
        differences |= samples[2 * i] ^ samples[2 * i + 1];
    }
    return differences == 0;
}

static void encode_block(lanes_encoder *encoder, size_t frame_count, uint32_t channels, byte_buffer *out) {
    uint32_t all = 0x8000;
    for (size_t i = 0; i < frame_count * channels; i++) {
        all |= (uint16_t)encoder->original[i];
    }
    uint32_t shift = lowest_set_bit(all);
    size_t stride = channels == 2 && has_twins(encoder->original, frame_count) ? 2 : 1;
    encoder->channels = channels / stride;
    encoder->sample_count = frame_count * encoder->channels;
    encoder->pair_count = predicted_pairs(encoder->sample_count);
    for (size_t i = 0; i < encoder->sample_count; i++) {
        encoder->samples[i] = (int16_t)(encoder->original[i * stride] >> shift);
    }
    size_t padding = STREAM_COUNT * (LEAD_PAIRS + encoder->pair_count) - encoder->sample_count;
    memset(encoder->samples + encoder->sample_count, 0, padding * sizeof *encoder->samples);
    put_u8(out, (uint8_t)(shift | (stride == 2 ? BLOCK_HAS_TWINS : 0u)));
    write_heads(encoder, out);
    write_steps(encoder, out);
}

/* Blocks are of nearly one size, so that the last is no scrap, and all but the last fill their lanes exactly. */
static size_t frames_per_block(size_t frame_count, size_t channels) {
    size_t most = channels == 2 ? BLOCK_PAIRS : 2 * (BLOCK_PAIRS - (size_t)LANE_COUNT * COLUMN_COUNT);
    size_t block_count = (frame_count + most - 1) / most, share = (frame_count + block_count - 1) / block_count;
    return STREAM_COUNT * (LEAD_PAIRS + predicted_pairs(share * channels)) / channels;
}

bpk_result bpki_store_lanes(const pcm_sound *sound, stored_file *file, bpk_error *error) {
    bpk_result result = bpki_start_sound(file, CODEC_LANES, sound->sample_rate, sound->channels, error);
    lanes_encoder *encoder = result == BPK_OK ? bpki_allocate(NULL, 1, sizeof *encoder, error) : NULL;
    if (!encoder) {
        return result == BPK_OK ? BPK_ERROR_MEMORY : result;
    }
    file->record.parameters.pcm_type = sound->type;
    size_t total = sound->samples.left / sound->type / sound->channels, most = frames_per_block(total, sound->channels);
    byte_buffer block = {0};
    for (size_t done = 0; done < total && result == BPK_OK && !bpki_is_cancelled(block.size); done += most) {
        size_t count = total - done < most ? total - done : most;
        widen(sound, done, count, encoder->original);
        block.size = 0;
        encode_block(encoder, count, sound->channels, &block);
        /* Here, since the samples of an MP3 are in no original that a later proof could hold them against. */
        if (block.failed) {
            result = FAIL_MEMORY(error);
        } else if (!bpki_lanes_decode(bpki_lanes_path(0), buffer_cursor(&block), count, sound->channels,
                                      encoder->proof) ||
                   memcmp(encoder->proof, encoder->original, count * sound->channels * sizeof(int16_t)) != 0) {
            result = FAIL(error, BPK_ERROR_SOURCE, "it cannot be rebuilt exactly");
        } else {
            bpki_add_sound_block(file, buffer_cursor(&block), (uint32_t)count, LEVEL_STORE);
        }
    }
    bpki_buffer_free(&block);
    free(encoder);
    return result == BPK_OK ? bpki_stored_check(file, error) : result;
}
