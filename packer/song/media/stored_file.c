#include "packer/song/media/stored_file.h"

#include "chunkspec/records/file_check.h"

#include <assert.h>

void bpki_stored_free(stored_file *file) {
    bpki_payload_free(&file->payload);
    bpki_buffer_free(&file->block_frames);
    bpki_buffer_free(&file->vorbis_setup);
    bpki_buffer_free(&file->vorbis_comment);
    *file = (stored_file){0};
}

static void start_media(stored_file *file, uint16_t type, file_record record) {
    const char *mended = file->mended;
    bool needs_no_tail = file->needs_no_tail;
    bpki_stored_free(file);
    *file = (stored_file){.type = type, .record = record, .mended = mended, .needs_no_tail = needs_no_tail};
}

bpk_result bpki_start_sound(stored_file *file, uint32_t codec, uint32_t sample_rate, uint32_t channels,
                            bpk_error *error) {
    if (channels == 0 || sample_rate == 0) {
        return FAIL(error, BPK_ERROR_SOURCE, "its header gives no channels or no sample rate");
    }
    if (channels > MAX_SOUND_CHANNELS || sample_rate > MAX_SAMPLE_RATE) {
        return FAIL(error, BPK_ERROR_LIMIT, "it passes the limit of %u channels or %u Hz", MAX_SOUND_CHANNELS,
                    MAX_SAMPLE_RATE);
    }
    start_media(file, CHUNK_SOUND, (file_record){.codec = codec, .sample_rate = sample_rate, .channels = channels});
    return BPK_OK;
}

bpk_result bpki_start_image(stored_file *file, uint32_t codec, uint32_t width, uint32_t height, size_t source_size,
                            bpk_error *error) {
    uint64_t pixels = (uint64_t)width * height;
    if (pixels > MAX_IMAGE_PIXELS) {
        return FAIL(error, BPK_ERROR_LIMIT, "at %u x %u it passes the limit of 64 million pixels", width, height);
    }
    if (pixels == 0 || pixels > (uint64_t)source_size * MAX_MEDIA_RATIO) {
        return FAIL(error, BPK_ERROR_SOURCE, "its header claims %u x %u pixels, which the file cannot hold", width,
                    height);
    }
    start_media(file, CHUNK_IMAGE, (file_record){.codec = codec, .width = width, .height = height});
    file->decoded_size = 4 * pixels;
    return BPK_OK;
}

void bpki_add_sound_block(stored_file *file, byte_cursor bytes, uint32_t frame_count, int level) {
    assert(file->type == CHUNK_SOUND);
    uint64_t samples = (uint64_t)frame_count * file->record.channels;
    bpki_payload_add_block(&file->payload, bytes.at, bytes.left, level, (size_t)(samples / MAX_MEDIA_RATIO + 1));
    put_u32(&file->block_frames, frame_count);
    file->record.media_blocks++;
    file->decoded_size += samples * sizeof(int16_t);
}

static void add_blocks(stored_file *file, byte_cursor bytes, int level) {
    for (size_t size = 0; bytes.left > 0 && !bpki_is_cancelled(size);) {
        size = bytes.left < PAYLOAD_BLOCK_SIZE ? bytes.left : PAYLOAD_BLOCK_SIZE;
        bpki_payload_add(&file->payload, take_bytes(&bytes, size), size, level);
    }
}

void bpki_add_media(stored_file *file, byte_cursor bytes, int level) {
    add_blocks(file, bytes, level);
    file->record.media_blocks = payload_block_count(&file->payload);
}

void bpki_adopt_media(stored_file *file, byte_buffer *bytes) {
    assert(file->needs_no_tail && !file->payload.bytes.data);
    data_block block = {.stored_size = (uint32_t)bytes->size, .size = (uint32_t)bytes->size};
    put_bytes(&file->payload.blocks, &block, sizeof block);
    file->payload.bytes = *bytes;
    file->record.media_blocks = 1;
    *bytes = (byte_buffer){0};
}

void bpki_add_wrapper(stored_file *file, uint32_t restore, byte_cursor original, byte_cursor body,
                      byte_cursor ogg_pages) {
    assert(body.at >= original.at && body.at + body.left <= original.at + original.left);
    if (file->needs_no_tail) {
        return;
    }
    size_t prefix_size = (size_t)(body.at - original.at);
    file_wrapper wrapper = {cursor_over(original.at, prefix_size),
                            cursor_over(body.at + body.left, original.left - prefix_size - body.left), ogg_pages};
    byte_buffer tail = {0};
    bpki_wrapper_encode(&tail, &wrapper);
    bpki_payload_add(&file->payload, tail.data, tail.size, LEVEL_DEFAULT);
    file->payload.bytes.failed |= tail.failed;
    file->record.restore = restore;
    bpki_buffer_free(&tail);
}

void bpki_add_original(stored_file *file, byte_cursor original, int level) {
    if (!file->needs_no_tail && !payload_failed(&file->payload)) {
        uint32_t kept = file->record.media_blocks;
        file->payload.bytes.size = bpki_payload_size(&file->payload, kept);
        file->payload.blocks.size = kept * sizeof(data_block);
        add_blocks(file, original, level);
        file->record.restore = RESTORE_TAIL;
    }
}

bpk_result bpki_stored_check(const stored_file *file, bpk_error *error) {
    if (bpki_is_cancelled(0)) {
        return count_work(0, error);
    }
    if (payload_failed(&file->payload) || file->block_frames.failed || file->vorbis_setup.failed ||
        file->vorbis_comment.failed) {
        return FAIL_MEMORY(error);
    }
    bool too_long = file->type == CHUNK_SOUND && file->decoded_size / sizeof(int16_t) > MAX_SOUND_SAMPLES;
    if (too_long || file->payload.bytes.size > MAX_FILE_SIZE - ((1u << file->payload.alignment_log2) - 1)) {
        return FAIL(error, BPK_ERROR_LIMIT, "decoded, it passes the limit of 4 GiB for one file");
    }
    return BPK_OK;
}

bool bpki_stored_is_valid(const stored_file *file) {
    file_record record = file->record;
    record.block_frames = buffer_cursor(&file->block_frames);
    file_chunk chunk = {file->type, payload_blocks(&file->payload), payload_block_count(&file->payload),
                        CHUNK_HEADER_SIZE + file->payload.bytes.size};
    return bpki_file_check(&record, &chunk, &(media_extent){0}) == FILE_VALID;
}
