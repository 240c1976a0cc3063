/* Vorbis blocks: runs of audio packets. Setting up a decoder costs as much as decoding a short keysound, so the pack
 * keeps each parsed setup, and the decoders made from it, for the next sound. */
#include "runtime/codecs/vorbis/ogg_pages.h"
#include "chunkspec/records/ogg.h"

#include <math.h>
#include <vorbis/codec.h>

/* Songs have a handful of setups. The bounds are for packs that have one for each sound. */
#define MAX_CACHED_SETUPS 32u
#define MAX_IDLE_DECODERS 16u
#define CODEBOOK_MARK 0x564342
/* Encoders stay far below both. */
#define MAX_CODEBOOK_ENTRIES 32768
#define MAX_CODEBOOK_VALUES (1 << 20)
#define FAIL_VORBIS(error) FAIL(error, BPK_ERROR_CORRUPT, "the Vorbis data is damaged")

typedef struct vorbis_decoder {
    vorbis_dsp_state dsp;
    vorbis_block block;
    struct vorbis_setup *setup;
    struct vorbis_decoder *next_idle;
    packet_reader packets;
    uint32_t frames_to_skip;
    float *planes[MAX_SOUND_CHANNELS];
} vorbis_decoder;

typedef struct vorbis_setup {
    vorbis_info info; /* libvorbis only reads it once a first decoder has been made from it */
    const bpk_pack *pack;
    vorbis_decoder *idle;
    uint32_t idle_count;
    bool cached; /* else it belongs to its one decoder */
} vorbis_setup;

static ogg_packet packet_of(byte_cursor bytes) {
    return (ogg_packet){.packet = (unsigned char *)bytes.at, .bytes = (long)(bytes.left & INT32_MAX), .granulepos = -1};
}

static void skip_codeword_lengths(oggpack_buffer *in, long entries) {
    if (oggpack_read(in, 1) != 1) {
        bool is_sparse = oggpack_read(in, 1) == 1;
        for (long i = 0; i < entries; i++) {
            oggpack_adv(in, !is_sparse || oggpack_read(in, 1) == 1 ? 5 : 0);
        }
        return;
    }
    oggpack_adv(in, 5);
    for (long left = entries, run = 0; left > 0 && run >= 0; left -= run) {
        run = oggpack_read(in, ilogb((double)left) + 1);
    }
}

static void skip_lookup_table(oggpack_buffer *in, long entries, long dimensions) {
    long type = oggpack_read(in, 4), values = entries * dimensions;
    if (type != 1 && type != 2) {
        return;
    }
    oggpack_adv(in, 32);
    oggpack_adv(in, 32);
    long value_bits = oggpack_read(in, 4) + 1;
    if (type == 1 && values > 0) {
        /* The half keeps an exact power from rounding down. */
        values = (long)pow((double)entries + 0.5, 1 / (double)dimensions);
    }
    oggpack_adv(in, (int)(1 + values * value_bits));
}

bool bpki_vorbis_codebooks_fit(byte_cursor setup) {
    take_bytes(&setup, sizeof "\5vorbis" - 1);
    oggpack_buffer in;
    oggpack_readinit(&in, (unsigned char *)setup.at, (int)(setup.left & INT32_MAX));
    int64_t values = 0;
    for (long books = setup.left ? oggpack_read(&in, 8) + 1 : 0; books > 0; books--) {
        long mark = oggpack_read(&in, 24), dimensions = oggpack_read(&in, 16), entries = oggpack_read(&in, 24);
        if (entries < 0) {
            return true; /* Cut short, which libvorbis sees for itself. */
        }
        values += (int64_t)entries * (dimensions ? dimensions : 1);
        if (mark != CODEBOOK_MARK || entries > MAX_CODEBOOK_ENTRIES || values > MAX_CODEBOOK_VALUES) {
            return false;
        }
        skip_codeword_lengths(&in, entries);
        skip_lookup_table(&in, entries, dimensions);
    }
    return true;
}

