#include "packer/song/open/single_pack.h"

#include "runtime/codecs/vorbis/packets.h"

#include <stdlib.h>

/* Encoders make a sixteenth of this. */
#define MAX_SHARED_SETUP_SIZE (64u << 10)

typedef struct single_pack {
    bpk_pack pack; /* first, so that the public pointer is also this one */
    bpk_reader reader;
    bpk_summary summary;
    index_entry entry;
    pack_file file;
    shared_chunk setup;
    vorbis_setup *own_setup; /* if it is not shared */
    stored_file stored;
} single_pack;

void bpki_setups_open(vorbis_setups *setups) {
    setups->count = 0;
    bpki_os_mutex_init(&setups->lock);
}

void bpki_setups_close(vorbis_setups *setups) {
    for (size_t i = 0; i < setups->count; i++) {
        bpki_buffer_free(&setups->items[i].headers);
        bpki_vorbis_setup_close(setups->items[i].parsed);
    }
    bpki_os_mutex_destroy(&setups->lock);
}

/* The lock is held. */
static bpk_result find_setup(const bpk_pack *song, const byte_buffer *headers, vorbis_setups *setups,
                             single_pack *single, bpk_error *error) {
    for (size_t i = 0; i < setups->count; i++) {
        const byte_buffer *known = &setups->items[i].headers;
        if (known->size == headers->size && memcmp(known->data, headers->data, known->size) == 0) {
            single->setup.parsed = setups->items[i].parsed;
            return BPK_OK;
        }
    }
    vorbis_setup *parsed;
    bpk_result result = bpki_vorbis_setup_read(&song->heap, buffer_cursor(headers), false, &parsed, error);
    single->setup.parsed = parsed;
    if (result != BPK_OK || setups->count == MAX_SHARED_SETUPS || headers->size > MAX_SHARED_SETUP_SIZE) {
        single->own_setup = parsed;
        return result;
    }
    byte_buffer copy = {0};
    put_buffer(&copy, headers);
    if (copy.failed) {
        bpki_vorbis_setup_close(parsed);
        return FAIL_MEMORY(error);
    }
    setups->items[setups->count].headers = copy;
    setups->items[setups->count++].parsed = parsed;
    return BPK_OK;
}

static void close_single(bpk_pack *pack) {
    single_pack *single = (single_pack *)pack;
    bpki_vorbis_setup_close(single->own_setup);
    bpki_stored_free(&single->stored);
    bpki_os_mutex_destroy(&pack->lock);
    free(single);
}

static void describe(single_pack *single, const char *name) {
    stored_file *stored = &single->stored;
    data_block *blocks = ITEMS(stored->payload.blocks, data_block);
    uint64_t size = 0;
    for (uint32_t i = 0; i < payload_block_count(&stored->payload); i++) {
        blocks[i].offset = size;
        size += blocks[i].stored_size;
    }
    single->reader.input = (pack_input){.memory = stored->payload.bytes.data, .size = size, .skip_checksums = true};
    single->entry = (index_entry){
        .chunk = {.name = name, .type = stored->type}, .blocks = blocks, .block_count = stored->record.media_blocks};
    const file_record *record = &stored->record;
    bool is_sound = stored->type == CHUNK_SOUND;
    single->file.entry = &single->entry;
    single->file.record = *record;
    single->file.record.block_frames = buffer_cursor(&stored->block_frames);
    single->file.info =
        (bpk_file_info){.name = name,
                        .decoded_size = stored->decoded_size,
                        .frame_count = is_sound ? stored->decoded_size / sizeof(int16_t) / record->channels : 0,
                        .sample_rate = record->sample_rate,
                        .channels = record->channels,
                        .width = record->width,
                        .height = record->height,
                        .kind = is_sound ? BPK_FILE_SOUND : BPK_FILE_IMAGE};
}

bpk_result bpki_single_pack_open(const bpk_pack *song, bpk_file_id id, stored_file *stored, vorbis_setups *setups,
                                 bpk_pack **pack, bpk_error *error) {
    *pack = NULL;
    single_pack *single = bpki_allocate_zeroed(NULL, 1, sizeof *single, error);
    if (!single) {
        return BPK_ERROR_MEMORY;
    }
    bpk_result result = BPK_OK;
    if (stored->record.codec == CODEC_VORBIS) {
        bpki_os_lock(&setups->lock);
        result = find_setup(song, &stored->vorbis_setup, setups, single, error);
        bpki_os_unlock(&setups->lock);
    }
    if (result != BPK_OK) {
        free(single);
        return blame_chunk(result, song->files[id].entry, error);
    }
    single->stored = *stored;
    *stored = (stored_file){0};
    describe(single, song->files[id].info.name);
    single->summary.file_count = 1;
    single->pack = (bpk_pack){.heap = song->heap,
                              .reader = &single->reader,
                              .summary = &single->summary,
                              .files = &single->file,
                              .shared[SHARED_SETUP] = {&single->setup, 1, 1},
                              .close = close_single};
    bpki_os_mutex_init(&single->pack.lock);
    *pack = &single->pack;
    return BPK_OK;
}

const stored_file *bpki_single_pack_file(const bpk_pack *pack) {
    return &((const single_pack *)pack)->stored;
}
