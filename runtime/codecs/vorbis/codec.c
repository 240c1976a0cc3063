/* The descriptor of Vorbis, whose blocks are runs of audio packets, or when re-coded hold their symbols. */
#include "runtime/codecs/vorbis/ogg_pages.h"
#include "runtime/codecs/vorbis/packets.h"

static bool validate_vorbis(const bpk_pack *pack, const pack_file *file) {
    const file_record *record = &file->record;
    return record->parameters.vorbis.setup < pack->shared[SHARED_SETUP].count &&
           (record->codec == CODEC_VORBIS || record->parameters.vorbis.model < pack->shared[SHARED_MODEL].count);
}

typedef struct vorbis_sound {
    vorbis_packets packets;
    vorbis_decoder *decoder;
    uint32_t frames_to_skip;
    float *planes[MAX_SOUND_CHANNELS];
} vorbis_sound;

static bpk_result open_vorbis(sound_source *source, bpk_error *error) {
    const memory_heap *heap = &source->pack->heap;
    vorbis_sound *sound = source->decoder = bpki_allocate_zeroed(heap, 1, sizeof *sound, error);
    bpk_result result = sound ? bpki_vorbis_use_setup(source, &sound->packets, error) : BPK_ERROR_MEMORY;
    if (result != BPK_OK) {
        return result;
    }
    result = bpki_vorbis_decoder_open(heap, sound->packets.setup.parsed, bpki_vorbis_path(0), &sound->decoder, error);
    if (result != BPK_OK || source->file->record.codec == CODEC_VORBIS) {
        return result;
    }
    return bpki_vorbis_use_model(source, &sound->packets, sound->decoder->scratch, error);
}

static void close_vorbis(sound_source *source) {
    vorbis_sound *sound = source->decoder;
    if (sound) {
        bpki_vorbis_decoder_close(sound->decoder);
        bpki_vorbis_packets_close(&sound->packets);
        bpki_release(&source->pack->heap, sound);
    }
}

/* Moves to the block's next packet, whose bytes a re-coded one does not have. */
static bool take_next(vorbis_sound *sound, byte_cursor *packet) {
    vorbis_recoder *recoder = sound->packets.recoder;
    return recoder ? bpki_recoder_next(recoder, sound->decoder->path, packet)
                   : take_packet(&sound->packets.run, packet);
}

static uint32_t decode_taken(vorbis_sound *sound, byte_cursor packet) {
    const vorbis_recoder *recoder = sound->packets.recoder;
    return recoder && recoder->head != RAW_HEAD ? sound->decoder->path->decode_symbols(sound->decoder, recoder)
                                                : decode_vorbis_packet(sound->decoder, packet);
}

/* A packet's frames overlap those of the one before, so that one goes through the decoder first. */
static bpk_result decode_last_packet(sound_source *source, uint32_t block, bpk_error *error) {
    vorbis_sound *sound = source->decoder;
    bpk_result result = bpki_vorbis_packets_start(source, &sound->packets, block, error);
    if (result != BPK_OK) {
        return result;
    }
    uint32_t left = sound->packets.recoder ? sound->packets.recoder->packets_left : 0;
    byte_cursor last = {0};
    for (byte_cursor packet = {0}; take_next(sound, &packet); left -= left > 0) {
        last = packet;
    }
    if (left > 0) {
        return FAIL_VORBIS(error);
    }
    decode_taken(sound, last);
    return BPK_OK;
}

static bpk_result start_vorbis_block(sound_source *source, uint32_t block, bool in_sequence, bpk_error *error) {
    vorbis_sound *sound = source->decoder;
    if (!in_sequence) {
        restart_vorbis_decoder(sound->decoder);
    }
    bpk_result result = !in_sequence && block > 0 ? decode_last_packet(source, block - 1, error) : BPK_OK;
    sound->frames_to_skip = block == 0 ? source->file->record.parameters.vorbis.skipped_frames : 0;
    return result == BPK_OK ? bpki_vorbis_packets_start(source, &sound->packets, block, error) : result;
}

static bpk_result next_vorbis_run(sound_source *source, sample_run *run, bpk_error *error) {
    vorbis_sound *sound = source->decoder;
    for (byte_cursor packet = {0}; take_next(sound, &packet);) {
        uint32_t count = decode_taken(sound, packet);
        uint32_t skipped = sound->frames_to_skip < count ? sound->frames_to_skip : count;
        sound->frames_to_skip -= skipped;
        if (skipped < count) {
            for (uint32_t channel = 0; channel < source->file->record.channels; channel++) {
                sound->planes[channel] = sound->decoder->planes[channel] + skipped;
            }
            *run = (sample_run){.planes = sound->planes, .frame_count = count - skipped};
            return BPK_OK;
        }
    }
    return FAIL_VORBIS(error);
}

const codec_descriptor bpki_vorbis_codec = {.name = "Vorbis",
                                            .kind = BPK_FILE_SOUND,
                                            .validate = validate_vorbis,
                                            .open = open_vorbis,
                                            .close = close_vorbis,
                                            .start_block = start_vorbis_block,
                                            .next_run = next_vorbis_run,
                                            .restore_method = RESTORE_OGG,
                                            .restore = bpki_ogg_restore};