static bpk_result parse_headers(byte_cursor run, vorbis_info *info, bpk_error *error) {
    byte_cursor headers[3] = {[1] = cursor_over(VORBIS_EMPTY_COMMENT, VORBIS_EMPTY_COMMENT_SIZE)};
    packet_reader packets = packets_in(run);
    bool parsed = take_packet(&packets, &headers[0]) && take_packet(&packets, &headers[2]);
    if (parsed && !bpki_vorbis_codebooks_fit(headers[2])) {
        return FAIL(error, BPK_ERROR_CORRUPT,
                    "the Vorbis codebooks are damaged, or pass the limit of %d entries each or %d values in all",
                    MAX_CODEBOOK_ENTRIES, MAX_CODEBOOK_VALUES);
    }
    vorbis_comment comment;
    vorbis_comment_init(&comment);
    for (size_t i = 0; i < COUNT_OF(headers) && parsed; i++) {
        ogg_packet packet = packet_of(headers[i]);
        packet.b_o_s = i == 0;
        parsed = vorbis_synthesis_headerin(info, &comment, &packet) == 0;
    }
    vorbis_comment_clear(&comment);
    return parsed && info->channels <= (int)MAX_SOUND_CHANNELS ? BPK_OK : FAIL_VORBIS(error);
}

static void free_decoder(const bpk_pack *pack, vorbis_decoder *decoder) {
    vorbis_block_clear(&decoder->block);
    vorbis_dsp_clear(&decoder->dsp);
    bpki_release(&pack->heap, decoder);
}

static void free_setup(const bpk_pack *pack, vorbis_setup *setup) {
    while (setup->idle) {
        vorbis_decoder *decoder = setup->idle;
        setup->idle = decoder->next_idle;
        free_decoder(pack, decoder);
    }
    vorbis_info_clear(&setup->info);
    bpki_release(&pack->heap, setup);
}

static void free_cached_setup(void *setup) {
    free_setup(((vorbis_setup *)setup)->pack, setup);
}

static bpk_result make_decoder(sound_source *source, vorbis_setup *setup, bpk_error *error) {
    vorbis_decoder *decoder = bpki_allocate_zeroed(&source->pack->heap, 1, sizeof *decoder, error);
    if (!decoder) {
        return BPK_ERROR_MEMORY;
    }
    if (vorbis_synthesis_init(&decoder->dsp, &setup->info) != 0) {
        bpki_release(&source->pack->heap, decoder);
        return FAIL_VORBIS(error);
    }
    vorbis_block_init(&decoder->dsp, &decoder->block);
    decoder->setup = setup;
    source->decoder = decoder;
    return BPK_OK;
}

/* Runs outside the lock. Of two threads that get here for one setup, the slower keeps its copy to itself. */
static bpk_result make_setup_and_decoder(bpk_pack *pack, shared_header *header, sound_source *source,
                                         bpk_error *error) {
    vorbis_setup *setup = bpki_allocate_zeroed(&pack->heap, 1, sizeof *setup, error);
    if (!setup) {
        return BPK_ERROR_MEMORY;
    }
    vorbis_info_init(&setup->info);
    byte_cursor run;
    const index_entry *entry = header->entry;
    bpk_result result = bpki_blocks_view(pack->reader, entry, 0, entry->block_count, &source->scratch, &run, error);
    if (result == BPK_OK) {
        result = parse_headers(run, &setup->info, error);
    }
    if (result == BPK_OK) {
        result = make_decoder(source, setup, error);
    }
    if (result != BPK_OK) {
        free_setup(pack, setup);
        return result;
    }
    bpki_os_lock(&pack->lock);
    if (!header->parsed && pack->parsed_headers < MAX_CACHED_SETUPS) {
        header->parsed = setup;
        header->free_parsed = free_cached_setup;
        setup->pack = pack;
        setup->cached = true;
        pack->parsed_headers++;
    }
    bpki_os_unlock(&pack->lock);
    return BPK_OK;
}

