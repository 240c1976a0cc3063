/* FLAC blocks: runs of whole FLAC frames, without the stream's metadata. */
#include "runtime/codecs/codec.h"

#include <FLAC/stream_decoder.h>

#define FAIL_FLAC(error) FAIL(error, BPK_ERROR_CORRUPT, "the FLAC data is damaged")

typedef struct flac_decoder {
    FLAC__StreamDecoder *flac;
    byte_buffer pcm;
    uint32_t pcm_type;
    uint32_t frame_count; /* in `pcm` */
    bool damaged;
} flac_decoder;

static FLAC__StreamDecoderReadStatus feed(const FLAC__StreamDecoder *flac, FLAC__byte buffer[], size_t *size,
                                          void *user) {
    (void)flac;
    byte_cursor *block = &((sound_source *)user)->block;
    *size = *size < block->left ? *size : block->left;
    take_copy(block, buffer, *size);
    return *size ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
}

/* WAV's samples fill their bytes from the top, and those of one byte are unsigned. */
static void interleave_any(const FLAC__int32 *const planes[], uint32_t channels, size_t count, uint32_t bits,
                           uint8_t *out) {
    unsigned size = (bits + 7) / 8, shift = 8 * size - bits, bias = size == 1 ? 128 : 0;
    for (size_t i = 0; i < count; i++) {
        for (uint32_t channel = 0; channel < channels; channel++, out += size) {
            store_little_endian(out, ((uint32_t)planes[channel][i] << shift) + bias, size);
        }
    }
}

/* The usual layouts have loops of their own, which compilers vectorise. */
static void interleave(const FLAC__int32 *const planes[], uint32_t channels, size_t count, uint32_t bits,
                       uint8_t *restrict out) {
    const FLAC__int32 *first = planes[0], *last = planes[channels - 1];
    if (bits == 16 && channels == 2) {
        for (size_t i = 0; i < count; i++) {
            uint32_t frame = (uint16_t)first[i] | (uint32_t)last[i] << 16;
            memcpy(out + i * sizeof frame, &frame, sizeof frame);
        }
    } else if (bits == 16 && channels == 1) {
        for (size_t i = 0; i < count; i++) {
            uint16_t frame = (uint16_t)first[i];
            memcpy(out + i * sizeof frame, &frame, sizeof frame);
        }
    } else if (bits == 8 && channels == 2) {
        for (size_t i = 0; i < count; i++) {
            out[2 * i] = (uint8_t)((uint32_t)first[i] + 128);
            out[2 * i + 1] = (uint8_t)((uint32_t)last[i] + 128);
        }
    } else if (bits == 8 && channels == 1) {
        for (size_t i = 0; i < count; i++) {
            out[i] = (uint8_t)((uint32_t)first[i] + 128);
        }
    } else {
        interleave_any(planes, channels, count, bits, out);
    }
}

static FLAC__StreamDecoderWriteStatus keep_frame(const FLAC__StreamDecoder *flac, const FLAC__Frame *frame,
                                                 const FLAC__int32 *const planes[], void *user) {
    (void)flac;
    const sound_source *source = user;
    flac_decoder *decoder = source->decoder;
    const file_record *record = &source->file->record;
    const FLAC__FrameHeader *header = &frame->header;
    /* A second frame from one call is libFLAC filling a gap in the frame numbers with silence. */
    decoder->damaged |= header->channels != record->channels || decoder->frame_count > 0 ||
                        header->bits_per_sample != record->parameters.flac.bits;
    if (decoder->damaged ||
        !bpki_buffer_reserve(&decoder->pcm, (uint64_t)header->blocksize * header->channels * decoder->pcm_type)) {
        return FLAC__STREAM_DECODER_WRITE_STATUS_ABORT;
    }
    interleave(planes, header->channels, header->blocksize, header->bits_per_sample, decoder->pcm.data);
    decoder->frame_count = header->blocksize;
    return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
}

static void note_damage(const FLAC__StreamDecoder *flac, FLAC__StreamDecoderErrorStatus status, void *user) {
    (void)flac;
    (void)status;
    ((flac_decoder *)((sound_source *)user)->decoder)->damaged = true;
}

/* A frame may leave its rate and depth to the stream's STREAMINFO, so libFLAC gets one. */
static bool read_stream_info(sound_source *source, FLAC__StreamDecoder *flac) {
    const file_record *record = &source->file->record;
    uint8_t start[42] = {'f', 'L', 'a', 'C', 0x80, 0, 0, 34};
    store_big_endian(start + 8, record->parameters.flac.min_block_size, 2);
    store_big_endian(start + 10, record->parameters.flac.max_block_size, 2);
    store_big_endian(start + 18,
                     record->sample_rate << 12 | (record->channels - 1) << 9 | (record->parameters.flac.bits - 1) << 4,
                     4);
    source->block = cursor_over(start, sizeof start);
    bool accepted = FLAC__stream_decoder_process_until_end_of_metadata(flac);
    source->block = (byte_cursor){0};
    return accepted;
}

