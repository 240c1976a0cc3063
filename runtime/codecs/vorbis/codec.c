/* Vorbis blocks: runs of audio packets. Reading a setup costs more than decoding a keysound, so the pack keeps each for
 * all its sounds and threads. */
#include "chunkspec/records/ogg.h"
#include "runtime/codecs/vorbis/decoder.h"
#include "runtime/codecs/vorbis/ogg_pages.h"

/* Songs have a handful of setups. The bound is for packs that have one for each sound. */
#define MAX_CACHED_SETUPS 32u

typedef struct vorbis_sound {
    vorbis_decoder *decoder;
    vorbis_setup *own_setup; /* if the pack does not keep it */
    packet_reader packets;
    uint32_t frames_to_skip;
    float *planes[MAX_SOUND_CHANNELS];
} vorbis_sound;

static bool validate_vorbis(const bpk_pack *pack, const pack_file *file) {
    return file->record.parameters.vorbis.setup < pack->setups.count;
}

static bpk_result read_setup(sound_source *source, const index_entry *entry, vorbis_setup **setup, bpk_error *error) {
    byte_cursor run;
    bpk_result result =
        bpki_blocks_view(source->pack->reader, entry, 0, entry->block_count, &source->scratch, &run, error);
    if (result != BPK_OK) {
        return result;
    }
    packet_reader packets = packets_in(run);
    byte_cursor identification, packet;
    vorbis_format format;
    if (!take_packet(&packets, &identification) || !take_packet(&packets, &packet) ||
        !bpki_vorbis_identify(identification, &format)) {
        return FAIL_VORBIS(error);
    }
    result = bpki_vorbis_setup_open(&source->pack->heap, &format, packet, setup, error);
    /* No packer stores a setup that passes a limit, so in a pack that is damage. */
    if (result == BPK_ERROR_LIMIT) {
        result = BPK_ERROR_CORRUPT;
        if (error) {
            error->result = result;
        }
    }
    return result;
}

static void free_cached_setup(void *setup) {
    bpki_vorbis_setup_close(setup);
}

/* A setup is read outside the lock. Of two threads that read the same one, the slower keeps its copy to itself. */
static bpk_result find_setup(sound_source *source, const vorbis_setup **setup, bpk_error *error) {
    bpk_pack *pack = (bpk_pack *)source->pack;
    vorbis_sound *sound = source->decoder;
    shared_header *header = &pack->setups.items[source->file->record.parameters.vorbis.setup];
    bpki_os_lock(&pack->lock);
    *setup = header->parsed;
    bpki_os_unlock(&pack->lock);
    if (*setup) {
        return BPK_OK;
    }
    bpk_result result = read_setup(source, header->entry, &sound->own_setup, error);
    if (result != BPK_OK) {
        return result;
    }
    *setup = sound->own_setup;
    bpki_os_lock(&pack->lock);
    if (!header->parsed && pack->parsed_headers < MAX_CACHED_SETUPS) {
        header->parsed = sound->own_setup;
        header->free_parsed = free_cached_setup;
        pack->parsed_headers++;
        sound->own_setup = NULL;
    }
    bpki_os_unlock(&pack->lock);
    return BPK_OK;
}

static bpk_result open_vorbis(sound_source *source, bpk_error *error) {
    const memory_heap *heap = &source->pack->heap;
    vorbis_sound *sound = source->decoder = bpki_allocate_zeroed(heap, 1, sizeof *sound, error);
    if (!sound) {
        return BPK_ERROR_MEMORY;
    }
    const vorbis_setup *setup;
    bpk_result result = find_setup(source, &setup, error);
    if (result != BPK_OK) {
        return result;
    }
    if (setup->format.channels != source->file->record.channels) {
        return FAIL_VORBIS(error);
    }
    return bpki_vorbis_decoder_open(heap, setup, bpki_vorbis_path(0), &sound->decoder, error);
}

static void close_vorbis(sound_source *source) {
    vorbis_sound *sound = source->decoder;
    if (sound) {
        bpki_vorbis_decoder_close(sound->decoder);
        bpki_vorbis_setup_close(sound->own_setup);
        bpki_release(&source->pack->heap, sound);
    }
}

/* A packet's frames overlap those of the one before, so that one goes through the decoder first. */
static void decode_last_packet(vorbis_decoder *decoder, byte_cursor block) {
    byte_cursor packet, last = {0};
    for (packet_reader packets = packets_in(block); take_packet(&packets, &packet);) {
        last = packet;
    }
    decode_vorbis_packet(decoder, last);
}

static bpk_result start_vorbis_block(sound_source *source, uint32_t block, bool in_sequence, bpk_error *error) {
    vorbis_sound *sound = source->decoder;
    if (!in_sequence) {
        restart_vorbis_decoder(sound->decoder);
    }
    if (!in_sequence && block > 0) {
        bpk_result result = load_sound_block(source, block - 1, error);
        if (result != BPK_OK) {
            return result;
        }
        decode_last_packet(sound->decoder, source->block);
    }
    bpk_result result = load_sound_block(source, block, error);
    sound->packets = packets_in(source->block);
    sound->frames_to_skip = block == 0 ? source->file->record.parameters.vorbis.skipped_frames : 0;
    return result;
}

static bpk_result next_vorbis_run(sound_source *source, sample_run *run, bpk_error *error) {
    vorbis_sound *sound = source->decoder;
    for (byte_cursor packet; take_packet(&sound->packets, &packet);) {
        uint32_t count = decode_vorbis_packet(sound->decoder, packet);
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