static bpk_result open_vorbis(sound_source *source, bpk_error *error) {
    bpk_pack *pack = (bpk_pack *)source->pack;
    const file_record *record = &source->file->record;
    shared_header *header = &pack->setups.items[record->parameters.vorbis.setup];
    bpki_os_lock(&pack->lock);
    vorbis_setup *setup = header->parsed;
    if (setup && setup->idle) {
        source->decoder = setup->idle;
        setup->idle = setup->idle->next_idle;
        setup->idle_count--;
    }
    bpki_os_unlock(&pack->lock);
    bpk_result result = BPK_OK;
    if (!source->decoder) {
        result = setup ? make_decoder(source, setup, error) : make_setup_and_decoder(pack, header, source, error);
    }
    if (result == BPK_OK && ((vorbis_decoder *)source->decoder)->setup->info.channels != (int)record->channels) {
        return FAIL_VORBIS(error);
    }
    return result;
}

static void close_vorbis(sound_source *source) {
    bpk_pack *pack = (bpk_pack *)source->pack;
    vorbis_decoder *decoder = source->decoder;
    if (!decoder) {
        return;
    }
    vorbis_setup *setup = decoder->setup;
    bpki_os_lock(&pack->lock);
    bool kept = setup->cached && setup->idle_count < MAX_IDLE_DECODERS;
    if (kept) {
        decoder->next_idle = setup->idle;
        setup->idle = decoder;
        setup->idle_count++;
    }
    bpki_os_unlock(&pack->lock);
    if (!kept) {
        free_decoder(pack, decoder);
    }
    if (!setup->cached) {
        free_setup(pack, setup);
    }
}

/* A packet that is not audio is passed over, as Vorbis asks. */
static void decode_packet(vorbis_decoder *decoder, byte_cursor bytes) {
    ogg_packet packet = packet_of(bytes);
    if (vorbis_synthesis(&decoder->block, &packet) == 0) {
        vorbis_synthesis_blockin(&decoder->dsp, &decoder->block);
    }
}

/* A packet's frames overlap those of the one before, so that one goes through the decoder first. */
static void decode_last_packet(vorbis_decoder *decoder, byte_cursor block) {
    byte_cursor packet, last = {0};
    for (packet_reader packets = packets_in(block); take_packet(&packets, &packet);) {
        last = packet;
    }
    decode_packet(decoder, last);
}

static bpk_result start_vorbis_block(sound_source *source, uint32_t block, bool in_sequence, bpk_error *error) {
    vorbis_decoder *decoder = source->decoder;
    if (!in_sequence) {
        vorbis_synthesis_restart(&decoder->dsp);
    }
    if (!in_sequence && block > 0) {
        bpk_result result = load_sound_block(source, block - 1, error);
        if (result != BPK_OK) {
            return result;
        }
        decode_last_packet(decoder, source->block);
    }
    bpk_result result = load_sound_block(source, block, error);
    decoder->packets = packets_in(source->block);
    decoder->frames_to_skip = block == 0 ? source->file->record.parameters.vorbis.skipped_frames : 0;
    return result;
}

static bpk_result next_vorbis_run(sound_source *source, sample_run *run, bpk_error *error) {
    vorbis_decoder *decoder = source->decoder;
    for (byte_cursor packet; take_packet(&decoder->packets, &packet);) {
        decode_packet(decoder, packet);
        float **planes = NULL;
        int count = vorbis_synthesis_pcmout(&decoder->dsp, &planes);
        vorbis_synthesis_read(&decoder->dsp, count);
        uint32_t skipped = decoder->frames_to_skip < (uint32_t)count ? decoder->frames_to_skip : (uint32_t)count;
        decoder->frames_to_skip -= skipped;
        if (skipped < (uint32_t)count) {
            for (uint32_t channel = 0; channel < source->file->record.channels; channel++) {
                decoder->planes[channel] = planes[channel] + skipped;
            }
            *run = (sample_run){.planes = decoder->planes, .frame_count = (uint32_t)count - skipped};
            return BPK_OK;
        }
    }
    return FAIL_VORBIS(error);
}

static bool validate_vorbis(const bpk_pack *pack, const pack_file *file) {
    return file->record.parameters.vorbis.setup < pack->setups.count;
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
