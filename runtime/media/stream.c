/* Decoding a sound, from any frame to any frame. Decoding the whole of one is the simplest case of that. */
#include "runtime/media/stream.h"

#include "runtime/codecs/codec.h"

#include <inttypes.h>

struct bpk_stream {
    sound_source source;
    bpk_pack *single; /* as in open_media */
    const codec_descriptor *codec;
    bpk_sample_format format;
    uint64_t position; /* the frame that the caller gets next */
    uint32_t block;
    uint64_t block_start, block_end;
    sample_run run;
    uint64_t run_start;
    bool in_block; /* false at first and after a failure, when the codec's place is unknown */
};

bpk_result bpk_stream_open(const bpk_pack *pack, bpk_file_id sound, bpk_sample_format format, bpk_stream **stream,
                           bpk_error *error) {
    *stream = NULL;
    if (format != BPK_SAMPLES_S16 && format != BPK_SAMPLES_F32) {
        return FAIL(error, BPK_ERROR_ARGUMENT, "there is no such sample format");
    }
    open_media media;
    bpk_result result = bpki_media_open(pack, sound, BPK_FILE_SOUND, &media, error);
    if (result != BPK_OK) {
        return result;
    }
    bpk_stream *opened = bpki_allocate(&pack->heap, 1, sizeof *opened, error);
    if (!opened) {
        bpk_pack_close(media.single);
        return BPK_ERROR_MEMORY;
    }
    *opened = (bpk_stream){.source = source_of(media.pack, media.file), .single = media.single, .format = format};
    result = bpki_codec_find(media.pack, media.file, &opened->codec, error);
    if (result == BPK_OK && opened->codec->open) {
        result = opened->codec->open(&opened->source, error);
    }
    if (blame_chunk(result, media.file->entry, error) != BPK_OK) {
        bpk_stream_close(opened);
        return result;
    }
    *stream = opened;
    return BPK_OK;
}

void bpk_stream_close(bpk_stream *stream) {
    if (!stream) {
        return;
    }
    if (stream->codec && stream->codec->close) {
        stream->codec->close(&stream->source);
    }
    bpk_pack *single = stream->single;
    bpki_buffer_free(&stream->source.scratch);
    bpki_release(&stream->source.pack->heap, stream);
    bpk_pack_close(single);
}

void bpk_stream_seek(bpk_stream *stream, uint64_t frame) {
    stream->position = frame;
}

/* `position` is inside the sound. */
static void find_block(bpk_stream *stream) {
    const file_record *record = &stream->source.file->record;
    if (stream->position < stream->block_start) {
        stream->block = 0;
        stream->block_start = 0;
    }
    while ((stream->block_end = stream->block_start + frames_in_block(record, stream->block)) <= stream->position) {
        stream->block_start = stream->block_end;
        stream->block++;
    }
}

static bpk_result start_block_at_position(bpk_stream *stream, bpk_error *error) {
    uint32_t previous = stream->block;
    bool finished = stream->in_block && stream->run_start + stream->run.frame_count == stream->block_end;
    find_block(stream);
    stream->run_start = stream->block_start;
    stream->run.frame_count = 0;
    return stream->codec->start_block(&stream->source, stream->block, finished && stream->block == previous + 1, error);
}

/* Decodes until the run holds the frame at `position`, which is inside the sound. */
static bpk_result reach_position(bpk_stream *stream, bpk_error *error) {
    bpk_result result = BPK_OK;
    if (!stream->in_block || stream->position < stream->run_start || stream->position >= stream->block_end) {
        result = start_block_at_position(stream, error);
    }
    while (result == BPK_OK && stream->position >= stream->run_start + stream->run.frame_count) {
        stream->run_start += stream->run.frame_count;
        result = stream->codec->next_run(&stream->source, &stream->run, error);
        if (stream->run.frame_count > stream->block_end - stream->run_start) {
            stream->run.frame_count = (uint32_t)(stream->block_end - stream->run_start);
        }
    }
    stream->in_block = result == BPK_OK;
    return blame_chunk(result, stream->source.file->entry, error);
}

static bool decodes_in_place(const bpk_stream *stream) {
    return stream->codec->decode_block && stream->format == BPK_SAMPLES_S16;
}

uint64_t bpki_stream_round_up(const bpk_stream *stream, uint64_t frame) {
    const file_record *record = &stream->source.file->record;
    uint64_t end = 0;
    for (uint32_t block = 0; decodes_in_place(stream) && block < record->media_blocks && end < frame; block++) {
        end += frames_in_block(record, block);
    }
    return end > frame ? end : frame;
}

/* Whether the next `count` frames start with a whole block that needs no copying. If so, that is the stream's block. */
static bool meets_whole_block(bpk_stream *stream, size_t count) {
    bool is_at_hand =
        stream->in_block && stream->position >= stream->block_start && stream->position < stream->block_end;
    if (!decodes_in_place(stream) || is_at_hand) {
        return false;
    }
    stream->in_block = false;
    find_block(stream);
    return stream->position == stream->block_start && stream->block_end - stream->position <= count;
}

/* Gives at least one frame, and leaves in `count` how many. */
static bpk_result read_some(bpk_stream *stream, void *samples, size_t *count, bpk_error *error) {
    const pack_file *file = stream->source.file;
    if (meets_whole_block(stream, *count)) {
        *count = (size_t)(stream->block_end - stream->position);
        return blame_chunk(stream->codec->decode_block(&stream->source, stream->block, samples, error), file->entry,
                           error);
    }
    bpk_result result = reach_position(stream, error);
    if (result != BPK_OK) {
        return result;
    }
    size_t first = (size_t)(stream->position - stream->run_start), left = stream->run.frame_count - first;
    *count = left < *count ? left : *count;
    bpki_samples_convert(&stream->run, first, *count, file->info.channels, stream->format, samples);
    return BPK_OK;
}

bpk_result bpk_stream_read(bpk_stream *stream, void *samples, size_t frame_count, size_t *frames_read,
                           bpk_error *error) {
    const bpk_file_info *info = &stream->source.file->info;
    *frames_read = 0;
    while (*frames_read < frame_count && stream->position < info->frame_count) {
        uint8_t *out = (uint8_t *)samples + *frames_read * info->channels * sample_size(stream->format);
        size_t count = frame_count - *frames_read;
        bpk_result result = read_some(stream, out, &count, error);
        if (result != BPK_OK) {
            return result;
        }
        stream->position += count;
        *frames_read += count;
    }
    return BPK_OK;
}

bpk_result bpk_sound_decode(const bpk_pack *pack, bpk_file_id sound, bpk_sample_format format, void *samples,
                            size_t capacity, bpk_error *error) {
    bpk_stream *stream;
    bpk_result result = bpk_stream_open(pack, sound, format, &stream, error);
    if (result != BPK_OK) {
        return result;
    }
    const pack_file *file = stream->source.file;
    uint64_t size = file->info.frame_count * file->info.channels * sample_size(format);
    size_t frames_read;
    result = capacity < size
                 ? FAIL_CHUNK(error, file->entry, BPK_ERROR_ARGUMENT, "the buffer needs %" PRIu64 " bytes", size)
                 : bpk_stream_read(stream, samples, (size_t)file->info.frame_count, &frames_read, error);
    bpk_stream_close(stream);
    return result;
}
