/* Opening a pack's index, and finding chunks in it. */
#include "chunkspec/reader.h"

#include "chunkspec/base/deflate.h"

/* Up to here, walking a container's children beats walking every chunk that has the name. */
#define SMALL_CONTAINER 64u

bpk_result bpki_index_inflate(const memory_heap *heap, const pack_head *head, const uint8_t *stored,
                              uint8_t **index_bytes, bpk_error *error) {
    size_t stored_size = stored_index_size(head);
    if (bpki_crc32(0, stored, stored_size) != head->index_crc) {
        return FAIL(error, BPK_ERROR_CORRUPT, "the index does not match its checksum");
    }
    uint8_t header[CHUNK_HEADER_SIZE];
    bpki_chunk_header(header, stored_size, CHUNK_INDEX, "");
    if (memcmp(header, stored, sizeof header) != 0 || head->index_size > (uint64_t)stored_size * MAX_INFLATE_RATIO) {
        return FAIL(error, BPK_ERROR_CORRUPT, "the index is not what the first chunk says");
    }
    *index_bytes = bpki_allocate(heap, head->index_size, 1, error);
    if (!*index_bytes) {
        return BPK_ERROR_MEMORY;
    }
    return bpki_inflate(heap, stored + sizeof header, stored_size - sizeof header, *index_bytes, head->index_size,
                        error);
}

static bpk_result read_index(const pack_input *input, const pack_head *head, uint8_t **index_bytes, bpk_error *error) {
    uint8_t *stored = bpki_allocate(&input->heap, stored_index_size(head), 1, error);
    bpk_result result =
        stored ? bpki_input_read(input, head->index_offset, stored, stored_index_size(head), error) : BPK_ERROR_MEMORY;
    if (result == BPK_OK) {
        result = bpki_index_inflate(&input->heap, head, stored, index_bytes, error);
    }
    bpki_release(&input->heap, stored);
    if (result != BPK_OK) {
        bpki_error_locate(error, "", head->index_offset);
    }
    return result;
}

static bpk_result refuse_what_must_be_understood(const bpk_reader *reader, bpk_error *error) {
    for (uint32_t i = 0; i < reader->index.entry_count; i++) {
        const index_entry *entry = &reader->index.entries[i];
        if ((entry->chunk.type & (BPK_TYPE_MUST_UNDERSTAND | BPK_TYPE_GAME)) == BPK_TYPE_MUST_UNDERSTAND &&
            bpki_chunk_is_ours(entry->chunk.parent)) {
            return FAIL_CHUNK(error, entry, BPK_ERROR_VERSION,
                              "the pack has a must-understand chunk (type 0x%04X) that needs a newer version of "
                              "bmspack: update it",
                              entry->chunk.type);
        }
    }
    return BPK_OK;
}

static bpk_result build_name_table(bpk_reader *reader, bpk_error *error) {
    while (reader->bucket_mask < reader->index.entry_count) {
        reader->bucket_mask = reader->bucket_mask * 2 + 1;
    }
    reader->buckets = bpki_allocate_zeroed(&reader->input.heap, reader->bucket_mask + 1ull, sizeof(uint32_t), error);
    if (!reader->buckets) {
        return BPK_ERROR_MEMORY;
    }
    /* Backwards, so that each chain runs in file order. */
    for (uint32_t number = reader->index.entry_count; number > 0; number--) {
        index_entry *entry = &reader->index.entries[number - 1];
        uint32_t *bucket = &reader->buckets[bpk_hash32(entry->chunk.name) & reader->bucket_mask];
        entry->next_in_bucket = *bucket;
        *bucket = number;
    }
    return BPK_OK;
}

