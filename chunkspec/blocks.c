/* Reading and checking the data of leaves. */
#include "chunkspec/base/deflate.h"
#include "chunkspec/reader.h"

#include <inttypes.h>

/* Gives a block's stored bytes: in the pack's memory, or read into `room`. */
static bpk_result fetch_stored(const pack_input *input, const data_block *block, bool check, uint8_t *room,
                               const uint8_t **stored, bpk_error *error) {
    *stored = input->memory ? input->memory + input->start + block->offset : room;
    bpk_result result = input->memory ? BPK_OK : bpki_input_read(input, block->offset, room, block->stored_size, error);
    if (result == BPK_OK && check && bpki_crc32(0, *stored, block->stored_size) != block->crc) {
        return FAIL(error, BPK_ERROR_CORRUPT, "the data does not match its checksum");
    }
    return result;
}

static bpk_result copy_stored(const pack_input *input, const data_block *block, bool check, uint8_t *out,
                              bpk_error *error) {
    const uint8_t *stored;
    bpk_result result = fetch_stored(input, block, check, out, &stored, error);
    if (result == BPK_OK && stored != out) {
        memcpy(out, stored, block->stored_size);
    }
    return result;
}

static bpk_result read_block(const pack_input *input, const data_block *block, uint8_t *out, bpk_error *error) {
    if (block->size == block->stored_size) {
        return copy_stored(input, block, !input->skip_checksums, out, error);
    }
    uint8_t *room = input->memory ? NULL : bpki_allocate(&input->heap, block->stored_size, 1, error);
    if (!input->memory && !room) {
        return BPK_ERROR_MEMORY;
    }
    const uint8_t *stored;
    bpk_result result = fetch_stored(input, block, !input->skip_checksums, room, &stored, error);
    if (result == BPK_OK) {
        result = bpki_inflate(&input->heap, stored, block->stored_size, out, block->size, error);
    }
    bpki_release(&input->heap, room);
    return result;
}

uint64_t bpki_blocks_size(const index_entry *entry, uint32_t first, uint32_t count) {
    uint64_t size = 0;
    for (uint32_t i = first; i < first + count; i++) {
        size += entry->blocks[i].size;
    }
    return size;
}

bool bpki_blocks_are_plain(const index_entry *entry, uint32_t first, uint32_t count) {
    for (uint32_t i = first; i < first + count; i++) {
        if (entry->blocks[i].size != entry->blocks[i].stored_size) {
            return false;
        }
    }
    return true;
}

bpk_result bpki_blocks_read(const bpk_reader *reader, const index_entry *entry, uint32_t first, uint32_t count,
                            uint8_t *out, bpk_error *error) {
    bpk_result result = BPK_OK;
    for (uint32_t i = first; i < first + count && result == BPK_OK; i++) {
        result = read_block(&reader->input, &entry->blocks[i], out, error);
        out += entry->blocks[i].size;
    }
    return blame_chunk(result, entry, error);
}

/* Empties `scratch` and gives it room for `size` bytes, without the slack and the copying of a growing buffer. */
static bpk_result make_room(byte_buffer *scratch, uint64_t size, bpk_error *error) {
    if (!scratch->data || size > scratch->capacity) {
        bpki_buffer_free(scratch);
        scratch->data = bpki_allocate(scratch->heap, size, 1, error);
        scratch->capacity = scratch->data ? (size_t)size : 0;
    }
    scratch->size = 0;
    return scratch->data ? BPK_OK : BPK_ERROR_MEMORY;
}

bpk_result bpki_blocks_view(const bpk_reader *reader, const index_entry *entry, uint32_t first, uint32_t count,
                            byte_buffer *scratch, byte_cursor *view, bpk_error *error) {
    const pack_input *input = &reader->input;
    uint64_t size = bpki_blocks_size(entry, first, count);
    bpk_result result = BPK_OK;
    const uint8_t *data;
    if (input->memory && bpki_blocks_are_plain(entry, first, count)) {
        for (uint32_t i = first; i < first + count && result == BPK_OK; i++) {
            result = fetch_stored(input, &entry->blocks[i], !input->skip_checksums, NULL, &data, error);
        }
        data = input->memory + input->start + (count ? entry->blocks[first].offset : entry->data_offset);
    } else {
        result = make_room(scratch, size, error);
        if (result == BPK_OK) {
            result = bpki_blocks_read(reader, entry, first, count, scratch->data, error);
        }
        data = scratch->data;
    }
    *view = cursor_over(data, result == BPK_OK ? (size_t)size : 0);
    return blame_chunk(result, entry, error);
}

