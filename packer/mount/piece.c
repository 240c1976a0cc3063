#include "packer/mount/piece.h"

#include "chunkspec/records/file_check.h"
#include "packer/input/packed_file.h"
#include "runtime/pack/pack.h"

#include <stdlib.h>

#define MAX_PIECE_IN_MEMORY (4u << 20)
/* A scratch file counts for a share of its size, which bounds the disk, and for no less than this, which bounds their
 * number. */
#define SCRATCH_SHARE 32u
#define MIN_SCRATCH_COST (2u << 20)
/* For a piece's own record, however small the piece. */
#define OVERHEAD_COST 256u

piece_place bpki_locate_piece(const open_song *song, bpk_file_id file, uint64_t offset) {
    const pack_file *files = song->source.pack->files, *holder = &files[files[file].info.content];
    piece_place whole = {song->edition, files[file].info.content, WHOLE_FILE, 0, source_at(&song->source, file)->size};
    piece_place place = whole;
    if (!original_is_blocks(&holder->record, holder->entry->block_count, &place.block)) {
        return whole;
    }
    for (; place.block < holder->entry->block_count; place.block++) {
        place.size = holder->entry->blocks[place.block].size;
        if (offset < place.start + place.size) {
            return place;
        }
        place.start += place.size;
    }
    return whole;
}

static bool goes_to_scratch(const piece_place *place) {
    return place->block == WHOLE_FILE && place->size > MAX_PIECE_IN_MEMORY;
}

uint64_t bpki_piece_cost(const piece_place *place) {
    if (!goes_to_scratch(place)) {
        return place->size + OVERHEAD_COST;
    }
    uint64_t share = place->size / SCRATCH_SHARE;
    return share > MIN_SCRATCH_COST ? share : MIN_SCRATCH_COST;
}

typedef struct piece_writer {
    piece_bytes *bytes;
    uint64_t written, size;
} piece_writer;

#define FAIL_ON_SIZE(error) FAIL(error, BPK_ERROR_CORRUPT, "the stored data does not add up to the file")

static bpk_result fail_on_scratch(os_error failure, bpk_error *error) {
    return FAIL(error, BPK_ERROR_IO, "cannot restore it in the temporary folder (see %s): %s", bpki_os_scratch_variable,
                bpki_os_message(failure));
}

static bpk_result take_into_piece(void *user, const uint8_t *data, size_t size, bpk_error *error) {
    piece_writer *writer = user;
    if (size > writer->size - writer->written) {
        return FAIL_ON_SIZE(error);
    }
    os_error failure = 0;
    if (writer->bytes->has_scratch) {
        failure = bpki_os_write_at(&writer->bytes->scratch, writer->written, data, size);
    } else if (size > 0) {
        memcpy(writer->bytes->memory + writer->written, data, size);
    }
    writer->written += size;
    return failure ? fail_on_scratch(failure, error) : BPK_OK;
}

static bpk_result make_room(const piece_place *place, piece_bytes *bytes, bpk_error *error) {
    if (!goes_to_scratch(place)) {
        bytes->memory = bpki_allocate(NULL, place->size, 1, error);
        return bytes->memory ? BPK_OK : BPK_ERROR_MEMORY;
    }
    os_error failure = bpki_os_open_scratch(&bytes->scratch);
    bytes->has_scratch = !failure;
    return failure ? fail_on_scratch(failure, error) : BPK_OK;
}

bpk_result bpki_restore_piece(const bpk_pack *pack, const piece_place *place, piece_bytes *bytes, bpk_error *error) {
    bpk_result result = make_room(place, bytes, error);
    if (result != BPK_OK) {
        return result;
    }
    if (place->block != WHOLE_FILE) {
        return bpki_blocks_read(pack->reader, pack->files[place->content].entry, place->block, 1, bytes->memory, error);
    }
    piece_writer writer = {.bytes = bytes, .size = place->size};
    result = bpki_export_file(pack, place->content, (byte_sink){take_into_piece, &writer}, error);
    return result == BPK_OK && writer.written < writer.size ? FAIL_ON_SIZE(error) : result;
}

os_error bpki_read_piece(const piece_bytes *bytes, uint64_t offset, uint8_t *out, size_t size) {
    if (bytes->has_scratch) {
        return bpki_os_read_at(&bytes->scratch, offset, out, size);
    }
    memcpy(out, bytes->memory + offset, size);
    return 0;
}

void bpki_piece_bytes_free(piece_bytes *bytes) {
    free(bytes->memory);
    if (bytes->has_scratch) {
        bpki_os_file_close(&bytes->scratch);
    }
    *bytes = (piece_bytes){0};
}
