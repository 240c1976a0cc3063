/* Makes FLAC blocks: from PCM, or from the frames of a FLAC file. */
#include "packer/song/media/sound.h"
#include "packer/song/media/store.h"

#include <FLAC/stream_decoder.h>
#include <FLAC/stream_encoder.h>

#define BLOCK_SIZE (1u << 16)
#define BLOCK_FRAMES (1u << 18)
#define FLAC_LEVEL 7u
#define FRAME_SIZE 4096u

/* FLAC frames on their way into a block. */
typedef struct frame_gatherer {
    stored_file *file;
    byte_buffer bytes;
    uint32_t frame_count;
} frame_gatherer;

static void finish_block(frame_gatherer *gatherer) {
    gatherer->file->payload.bytes.failed |= gatherer->bytes.failed;
    if (gatherer->bytes.size > 0) {
        bpki_add_sound_block(gatherer->file, buffer_cursor(&gatherer->bytes), gatherer->frame_count, LEVEL_STORE);
    }
    gatherer->bytes.size = gatherer->frame_count = 0;
}

static void gather(frame_gatherer *gatherer, const uint8_t *frame, size_t size, uint32_t frame_count) {
    put_bytes(&gatherer->bytes, frame, size);
    gatherer->frame_count += frame_count;
    if (gatherer->bytes.size >= BLOCK_SIZE || gatherer->frame_count >= BLOCK_FRAMES) {
        finish_block(gatherer);
    }
}

static FLAC__StreamEncoderWriteStatus take_encoded(const FLAC__StreamEncoder *encoder, const FLAC__byte bytes[],
                                                   size_t size, uint32_t frame_count, uint32_t number, void *gatherer) {
    (void)encoder;
    (void)number;
    if (frame_count > 0) { /* else it is metadata */
        gather(gatherer, bytes, size, frame_count);
    }
    return FLAC__STREAM_ENCODER_WRITE_STATUS_OK;
}

