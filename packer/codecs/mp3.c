/* Decoding MPEG audio through libmpg123. It is fed as a stream, so no guess at its length can cut it short. */
#include "packer/codecs/decoded.h"

#include <mpg123.h>

bool bpki_starts_with_mp3_frame(byte_cursor bytes) {
    if (bytes.left < 4) {
        return false;
    }
    uint64_t header = load_big_endian(bytes.at, 4);
    uint64_t sync = header >> 21, version = header >> 19 & 3, layer = header >> 17 & 3;
    uint64_t bit_rate = header >> 12 & 15, sample_rate = header >> 10 & 3;
    /* Each field has one value that is reserved. */
    return sync == 0x7FF && version != 1 && layer != 0 && bit_rate != 15 && sample_rate != 3;
}

static bool start(mpg123_handle *decoder, byte_cursor bytes, decoded_sound *decoded) {
    /* Gapless drops the encoder's delay, as players do. Without the last flag, what follows the stream is decoded
     * too. */
    const long flags = MPG123_QUIET | MPG123_FORCE_FLOAT | MPG123_GAPLESS | MPG123_NO_FRANKENSTEIN;
    long sample_rate = 0;
    int channels = 0, encoding = 0;
    bool has_started = mpg123_param(decoder, MPG123_REMOVE_FLAGS, MPG123_AUTO_RESAMPLE, 0) == MPG123_OK &&
                       mpg123_param(decoder, MPG123_ADD_FLAGS, flags, 0) == MPG123_OK &&
                       mpg123_open_feed(decoder) == MPG123_OK &&
                       mpg123_feed(decoder, bytes.at, bytes.left) == MPG123_OK &&
                       mpg123_getformat(decoder, &sample_rate, &channels, &encoding) == MPG123_OK;
    decoded->sample_rate = (uint32_t)sample_rate;
    decoded->channels = (uint32_t)channels;
    return has_started && encoding == MPG123_ENC_FLOAT_32;
}

/* The sound ends with the data, or where the decoder cannot go on in the same format. */
static bpk_result read_frames(mpg123_handle *decoder, decoded_sound *decoded, bpk_error *error) {
    float piece[DECODED_PIECE_SAMPLES];
    bpk_result result = BPK_OK;
    int status = MPG123_OK;
    while (status == MPG123_OK && result == BPK_OK) {
        size_t size = 0;
        status = mpg123_read(decoder, (unsigned char *)piece, sizeof piece, &size);
        result = bpki_decoded_append(decoded, piece, size / sizeof *piece / decoded->channels, error);
    }
    if (result == BPK_OK && decoded->samples->size == 0 && status == MPG123_ERR) {
        return FAIL(error, BPK_ERROR_SOURCE, "its audio is damaged");
    }
    return result;
}

bpk_result bpki_decode_mp3(byte_cursor bytes, byte_buffer *samples, pcm_sound *sound, bpk_error *error) {
    mpg123_handle *decoder = mpg123_new(NULL, NULL);
    if (!decoder) {
        return FAIL_MEMORY(error);
    }
    decoded_sound decoded = {.samples = samples, .source_size = bytes.left};
    bpk_result result = start(decoder, bytes, &decoded)
                            ? read_frames(decoder, &decoded, error)
                            : FAIL(error, BPK_ERROR_SOURCE, "it is damaged, or in a codec that cannot be read");
    if (mpg123_errcode(decoder) == MPG123_OUT_OF_MEM) {
        result = FAIL_MEMORY(error);
    }
    *sound = decoded_pcm(&decoded);
    mpg123_delete(decoder);
    return result;
}