/* A sound without blocks has nothing to decode, whatever depth its header gave. */
static bool validate_flac(const bpk_pack *pack, const pack_file *file) {
    (void)pack;
    uint32_t bits = file->record.parameters.flac.bits;
    return file->record.media_blocks == 0 || (bits >= 4 && bits <= 32);
}

static bpk_result open_flac(sound_source *source, bpk_error *error) {
    uint32_t bits = source->file->record.parameters.flac.bits;
    if (source->file->record.media_blocks == 0) {
        return BPK_OK;
    }
    flac_decoder *decoder = source->decoder = bpki_allocate(&source->pack->heap, 1, sizeof *decoder, error);
    if (!decoder) {
        return BPK_ERROR_MEMORY;
    }
    *decoder =
        (flac_decoder){.flac = FLAC__stream_decoder_new(), .pcm.heap = &source->pack->heap, .pcm_type = (bits + 7) / 8};
    if (!decoder->flac ||
        FLAC__stream_decoder_init_stream(decoder->flac, feed, NULL, NULL, NULL, NULL, keep_frame, NULL, note_damage,
                                         source) != FLAC__STREAM_DECODER_INIT_STATUS_OK) {
        return FAIL_MEMORY(error);
    }
    return read_stream_info(source, decoder->flac) ? BPK_OK : FAIL_FLAC(error);
}

static void close_flac(sound_source *source) {
    flac_decoder *decoder = source->decoder;
    if (decoder) {
        if (decoder->flac) {
            FLAC__stream_decoder_delete(decoder->flac);
        }
        bpki_buffer_free(&decoder->pcm);
        bpki_release(&source->pack->heap, decoder);
    }
}

static bpk_result start_flac_block(sound_source *source, uint32_t block, bool in_sequence, bpk_error *error) {
    (void)in_sequence;
    flac_decoder *decoder = source->decoder;
    decoder->damaged = decoder->pcm.failed = false;
    return FLAC__stream_decoder_flush(decoder->flac) ? load_sound_block(source, block, error) : FAIL_MEMORY(error);
}

static bpk_result next_flac_run(sound_source *source, sample_run *run, bpk_error *error) {
    flac_decoder *decoder = source->decoder;
    decoder->frame_count = 0;
    bool decoded = FLAC__stream_decoder_process_single(decoder->flac);
    if (decoder->pcm.failed ||
        FLAC__stream_decoder_get_state(decoder->flac) == FLAC__STREAM_DECODER_MEMORY_ALLOCATION_ERROR) {
        return FAIL_MEMORY(error);
    }
    *run = (sample_run){NULL, decoder->pcm.data, decoder->pcm_type, decoder->frame_count};
    return decoded && !decoder->damaged && decoder->frame_count > 0 ? BPK_OK : FAIL_FLAC(error);
}

static bpk_result send_block(sound_source *source, uint32_t block, byte_sink sink, bpk_error *error) {
    const file_record *record = &source->file->record;
    uint32_t frames_left = frames_in_block(record, block);
    bpk_result result = start_flac_block(source, block, true, error);
    while (result == BPK_OK && frames_left > 0) {
        sample_run run;
        result = next_flac_run(source, &run, error);
        if (result == BPK_OK) {
            uint32_t count = run.frame_count < frames_left ? run.frame_count : frames_left;
            result = sink.take(sink.user, run.pcm, (size_t)count * record->channels * pcm_size(run.pcm_type), error);
            frames_left -= count;
        }
    }
    return result;
}

static bpk_result send_as_wav_samples(const bpk_pack *pack, const pack_file *file, const file_wrapper *wrapper,
                                      byte_sink sink, bpk_error *error) {
    (void)wrapper;
    sound_source source = source_of(pack, file);
    bpk_result result = open_flac(&source, error);
    for (uint32_t block = 0; block < file->record.media_blocks && result == BPK_OK; block++) {
        result = send_block(&source, block, sink, error);
    }
    close_flac(&source);
    bpki_buffer_free(&source.scratch);
    return result;
}

const codec_descriptor bpki_flac_codec = {.name = "FLAC",
                                          .kind = BPK_FILE_SOUND,
                                          .validate = validate_flac,
                                          .open = open_flac,
                                          .close = close_flac,
                                          .start_block = start_flac_block,
                                          .next_run = next_flac_run,
                                          .restore_method = RESTORE_DECODED,
                                          .restore = send_as_wav_samples};
