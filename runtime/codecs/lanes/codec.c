/* The descriptor of sound in lanes. A block is decoded whole: straight into the caller's memory if that has room for
 * it, and else into the source's. */
#include "runtime/codecs/codec.h"
#include "runtime/codecs/lanes/block.h"

static bool validate_lanes(const bpk_pack *pack, const pack_file *file) {
    (void)pack;
    const file_record *record = &file->record;
    for (uint32_t block = 0; block < record->media_blocks; block++) {
        if (frames_in_block(record, block) > MAX_LANE_BLOCK_FRAMES) {
            return false;
        }
    }
    return record->channels <= 2 && (record->parameters.pcm_type == PCM_U8 || record->parameters.pcm_type == PCM_S16);
}

static bpk_result decode_lanes_block(sound_source *source, uint32_t block, int16_t *samples, bpk_error *error) {
    const file_record *record = &source->file->record;
    bpk_result result = load_sound_block(source, block, error);
    if (result == BPK_OK && !bpki_lanes_decode(bpki_lanes_path(0), source->block, frames_in_block(record, block),
                                               record->channels, samples)) {
        result = FAIL(error, BPK_ERROR_CORRUPT, "the lossless sound is damaged");
    }
    /* A loader has many streams open, and fresh memory for each would cost more than the decoding. */
    bpki_buffer_free(&source->scratch);
    return result;
}

static void close_lanes(sound_source *source) {
    bpki_release(&source->pack->heap, source->decoder);
}

static bpk_result start_lanes_block(sound_source *source, uint32_t block, bool in_sequence, bpk_error *error) {
    (void)in_sequence;
    const file_record *record = &source->file->record;
    if (!source->decoder) {
        uint32_t most = 0;
        for (uint32_t i = 0; i < record->media_blocks; i++) {
            most = frames_in_block(record, i) > most ? frames_in_block(record, i) : most;
        }
        source->decoder = bpki_allocate(&source->pack->heap, most, record->channels * sizeof(int16_t), error);
    }
    return source->decoder ? decode_lanes_block(source, block, source->decoder, error) : BPK_ERROR_MEMORY;
}

/* The whole block: the stream cuts a run down to the frames that the block has. */
static bpk_result next_lanes_run(sound_source *source, sample_run *run, bpk_error *error) {
    (void)error;
    *run = (sample_run){.pcm = source->decoder, .pcm_type = PCM_S16, .frame_count = UINT32_MAX};
    return BPK_OK;
}

static void narrow_in_place(uint8_t *bytes, size_t sample_count) {
    for (size_t i = 0; i < sample_count; i++) {
        bytes[i] = bytes[2 * i + 1] ^ 0x80;
    }
}

static bpk_result restore_samples(const bpk_pack *pack, const pack_file *file, const file_wrapper *wrapper,
                                  byte_sink sink, bpk_error *error) {
    (void)wrapper;
    const file_record *record = &file->record;
    sound_source source = source_of(pack, file);
    bpk_result result = BPK_OK;
    for (uint32_t block = 0; block < record->media_blocks && result == BPK_OK; block++) {
        size_t count = (size_t)frames_in_block(record, block) * record->channels;
        result = start_lanes_block(&source, block, true, error);
        if (result == BPK_OK && record->parameters.pcm_type == PCM_U8) {
            narrow_in_place(source.decoder, count);
        }
        if (result == BPK_OK) {
            result = sink.take(sink.user, source.decoder, count * pcm_size(record->parameters.pcm_type), error);
        }
    }
    close_lanes(&source);
    return result;
}

const codec_descriptor bpki_lanes_codec = {.name = "lossless sound",
                                           .kind = BPK_FILE_SOUND,
                                           .validate = validate_lanes,
                                           .close = close_lanes,
                                           .start_block = start_lanes_block,
                                           .next_run = next_lanes_run,
                                           .decode_block = decode_lanes_block,
                                           .restore_method = RESTORE_DECODED,
                                           .restore = restore_samples};
