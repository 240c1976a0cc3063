/* The compressions that Windows itself offers for WAV files, and that old songs therefore have: two kinds of ADPCM,
 * and the telephone's A-law and µ-law. */
#include "chunkspec/format.h"
#include "packer/song/base/cancel.h"
#include "packer/song/media/wav.h"

static int32_t clamp(int32_t value, int32_t low, int32_t high) {
    return value < low ? low : value > high ? high : value;
}

/* Samples are little-endian, as in a plain WAV file. */
typedef struct block_target {
    uint8_t *samples;
    size_t frame_count, channels;
} block_target;

static void put_sample(block_target out, size_t frame, size_t channel, int32_t sample) {
    if (frame < out.frame_count) {
        store_little_endian(out.samples + 2 * (frame * out.channels + channel), (uint16_t)sample, 2);
    }
}

/* A last block that is not full ends in zeroes. */
static uint8_t byte_at(byte_cursor block, size_t offset) {
    return offset < block.left ? block.at[offset] : 0;
}

static int16_t word_at(byte_cursor block, size_t offset) {
    return (int16_t)(byte_at(block, offset) | byte_at(block, offset + 1) << 8);
}

static int32_t floor_by_256(int32_t value) {
    return (value - (value & 255)) / 256;
}

/* The header has the channels' predictors, then their steps, their second samples and their first. The channels then
 * take turns, from the high half of each byte. */
static void decode_ms_block(byte_cursor block, size_t channel, block_target out) {
    static const int16_t predictors[][2] = {{256, 0}, {512, -256}, {0, 0},     {192, 64},
                                            {240, 0}, {460, -208}, {392, -232}};
    static const int16_t growths[] = {230, 230, 230, 230, 307, 409, 512, 614, 768, 614, 512, 409, 307, 230, 230, 230};
    size_t channels = out.channels, choice = byte_at(block, channel);
    const int16_t *weights = predictors[choice < COUNT_OF(predictors) ? choice : 0];
    int32_t step = word_at(block, channels + 2 * channel), last = word_at(block, 3 * channels + 2 * channel),
            before = word_at(block, 5 * channels + 2 * channel);
    put_sample(out, 0, channel, before);
    put_sample(out, 1, channel, last);
    for (size_t frame = 2; frame < out.frame_count; frame++) {
        size_t place = (frame - 2) * channels + channel;
        int32_t code = byte_at(block, 7 * channels + place / 2) >> (place % 2 ? 0 : 4) & 15;
        int32_t predicted = floor_by_256(last * weights[0] + before * weights[1]);
        before = last;
        last = clamp(predicted + (code < 8 ? code : code - 16) * step, INT16_MIN, INT16_MAX);
        step = clamp((int16_t)floor_by_256(growths[code] * step), 16, INT16_MAX); /* It wraps, as in libsndfile. */
        put_sample(out, frame, channel, last);
    }
}

/* Each channel's header has its first sample and step. The channels then take turns with four bytes each, from the low
 * half of each byte. */
static void decode_ima_block(byte_cursor block, size_t channel, block_target out) {
    static const int16_t steps[] = {
        7,    8,     9,     10,    11,    12,    13,    14,    16,    17,    19,    21,    23,    25,   28,
        31,   34,    37,    41,    45,    50,    55,    60,    66,    73,    80,    88,    97,    107,  118,
        130,  143,   157,   173,   190,   209,   230,   253,   279,   307,   337,   371,   408,   449,  494,
        544,  598,   658,   724,   796,   876,   963,   1060,  1166,  1282,  1411,  1552,  1707,  1878, 2066,
        2272, 2499,  2749,  3024,  3327,  3660,  4026,  4428,  4871,  5358,  5894,  6484,  7132,  7845, 8630,
        9493, 10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794, 32767};
    const int32_t largest = (int32_t)COUNT_OF(steps) - 1;
    int32_t sample = word_at(block, 4 * channel), index = clamp(byte_at(block, 4 * channel + 2), 0, largest);
    put_sample(out, 0, channel, sample);
    for (size_t place = 0; place + 1 < out.frame_count; place++) {
        size_t offset = 4 * ((1 + place / 8) * out.channels + channel) + place % 8 / 2;
        int32_t code = byte_at(block, offset) >> (place % 2 ? 4 : 0) & 15, step = steps[index];
        int32_t change = step / 8 + (code & 1 ? step / 4 : 0) + (code & 2 ? step / 2 : 0) + (code & 4 ? step : 0);
        sample = clamp(code & 8 ? sample - change : sample + change, INT16_MIN, INT16_MAX);
        index = clamp(index + (code & 4 ? 2 + 2 * (code & 3) : -1), 0, largest);
        put_sample(out, place + 1, channel, sample);
    }
}

