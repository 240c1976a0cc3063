#include "chunkspec/records/file_check.h"

/* A run of 128 pixels takes two bytes. */
#define MAX_TGA_PIXELS_PER_BYTE 64u

static uint64_t inflated_size(const file_chunk *chunk, uint32_t first, uint32_t end) {
    uint64_t size = 0;
    for (uint32_t i = first; i < end; i++) {
        size += chunk->blocks[i].size;
    }
    return size;
}

static bool sound_block_is_valid(const file_record *record, const file_chunk *chunk, uint32_t number) {
    const data_block *block = &chunk->blocks[number];
    uint64_t samples = (uint64_t)frames_in_block(record, number) * record->channels;
    if (record->codec == CODEC_PCM && samples * pcm_size(record->parameters.pcm_type) != block->size) {
        return false;
    }
    /* Frames that are thrown away take as long to decode as any others. */
    if (number == 0 && is_vorbis(record)) {
        samples += (uint64_t)record->parameters.vorbis.skipped_frames * record->channels;
    }
    return samples <= (uint64_t)block->stored_size * MAX_MEDIA_RATIO;
}

static file_verdict check_sound(const file_record *record, const file_chunk *chunk, media_extent *extent) {
    uint32_t pcm_type = record->parameters.pcm_type;
    if (record->channels < 1 || record->channels > MAX_SOUND_CHANNELS || record->sample_rate < 1 ||
        record->sample_rate > MAX_SAMPLE_RATE ||
        (record->codec == CODEC_PCM && (pcm_type < PCM_U8 || pcm_type > PCM_F32))) {
        return FILE_INVALID;
    }
    for (uint32_t i = 0; i < record->media_blocks; i++) {
        if (!sound_block_is_valid(record, chunk, i)) {
            return FILE_INVALID;
        }
        extent->frame_count += frames_in_block(record, i);
    }
    extent->decoded_size = extent->frame_count * record->channels * sizeof(int16_t);
    return extent->frame_count <= MAX_SOUND_SAMPLES / record->channels ? FILE_VALID : FILE_INVALID;
}

static file_verdict check_image(const file_record *record, const file_chunk *chunk, media_extent *extent) {
    uint64_t pixels = (uint64_t)record->width * record->height;
    uint64_t media_size = inflated_size(chunk, 0, record->media_blocks);
    extent->decoded_size = pixels * 4;
    if (pixels == 0 || pixels > MAX_IMAGE_PIXELS ||
        (record->codec == CODEC_RGBA && media_size != extent->decoded_size)) {
        return FILE_INVALID;
    }
    if (pixels <= chunk->stored_size * MAX_MEDIA_RATIO) {
        return FILE_VALID;
    }
    if (record->codec != CODEC_IMAGE_FILE || record->restore != RESTORE_MEDIA ||
        pixels > media_size * MAX_MEDIA_RATIO) {
        return FILE_INVALID;
    }
    if (pixels <= media_size * MAX_TGA_PIXELS_PER_BYTE) {
        return FILE_OVERDENSE;
    }
    extent->decoded_size = 0;
    return FILE_OVERDENSE_AND_CUT;
}

static bool original_size_is_valid(const file_record *record, const file_chunk *chunk, uint64_t decoded_size) {
    uint32_t first;
    if (original_is_blocks(record, chunk->block_count, &first)) {
        return inflated_size(chunk, first, chunk->block_count) == record->size;
    }
    return record->restore >= RESTORE_NONE ||
           record->size <= largest_original(decoded_size, inflated_size(chunk, 0, chunk->block_count));
}

file_verdict bpki_file_check(const file_record *record, const file_chunk *chunk, media_extent *extent) {
    *extent = (media_extent){0};
    if (record->media_blocks > chunk->block_count) {
        return FILE_INVALID;
    }
    file_verdict verdict = FILE_VALID;
    if (chunk->type == CHUNK_SOUND) {
        verdict = check_sound(record, chunk, extent);
    } else if (chunk->type == CHUNK_IMAGE) {
        verdict = check_image(record, chunk, extent);
    }
    return original_size_is_valid(record, chunk, extent->decoded_size) ? verdict : FILE_INVALID;
}