bpk_result bpk_reader_read(const bpk_reader *reader, const bpk_chunk *chunk, void *buffer, size_t capacity,
                           bpk_error *error) {
    if (!chunk) {
        return FAIL(error, BPK_ERROR_NOT_FOUND, "the pack has no such chunk");
    }
    const index_entry *entry = entry_of(chunk);
    if (chunk->type & BPK_TYPE_CONTAINER) {
        return FAIL_CHUNK(error, entry, BPK_ERROR_ARGUMENT, "a container has no data: read its children");
    }
    if (capacity < chunk->size) {
        return FAIL_CHUNK(error, entry, BPK_ERROR_ARGUMENT, "the buffer needs %" PRIu64 " bytes", chunk->size);
    }
    return bpki_blocks_read(reader, entry, 0, entry->block_count, buffer, error);
}

bpk_result bpki_payload_load(const bpk_reader *reader, const index_entry *entry, chunk_payload *payload,
                             bpk_error *error) {
    payload->alignment_log2 = entry->alignment_log2;
    put_bytes(&payload->blocks, entry->blocks, entry->block_count * sizeof *entry->blocks);
    uint8_t *out = buffer_extend(&payload->bytes, entry->chunk.offset + entry->chunk.stored_size - entry->data_offset);
    bpk_result result = out && !payload_failed(payload) ? BPK_OK : FAIL_MEMORY(error);
    for (uint32_t i = 0; i < entry->block_count && result == BPK_OK; i++) {
        result = copy_stored(&reader->input, &entry->blocks[i], true, out, error);
        out += entry->blocks[i].stored_size;
    }
    return blame_chunk(result, entry, error);
}

/* The header and the padding have no checksum: the index says what each of their bytes must be. */
bpk_result bpki_verify_framing(const pack_input *input, const index_entry *entry, bpk_error *error) {
    uint8_t found[CHUNK_HEADER_SIZE + (1u << MAX_ALIGNMENT_LOG2)], expected[sizeof found];
    size_t size = (size_t)(entry->data_offset - entry->chunk.offset);
    memset(expected, 0, size);
    bpki_chunk_header(expected, entry->chunk.stored_size, entry->chunk.type, entry->chunk.name);
    bpk_result result = bpki_input_read(input, entry->chunk.offset, found, size, error);
    if (result == BPK_OK && memcmp(found, expected, size) != 0) {
        return FAIL(error, BPK_ERROR_CORRUPT, "the chunk's header does not match the index");
    }
    return result;
}

static bpk_result verify_entry(const pack_input *input, const index_entry *entry, byte_buffer *scratch,
                               bpk_error *error) {
    bpk_result result = bpki_verify_framing(input, entry, error);
    for (uint32_t i = 0; i < entry->block_count && result == BPK_OK; i++) {
        const uint8_t *stored;
        result = input->memory ? BPK_OK : make_room(scratch, entry->blocks[i].stored_size, error);
        if (result == BPK_OK) {
            result = fetch_stored(input, &entry->blocks[i], true, scratch->data, &stored, error);
        }
    }
    return blame_chunk(result, entry, error);
}

bpk_result bpk_reader_verify(const bpk_reader *reader, bpk_error *error) {
    pack_input input = without_mapping(reader->input);
    byte_buffer scratch = {.heap = &reader->input.heap};
    bpk_result result = BPK_OK;
    for (uint32_t i = 0; i < reader->index.entry_count && result == BPK_OK; i++) {
        result = verify_entry(&input, &reader->index.entries[i], &scratch, error);
    }
    bpki_buffer_free(&scratch);
    return result;
}
