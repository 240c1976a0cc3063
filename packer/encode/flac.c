/* Makes FLAC blocks from PCM, through libFLAC. */
#include "packer/encode/codecs.h"

#include <FLAC/stream_encoder.h>

#define FLAC_LEVEL 7u
#define FRAME_SIZE 4096u

static FLAC__StreamEncoderWriteStatus take_encoded(const FLAC__StreamEncoder *encoder, const FLAC__byte bytes[],
                                                   size_t size, uint32_t frame_count, uint32_t number, void *gatherer) {
    (void)encoder;
    (void)number;
    if (frame_count > 0) { /* else it is metadata */
        bpki_gather_frame(gatherer, bytes, size, frame_count);
    }
    return FLAC__STREAM_ENCODER_WRITE_STATUS_OK;
}

static bool feed_encoder(FLAC__StreamEncoder *encoder, const pcm_sound *sound) {
    FLAC__int32 piece[1024 * MAX_SOUND_CHANNELS];
    size_t frame_size = (size_t)sound->type * sound->channels;
    unsigned shift = 32 - 8 * sound->type;
    bool accepted = true;
    for (byte_cursor rest = sound->samples; rest.left > 0 && accepted && !bpki_is_cancelled(1024 * frame_size);) {
        size_t frames = rest.left / frame_size < 1024 ? rest.left / frame_size : 1024;
        const uint8_t *bytes = take_bytes(&rest, frames * frame_size);
        for (size_t i = 0; i < frames * sound->channels; i++) {
            piece[i] = sound->type == PCM_U8 ? bytes[i] - 128
                       : sound->type == PCM_S16
                           ? (int16_t)load_little_endian(bytes + 2 * i, 2)
                           : (int32_t)((uint32_t)load_little_endian(bytes + 3 * i, 3) << shift) / 256;
        }
        accepted = FLAC__stream_encoder_process_interleaved(encoder, piece, (uint32_t)frames);
    }
    return accepted;
}

bpk_result bpki_store_flac(const pcm_sound *sound, stored_file *file, bpk_error *error) {
    bpk_result result = bpki_start_sound(file, CODEC_FLAC, sound->sample_rate, sound->channels, error);
    FLAC__StreamEncoder *encoder = result == BPK_OK ? FLAC__stream_encoder_new() : NULL;
    if (!encoder) {
        return result == BPK_OK ? FAIL_MEMORY(error) : result;
    }
    file->record.parameters.flac.bits = 8 * sound->type;
    file->record.parameters.flac.min_block_size = file->record.parameters.flac.max_block_size = FRAME_SIZE;
    FLAC__stream_encoder_set_compression_level(encoder, FLAC_LEVEL);
    FLAC__stream_encoder_set_blocksize(encoder, FRAME_SIZE);
    FLAC__stream_encoder_set_streamable_subset(encoder, false);
    FLAC__stream_encoder_set_channels(encoder, sound->channels);
    FLAC__stream_encoder_set_bits_per_sample(encoder, 8 * sound->type);
    FLAC__stream_encoder_set_sample_rate(encoder, sound->sample_rate);
    frame_gatherer gatherer = {.file = file};
    bool encoded = FLAC__stream_encoder_init_stream(encoder, take_encoded, NULL, NULL, NULL, &gatherer) ==
                       FLAC__STREAM_ENCODER_INIT_STATUS_OK &&
                   feed_encoder(encoder, sound) && FLAC__stream_encoder_finish(encoder);
    bool out_of_memory = FLAC__stream_encoder_get_state(encoder) == FLAC__STREAM_ENCODER_MEMORY_ALLOCATION_ERROR;
    FLAC__stream_encoder_delete(encoder);
    bpki_finish_frames(&gatherer);
    if (!encoded) {
        return out_of_memory ? FAIL_MEMORY(error) : FAIL(error, BPK_ERROR_SOURCE, "FLAC cannot hold it");
    }
    return bpki_stored_check(file, error);
}
