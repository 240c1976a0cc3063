#include "packer/encode/encode.h"

#include <bmspack/media.h>

#include "chunkspec/records/summary.h"
#include "chunkspec/writer.h"
#include "packer/encode/codecs.h"
#include "runtime/media/restore.h"
#include "runtime/pack/pack.h"

#include <stdlib.h>

#define INSTANT_BLOCK_FRAMES (1u << 16)

static bpk_result load_shared(const bpk_pack *pack, enum shared_kind kind, stored_file *file, bpk_error *error) {
    uint32_t number = shared_number(file->record, kind);
    if (!bpki_shared_parameter(&file->record, kind)) {
        return BPK_OK;
    }
    if (number >= pack->shared[kind].count) {
        return FAIL(error, BPK_ERROR_CORRUPT, "a file's %s is not in the pack",
                    kind == SHARED_MODEL ? "model" : "Vorbis header");
    }
    const index_entry *entry = pack->shared[kind].items[number].entry;
    if (kind == SHARED_MODEL) {
        file->model.reader = pack->reader;
        file->model.entry = entry;
        return BPK_OK;
    }
    byte_buffer *out = kind == SHARED_SETUP ? &file->vorbis_setup : &file->vorbis_comment;
    uint8_t *room = buffer_extend(out, entry->chunk.size);
    return room ? bpk_reader_read(pack->reader, &entry->chunk, room, out->size, error) : FAIL_MEMORY(error);
}

static bpk_result load_lent_blocks(const bpk_pack *pack, const pack_file *lender, stored_file *file, bpk_error *error) {
    chunk_payload whole = {0};
    bpk_result result = bpki_payload_load(pack->reader, lender->entry, &whole, error);
    if (result == BPK_OK) {
        bpki_payload_append(&file->payload, &whole, 0, lender->record.media_blocks);
    }
    bpki_payload_free(&whole);
    file->record.media_blocks = lender->record.media_blocks;
    file->record.parameters.vorbis.lender = 0;
    return result;
}

bpk_result bpki_stored_load(const bpk_pack *pack, bpk_file_id id, stored_file *file, bpk_error *error) {
    const pack_file *stored = &pack->files[pack->files[id].info.content], *media = media_holder(pack, stored);
    *file = (stored_file){
        .type = stored->entry->chunk.type, .record = stored->record, .decoded_size = stored->info.decoded_size};
    put_bytes(&file->block_frames, media->record.block_frames.at, media->record.block_frames.left);
    bpk_result result = media != stored ? load_lent_blocks(pack, media, file, error) : BPK_OK;
    if (result == BPK_OK) {
        result = bpki_payload_load(pack->reader, stored->entry, &file->payload, error);
    }
    for (enum shared_kind kind = 0; kind < SHARED_KINDS && result == BPK_OK; kind++) {
        result = load_shared(pack, kind, file, error);
    }
    return result == BPK_OK ? bpki_stored_check(file, error) : result;
}

/* ---- An encoded file is tried in a pack of its own, so that what is proved is the very code that a game will run. */

typedef struct trial_pack {
    byte_buffer bytes;
    bpk_pack *pack;
} trial_pack;

static bpk_result write_trial(bpk_writer *writer, const stored_file *file, size_t original_size, bpk_error *error) {
    byte_buffer summary = {0};
    bpki_summary_encode(&summary, &(song_summary){.song = {.cover = "", .preview = "", .file_count = 1}});
    bpk_result result =
        summary.failed ? FAIL_MEMORY(error) : bpki_writer_set_summary(writer, buffer_cursor(&summary), error);
    bpki_buffer_free(&summary);
    if (result != BPK_OK) {
        return result;
    }
    stored_file alone = *file;
    alone.record.disk_name = "";
    alone.record.size = (uint32_t)original_size;
    written_headers headers = {.is_trial = true};
    result = bpki_stored_write(writer, "", &alone, &headers, error);
    bpki_written_headers_free(&headers);
    return result == BPK_OK ? bpk_writer_finish(writer, error) : result;
}

static bpk_result open_trial(trial_pack *trial, const stored_file *file, size_t original_size, bpk_error *error) {
    bpk_result result = bpki_stored_check(file, error);
    if (result != BPK_OK) {
        return result;
    }
    bpki_buffer_reserve(&trial->bytes, file->payload.bytes.size + file->payload.blocks.size + (16u << 10));
    bpk_writer *writer = NULL;
    result = bpk_writer_open(bpki_write_to_buffer, &trial->bytes, NULL, &writer, error);
    result = result == BPK_OK ? write_trial(writer, file, original_size, error) : result;
    bpk_writer_close(writer);
    if (trial->bytes.failed) {
        return FAIL_MEMORY(error);
    }
    bpk_open_options options = {.struct_size = sizeof options, .flags = BPK_OPEN_SKIP_CHECKSUMS};
    return result == BPK_OK ? bpk_pack_open_memory(trial->bytes.data, trial->bytes.size, &options, &trial->pack, error)
                            : result;
}