bpk_result bpki_reader_open_index(const pack_input *input, const pack_head *head, uint8_t *index_bytes,
                                  bpk_reader **reader, bpk_error *error) {
    *reader = NULL;
    bpk_reader *opened = bpki_allocate(&input->heap, 1, sizeof *opened, error);
    if (!opened) {
        bpki_release(&input->heap, index_bytes);
        return BPK_ERROR_MEMORY;
    }
    *opened = (bpk_reader){.input = *input, .head = *head, .index_bytes = index_bytes};
    bpk_result result =
        bpki_index_decode(cursor_over(index_bytes, head->index_size), head, &input->heap, &opened->index, error);
    if (result == BPK_OK) {
        result = refuse_what_must_be_understood(opened, error);
    }
    if (result == BPK_OK) {
        result = build_name_table(opened, error);
    }
    if (result != BPK_OK) {
        bpk_reader_close(opened);
        return result;
    }
    *reader = opened;
    return BPK_OK;
}

bpk_result bpki_reader_open(const pack_input *input, bpk_reader **reader, bpk_error *error) {
    *reader = NULL;
    pack_head head;
    uint8_t *index_bytes = NULL;
    bpk_result result = bpki_head_read(input, &head, error);
    if (result == BPK_OK) {
        result = read_index(input, &head, &index_bytes, error);
    }
    if (result != BPK_OK) {
        bpki_release(&input->heap, index_bytes);
        return result;
    }
    return bpki_reader_open_index(input, &head, index_bytes, reader, error);
}

static bpk_result configure_and_open(pack_input input, const bpk_open_options *options, bpk_reader **reader,
                                     bpk_error *error) {
    *reader = NULL;
    bpk_result result = bpki_input_configure(&input, options, error);
    return result == BPK_OK ? bpki_reader_open(&input, reader, error) : result;
}

bpk_result bpk_reader_open_memory(const void *data, size_t size, const bpk_open_options *options, bpk_reader **reader,
                                  bpk_error *error) {
    return configure_and_open((pack_input){.memory = data, .size = size}, options, reader, error);
}

bpk_result bpk_reader_open_callback(bpk_read_fn read, void *user, uint64_t size, const bpk_open_options *options,
                                    bpk_reader **reader, bpk_error *error) {
    return configure_and_open((pack_input){.read = read, .user = user, .is_callers = true, .size = size}, options,
                              reader, error);
}

void bpk_reader_close(bpk_reader *reader) {
    if (reader) {
        const memory_heap *heap = &reader->input.heap;
        bpki_release(heap, reader->buckets);
        bpki_release(heap, reader->index.blocks);
        bpki_release(heap, reader->index.entries);
        bpki_release(heap, reader->index_bytes);
        bpki_release(heap, reader);
    }
}

const bpk_chunk *bpk_reader_first(const bpk_reader *reader) {
    return reader->index.entry_count ? &reader->index.entries[0].chunk : NULL;
}

static bool matches(const bpk_chunk *chunk, uint16_t type, const char *name) {
    return chunk->type == type && strcmp(chunk->name, name) == 0;
}

/* The first match after `previous`, or the very first if that is NULL. */
static const index_entry *next_match(const bpk_reader *reader, const index_entry *previous, uint16_t type,
                                     const char *name) {
    uint32_t number = previous ? previous->next_in_bucket : reader->buckets[bpk_hash32(name) & reader->bucket_mask];
    while (number && !matches(&reader->index.entries[number - 1].chunk, type, name)) {
        number = reader->index.entries[number - 1].next_in_bucket;
    }
    return number ? &reader->index.entries[number - 1] : NULL;
}

const bpk_chunk *bpk_reader_find(const bpk_reader *reader, const bpk_chunk *parent, uint16_t type, const char *name) {
    if (parent && entry_of(parent)->descendant_count <= SMALL_CONTAINER) {
        const bpk_chunk *child = parent->first_child;
        while (child && !matches(child, type, name)) {
            child = child->next_sibling;
        }
        return child;
    }
    const index_entry *entry = next_match(reader, NULL, type, name);
    while (entry && parent && entry->chunk.parent != parent) {
        entry = next_match(reader, entry, type, name);
    }
    return entry ? &entry->chunk : NULL;
}

const index_entry *bpki_reader_find_ours(const bpk_reader *reader, uint16_t type, const char *name) {
    const index_entry *entry = next_match(reader, NULL, type, name);
    while (entry && !bpki_chunk_is_ours(entry->chunk.parent)) {
        entry = next_match(reader, entry, type, name);
    }
    return entry;
}
