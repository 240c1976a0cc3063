/* The descriptor of Vorbis, whose blocks are runs of audio packets, or when re-coded hold their symbols. */
#include "runtime/codecs/vorbis/codec.h"

#include "runtime/codecs/vorbis/ogg_pages.h"

static bool validate_vorbis(const bpk_pack *pack, const pack_file *file) {
    const file_record *record = &file->record;
    return record->parameters.vorbis.setup < pack->shared[SHARED_SETUP].count &&
           (record->codec == CODEC_VORBIS || record->parameters.vorbis.model < pack->shared[SHARED_MODEL].count);
}

bpk_result bpki_vorbis_setup_read(const memory_heap *heap, byte_cursor run, bool plans, vorbis_setup **setup,
                                  bpk_error *error) {
    *setup = NULL;
    packet_reader packets = packets_in(run);
    byte_cursor identification, packet;
    vorbis_format format;
    if (!take_packet(&packets, &identification) || !take_packet(&packets, &packet) ||
        !bpki_vorbis_identify(identification, &format)) {
        return FAIL_VORBIS(error);
    }
    bpk_result result = bpki_vorbis_setup_open(heap, &format, packet, setup, error);
    if (result == BPK_OK && plans) {
        result = bpki_recoding_plan_make(*setup, error);
    }
    if (result != BPK_OK) {
        bpki_vorbis_setup_close(*setup);
        *setup = NULL;
    }
    return result;
}

static bpk_result parse_setup(const bpk_pack *pack, byte_cursor run, void **parsed, bpk_error *error) {
    vorbis_setup *setup;
    bpk_result result = bpki_vorbis_setup_read(&pack->heap, run, pack->shared[SHARED_MODEL].count > 0, &setup, error);
    *parsed = setup;
    /* No packer stores a setup that passes a limit, so in a pack that is damage. */
    if (result == BPK_ERROR_LIMIT) {
        result = BPK_ERROR_CORRUPT;
        if (error) {
            error->result = result;
        }
    }
    return result;
}

static void free_setup(void *setup) {
    bpki_vorbis_setup_close(setup);
}

/* ---- A sound's packets. */

static bpk_result use_setup(sound_source *source, vorbis_packets *packets, bpk_error *error) {
    static const shared_parser parser = {parse_setup, free_setup};
    const file_record *record = &source->file->record;
    bpk_result result =
        bpki_shared_use(source->pack, SHARED_SETUP, record->parameters.vorbis.setup, &parser, &packets->setup, error);
    const vorbis_setup *setup = packets->setup.parsed;
    return result == BPK_OK && setup->format.channels != record->channels ? FAIL_VORBIS(error) : result;
}

static bpk_result open_recoder(sound_source *source, vorbis_packets *packets, void *sums, bpk_error *error) {
    const recoding_plan *plan = ((const vorbis_setup *)packets->setup.parsed)->plan;
    bpk_result result =
        bpki_model_use(source->pack, source->file->record.parameters.vorbis.model, &packets->model, error);
    if (result != BPK_OK) {
        return result;
    }
    if (!bpki_recoding_plan_suits(plan, packets->model.parsed)) {
        return FAIL_VORBIS(error);
    }
    return bpki_recoder_open(&source->pack->heap, plan, packets->model.parsed, sums, &packets->recoder, error);
}

bpk_result bpki_vorbis_packets_open(sound_source *source, vorbis_packets *packets, bpk_error *error) {
    *packets = (vorbis_packets){0};
    if (source->file->record.codec == CODEC_VORBIS) {
        return BPK_OK;
    }
    bpk_result result = use_setup(source, packets, error);
    return result == BPK_OK ? open_recoder(source, packets, NULL, error) : result;
}

void bpki_vorbis_packets_close(vorbis_packets *packets) {
    bpki_recoder_close(packets->recoder);
    end_shared_use(&packets->model);
    end_shared_use(&packets->setup);
}

bpk_result bpki_vorbis_packets_start(sound_source *source, vorbis_packets *packets, uint32_t block, bpk_error *error) {
    bpk_result result = load_sound_block(source, block, error);
    if (result != BPK_OK) {
        return result;
    }
    if (!packets->recoder) {
        packets->run = packets_in(source->block);
        return BPK_OK;
    }
    size_t stored_size = source->file->entry->blocks[block].stored_size;
    return bpki_recoder_start(packets->recoder, source->block, stored_size) ? BPK_OK : FAIL_VORBIS(error);
}

/* ---- Decoding them. */

typedef struct vorbis_sound {
    vorbis_packets packets;
    vorbis_decoder *decoder;
    uint32_t frames_to_skip;
    float *planes[MAX_SOUND_CHANNELS];
} vorbis_sound;

static bpk_result open_vorbis(sound_source *source, bpk_error *error) {
    const memory_heap *heap = &source->pack->heap;
    vorbis_sound *sound = source->decoder = bpki_allocate_zeroed(heap, 1, sizeof *sound, error);
    bpk_result result = sound ? use_setup(source, &sound->packets, error) : BPK_ERROR_MEMORY;
    if (result != BPK_OK) {
        return result;
    }
    result = bpki_vorbis_decoder_open(heap, sound->packets.setup.parsed, bpki_vorbis_path(0), &sound->decoder, error);
    if (result != BPK_OK || source->file->record.codec == CODEC_VORBIS) {
        return result;
    }
    return open_recoder(source, &sound->packets, sound->decoder->scratch, error);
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
