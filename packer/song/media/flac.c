/* Takes a FLAC stream apart into blocks of its own frames. */
#include "packer/song/media/store.h"

#include <FLAC/stream_decoder.h>

#define BLOCK_SIZE (1u << 16)
#define BLOCK_FRAMES (1u << 18)

static void finish_block(frame_gatherer *gatherer) {
    gatherer->file->payload.bytes.failed |= gatherer->bytes.failed;
    if (gatherer->bytes.size > 0) {
        bpki_add_sound_block(gatherer->file, buffer_cursor(&gatherer->bytes), gatherer->frame_count, LEVEL_STORE);
    }
    gatherer->bytes.size = gatherer->frame_count = 0;
}

void bpki_gather_frame(frame_gatherer *gatherer, const uint8_t *frame, size_t size, uint32_t frame_count) {
    put_bytes(&gatherer->bytes, frame, size);
    gatherer->frame_count += frame_count;
    if (gatherer->bytes.size >= BLOCK_SIZE || gatherer->frame_count >= BLOCK_FRAMES) {
        finish_block(gatherer);
    }
}

void bpki_finish_frames(frame_gatherer *gatherer) {
    finish_block(gatherer);
    bpki_buffer_free(&gatherer->bytes);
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
           !bpki_is_cancelled(splitter->frame_count) && FLAC__stream_decoder_get_decode_position(decoder, &end)) {
        bpki_gather_frame(&gatherer, splitter->stream.at + start, (size_t)(end - start), splitter->frame_count);
        total += splitter->frame_count;
        splitter->frame_count = 0;
        start = end;
    }
    bpki_finish_frames(&gatherer);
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