/* Both are a sign, an exponent and a fraction, with some of the bits inverted. */
static void decode_a_law(byte_cursor block, size_t channel, block_target out) {
    for (size_t frame = 0; frame < out.frame_count; frame++) {
        int32_t code = byte_at(block, frame * out.channels + channel) ^ 0x55, exponent = code >> 4 & 7;
        int32_t size = exponent ? ((code & 15) * 16 + 264) << (exponent - 1) : (code & 15) * 16 + 8;
        put_sample(out, frame, channel, code & 0x80 ? size : -size);
    }
}

static void decode_mu_law(byte_cursor block, size_t channel, block_target out) {
    for (size_t frame = 0; frame < out.frame_count; frame++) {
        int32_t code = byte_at(block, frame * out.channels + channel) ^ 0xFF;
        int32_t size = (((code & 15) * 8 + 132) << (code >> 4 & 7)) - 132;
        put_sample(out, frame, channel, code & 0x80 ? -size : size);
    }
}

typedef struct wav_codec {
    uint32_t format, bits;
    uint32_t header_size, header_frames; /* of a block, for each channel */
    void (*decode)(byte_cursor block, size_t channel, block_target out);
} wav_codec;

static const wav_codec *codec_of(const wav_file *wav) {
    static const wav_codec codecs[] = {{WAV_MS_ADPCM, 4, 7, 2, decode_ms_block},
                                       {WAV_IMA_ADPCM, 4, 4, 1, decode_ima_block},
                                       {WAV_A_LAW, 8, 0, 0, decode_a_law},
                                       {WAV_MU_LAW, 8, 0, 0, decode_mu_law}};
    for (const wav_codec *codec = codecs; codec < codecs + COUNT_OF(codecs); codec++) {
        if (codec->format == wav->format && codec->bits == wav->bits) {
            return codec;
        }
    }
    return NULL;
}

bool bpki_wav_has_own_codec(const wav_file *wav) {
    return codec_of(wav) != NULL;
}

static size_t frames_in(const wav_codec *codec, size_t size, size_t channels) {
    size_t header_size = codec->header_size * channels;
    return size < header_size ? 0 : codec->header_frames + (size - header_size) * (8 / codec->bits) / channels;
}

bpk_result bpki_wav_decode(const wav_file *wav, byte_buffer *samples, bpk_error *error) {
    const wav_codec *codec = codec_of(wav);
    size_t channels = wav->channels, block_size = codec->header_size ? wav->block_size : channels << 12;
    size_t per_block = channels > 0 && channels <= MAX_SOUND_CHANNELS ? frames_in(codec, block_size, channels) : 0;
    if (per_block == 0) {
        return FAIL(error, BPK_ERROR_SOURCE, "its header gives impossible channels or blocks");
    }
    /* A block may be padded, and then the header says how much of it is sound. */
    byte_cursor extension = wav->format_chunk;
    take_bytes(&extension, 18);
    size_t stated = codec->header_size ? take_u16(&extension) : 0;
    per_block = stated > per_block / 2 && stated < per_block ? stated : per_block;
    size_t in_last = frames_in(codec, wav->data.left % block_size, channels);
    uint64_t frames = (uint64_t)(wav->data.left / block_size) * per_block + (in_last < per_block ? in_last : per_block);
    /* The fact chunk is believed only where it ends the sound inside the last block. */
    if (codec->header_size && wav->stated_frames && wav->stated_frames < frames &&
        frames - wav->stated_frames < per_block) {
        frames = wav->stated_frames;
    }
    if (frames * channels > MAX_SOUND_SAMPLES) {
        return FAIL(error, BPK_ERROR_LIMIT, "decoded, it passes the limit of 4 GiB for one file");
    }
    uint8_t *out = buffer_extend(samples, frames * channels * sizeof(int16_t));
    if (!out) {
        return FAIL_MEMORY(error);
    }
    for (byte_cursor rest = wav->data; frames > 0 && !bpki_is_cancelled(block_size);) {
        size_t size = rest.left < block_size ? rest.left : block_size;
        byte_cursor block = take_part(&rest, size);
        block_target target = {out, frames < per_block ? (size_t)frames : per_block, channels};
        for (size_t channel = 0; channel < channels; channel++) {
            codec->decode(block, channel, target);
        }
        out += target.frame_count * channels * sizeof(int16_t);
        frames -= target.frame_count;
    }
    return count_work(0, error);
}