/* What is damaged in a trial is the source file, not a pack. */
static bpk_result close_trial(trial_pack *trial, bpk_result result) {
    bpk_pack_close(trial->pack);
    bpki_buffer_free(&trial->bytes);
    return result == BPK_ERROR_CORRUPT ? BPK_ERROR_SOURCE : result;
}

static bpk_result compare_next(void *user, const uint8_t *data, size_t size, bpk_error *error) {
    const uint8_t *expected = take_bytes(user, size);
    return expected && memcmp(expected, data, size) == 0
               ? count_work(size, error)
               : FAIL(error, BPK_ERROR_SOURCE, "it cannot be rebuilt exactly");
}

static bpk_result prove_reversible(const stored_file *file, byte_cursor original, bpk_error *error) {
    trial_pack trial = {0};
    bpk_result result = open_trial(&trial, file, original.left, error);
    if (result == BPK_OK) {
        result = bpki_file_restore(trial.pack, 0, (byte_sink){compare_next, &original}, error);
    }
    return close_trial(&trial, result);
}

/* Without a `file` they are only decoded. */
static bpk_result store_frames(const bpk_pack *pack, const bpk_file_info *info, stored_file *file, bpk_error *error) {
    bpk_stream *stream = NULL;
    bpk_result result = BPK_OK;
    if (file) {
        result = bpki_start_sound(file, CODEC_PCM, info->sample_rate, info->channels, error);
        file->record.parameters.pcm_type = PCM_S16;
        bpki_buffer_reserve(&file->payload.bytes, info->decoded_size);
    }
    size_t frame_size = info->channels * sizeof(int16_t);
    void *block = bpki_allocate(NULL, INSTANT_BLOCK_FRAMES, frame_size, error);
    if (result == BPK_OK) {
        result = block ? bpk_stream_open(pack, 0, BPK_SAMPLES_S16, &stream, error) : BPK_ERROR_MEMORY;
    }
    for (size_t count = INSTANT_BLOCK_FRAMES; result == BPK_OK && count == INSTANT_BLOCK_FRAMES;) {
        result = bpk_stream_read(stream, block, INSTANT_BLOCK_FRAMES, &count, error);
        result = result == BPK_OK ? count_work(count * frame_size, error) : result;
        if (file && count > 0) {
            bpki_add_sound_block(file, cursor_over(block, count * frame_size), (uint32_t)count, LEVEL_STORE);
        }
    }
    bpk_stream_close(stream);
    free(block);
    return result;
}

static bpk_result store_pixels(const bpk_pack *pack, const bpk_file_info *info, stored_file *file, bpk_error *error) {
    size_t size = (size_t)info->decoded_size;
    uint8_t *pixels = bpki_allocate(NULL, size, 1, error);
    bpk_result result = pixels ? bpk_image_decode(pack, 0, 0, pixels, size, error) : BPK_ERROR_MEMORY;
    if (result == BPK_OK) {
        result = bpki_start_image(file, CODEC_RGBA, info->width, info->height, size, error);
    }
    if (result == BPK_OK) {
        bpki_add_media(file, cursor_over(pixels, size), LEVEL_STORE);
    }
    free(pixels);
    return result;
}

static bpk_result make_instant(stored_file *file, bool only_tries, bpk_error *error) {
    trial_pack trial = {0};
    bpk_result result = open_trial(&trial, file, 0, error);
    if (result == BPK_OK) {
        const bpk_file_info *info = bpk_file_get_info(trial.pack, 0);
        result = info->kind == BPK_FILE_SOUND ? store_frames(trial.pack, info, only_tries ? NULL : file, error)
                                              : store_pixels(trial.pack, info, file, error);
    }
    file->record.restore = RESTORE_NONE;
    file->payload.alignment_log2 = MEDIA_ALIGNMENT_LOG2;
    return close_trial(&trial, result);
}

/* FLAC takes several times as long to decode, so it has to be smaller by more than a trifle. */
static bpk_result encode_lossless(const pcm_sound *sound, stored_file *file, bpk_error *error) {
    bool suits_lanes = sound->type <= PCM_S16 && sound->channels <= 2;
    bpk_result result = suits_lanes ? bpki_store_lanes(sound, file, error) : BPK_ERROR_SOURCE;
    if (result != BPK_OK) {
        return result == BPK_ERROR_SOURCE ? bpki_store_flac(sound, file, error) : result;
    }
    stored_file flac = {.mended = file->mended};
    result = bpki_store_flac(sound, &flac, error);
    size_t size = file->payload.bytes.size;
    if (result == BPK_OK && flac.payload.bytes.size < size - size / 64) {
        bpki_stored_free(file);
        *file = flac;
        return BPK_OK;
    }
    bpki_stored_free(&flac);
    return result == BPK_ERROR_MEMORY ? result : BPK_OK;
}

const media_hooks bpki_packer_hooks = {bpki_decode_through_libraries, encode_lossless, prove_reversible, make_instant};