static bool feed_encoder(FLAC__StreamEncoder *encoder, const pcm_sound *sound) {
    FLAC__int32 piece[1024 * MAX_SOUND_CHANNELS];
    size_t frame_size = (size_t)sound->type * sound->channels;
    unsigned shift = 32 - 8 * sound->type;
    bool accepted = true;
    for (byte_cursor rest = sound->samples; rest.left > 0 && accepted;) {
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
    finish_block(&gatherer);
    bpki_buffer_free(&gatherer.bytes);
    if (!encoded) {
        return out_of_memory ? FAIL_MEMORY(error) : FAIL(error, BPK_ERROR_SOURCE, "FLAC cannot hold it");
    }
    return bpki_stored_check(file, error);
}

/* FLAC frames do not say how long they are, so finding their ends takes decoding them. */
typedef struct flac_splitter {
    byte_cursor stream, unread;
    FLAC__StreamMetadata_StreamInfo info;
    uint32_t frame_count; /* of the frame just decoded */
    bool damaged;
} flac_splitter;

static FLAC__StreamDecoderReadStatus give_bytes(const FLAC__StreamDecoder *decoder, FLAC__byte out[], size_t *size,
                                                void *user) {
    (void)decoder;
    byte_cursor *unread = &((flac_splitter *)user)->unread;
    *size = *size < unread->left ? *size : unread->left;
    take_copy(unread, out, *size);
    return *size ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
}

static FLAC__StreamDecoderTellStatus give_position(const FLAC__StreamDecoder *decoder, FLAC__uint64 *position,
                                                   void *user) {
    (void)decoder;
    const flac_splitter *splitter = user;
    *position = splitter->stream.left - splitter->unread.left;
    return FLAC__STREAM_DECODER_TELL_STATUS_OK;
}

static FLAC__StreamDecoderWriteStatus take_frame(const FLAC__StreamDecoder *decoder, const FLAC__Frame *frame,
                                                 const FLAC__int32 *const planes[], void *user) {
    (void)decoder;
    (void)planes;
    flac_splitter *splitter = user;
    splitter->damaged |= splitter->frame_count > 0 || frame->header.bits_per_sample < FLAC__MIN_BITS_PER_SAMPLE ||
                         frame->header.channels != splitter->info.channels ||
                         frame->header.bits_per_sample != splitter->info.bits_per_sample;
    splitter->frame_count = frame->header.blocksize;
    return splitter->damaged ? FLAC__STREAM_DECODER_WRITE_STATUS_ABORT : FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
}

static void take_metadata(const FLAC__StreamDecoder *decoder, const FLAC__StreamMetadata *metadata, void *user) {
    (void)decoder;
    if (metadata->type == FLAC__METADATA_TYPE_STREAMINFO) {
        ((flac_splitter *)user)->info = metadata->data.stream_info;
    }
}

static void take_damage(const FLAC__StreamDecoder *decoder, FLAC__StreamDecoderErrorStatus status, void *user) {
    (void)decoder;
    (void)status;
    ((flac_splitter *)user)->damaged = true;
}

/* Stops at the first thing that is no frame. That is a tag after the audio, unless frames are still missing. */
static bpk_result split_frames(const store_job *job, FLAC__StreamDecoder *decoder, flac_splitter *splitter) {
    const FLAC__StreamMetadata_StreamInfo *info = &splitter->info;
    FLAC__uint64 first = 0, end;
    if (!FLAC__stream_decoder_process_until_end_of_metadata(decoder) || splitter->damaged ||
        !FLAC__stream_decoder_get_decode_position(decoder, &first)) {
        return FAIL(job->error, BPK_ERROR_SOURCE, "its FLAC header is damaged");
    }

    bpk_result result = bpki_start_sound(job->file, CODEC_FLAC, info->sample_rate, info->channels, job->error);
    if (result != BPK_OK) {
        return result;
    }
    job->file->record.parameters.flac.bits = info->bits_per_sample;
    job->file->record.parameters.flac.min_block_size = info->min_blocksize;
    job->file->record.parameters.flac.max_block_size = info->max_blocksize;
    frame_gatherer gatherer = {.file = job->file};
    uint64_t start = first, total = 0;
    while (FLAC__stream_decoder_process_single(decoder) && !splitter->damaged && splitter->frame_count > 0 &&
           FLAC__stream_decoder_get_decode_position(decoder, &end)) {
        gather(&gatherer, splitter->stream.at + start, (size_t)(end - start), splitter->frame_count);
        total += splitter->frame_count;
        splitter->frame_count = 0;
        start = end;
    }
    finish_block(&gatherer);
    bpki_buffer_free(&gatherer.bytes);
    /* An encoder that writes to a pipe cannot state the length, so only what follows can tell. */
    byte_cursor rest = cursor_over(splitter->stream.at + start, splitter->stream.left - (size_t)start);
    bool lacks_frames = info->total_samples > 0 ? total < info->total_samples : !bpki_is_tag_or_padding(rest);
    if (lacks_frames) {
        job->file->mended = "its FLAC data is damaged or cut short; the part before that is used";
    }
    bpki_add_wrapper(job->file, RESTORE_MEDIA, job->original,
                     cursor_over(splitter->stream.at + first, (size_t)(start - first)), (byte_cursor){0});
    return total == 0 && lacks_frames ? FAIL(job->error, BPK_ERROR_SOURCE, "its FLAC data is damaged") : BPK_OK;
}

bpk_result bpki_split_flac(const store_job *job, byte_cursor stream) {
    FLAC__StreamDecoder *decoder = FLAC__stream_decoder_new();
    if (!decoder) {
        return FAIL_MEMORY(job->error);
    }
    flac_splitter splitter = {.stream = stream, .unread = stream};
    bool started =
        FLAC__stream_decoder_init_stream(decoder, give_bytes, NULL, give_position, NULL, NULL, take_frame,
                                         take_metadata, take_damage, &splitter) == FLAC__STREAM_DECODER_INIT_STATUS_OK;
    bpk_result result = started ? split_frames(job, decoder, &splitter) : FAIL_MEMORY(job->error);
    /* Lack of memory looks like damage, but before the first frame libFLAC also gives this state for real damage. */
    if (FLAC__stream_decoder_get_state(decoder) == FLAC__STREAM_DECODER_MEMORY_ALLOCATION_ERROR &&
        job->file->record.codec == CODEC_FLAC) {
        result = FAIL_MEMORY(job->error);
    }
    FLAC__stream_decoder_delete(decoder);
    return result;
}
