#include "runtime/codecs/vorbis/packets.h"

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

bpk_result bpki_vorbis_use_setup(sound_source *source, vorbis_packets *packets, bpk_error *error) {
    static const shared_parser parser = {parse_setup, free_setup};
    const file_record *record = &source->file->record;
    bpk_result result =
        bpki_shared_use(source->pack, SHARED_SETUP, record->parameters.vorbis.setup, &parser, &packets->setup, error);
    const vorbis_setup *setup = packets->setup.parsed;
    return result == BPK_OK && setup->format.channels != record->channels ? FAIL_VORBIS(error) : result;
}

bpk_result bpki_vorbis_use_model(sound_source *source, vorbis_packets *packets, void *sums, bpk_error *error) {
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
    bpk_result result = bpki_vorbis_use_setup(source, packets, error);
    return result == BPK_OK ? bpki_vorbis_use_model(source, packets, NULL, error) : result;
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
