#include "chunkspec/writer.h"

#include "chunkspec/base/deflate.h"
#include "chunkspec/reader.h"
#include "chunkspec/records/file.h"

#include <inttypes.h>

typedef struct open_container {
    uint64_t offset;
    uint8_t header[CHUNK_HEADER_SIZE];
} open_container;

struct bpk_writer {
    memory_heap heap;
    bpk_write_fn write;
    void *user;
    pack_head head;
    uint64_t offset;
    byte_buffer entries; /* all but the summary's, whose checksum is known last */
    uint32_t entry_count, block_count;
    open_container open[MAX_CHUNK_DEPTH];
    uint8_t depth;
    bpk_chunk open_leaf;
    byte_buffer open_blocks; /* of data_block: those of the open leaf so far */
    bool seals_index;
    bool stopped; /* failed or finished */
};

static bpk_result write_at(bpk_writer *writer, uint64_t offset, const void *data, size_t size, bpk_error *error) {
    if (writer->stopped) {
        return FAIL(error, BPK_ERROR_ARGUMENT, "the writer has already finished or failed");
    }
    if (size > 0 && !writer->write(writer->user, offset, data, size)) {
        return FAIL(error, BPK_ERROR_IO, "cannot write %zu bytes at offset %" PRIu64, size, offset);
    }
    return BPK_OK;
}

static bpk_result append(bpk_writer *writer, const void *data, size_t size, bpk_error *error) {
    writer->offset += size;
    return write_at(writer, writer->offset - size, data, size, error);
}

/* A pack that lacks a chunk must not be finished as if it were whole. */
static bpk_result stop_on_failure(bpk_writer *writer, bpk_result result) {
    writer->stopped |= result != BPK_OK;
    return result;
}

bpk_result bpk_writer_open(bpk_write_fn write, void *user, const bpk_writer_options *options, bpk_writer **writer,
                           bpk_error *error) {
    *writer = NULL;
    if (!write) {
        return FAIL(error, BPK_ERROR_ARGUMENT, "there is nothing to write to");
    }
    bpk_writer_options chosen;
    memory_heap heap;
    bpk_result result = COPY_OPTIONS(bpk_writer_options, &chosen, options, error);
    if (result == BPK_OK) {
        result = bpki_heap_init(&heap, chosen.allocator, 0, error);
    }
    if (result != BPK_OK) {
        return result;
    }
    bpk_writer *opened = bpki_allocate(&heap, 1, sizeof *opened, error);
    if (!opened) {
        return BPK_ERROR_MEMORY;
    }
    *opened = (bpk_writer){.heap = heap,
                           .write = write,
                           .user = user,
                           .head.version = 1,
                           .entries.heap = &opened->heap,
                           .open_blocks.heap = &opened->heap};
    static const uint8_t no_head_yet[HEAD_SIZE] = {0};
    result = append(opened, no_head_yet, sizeof no_head_yet, error);
    if (result != BPK_OK) {
        bpk_writer_close(opened);
        return result;
    }
    *writer = opened;
    return BPK_OK;
}

void bpk_writer_close(bpk_writer *writer) {
    if (writer) {
        bpki_buffer_free(&writer->entries);
        bpki_buffer_free(&writer->open_blocks);
        bpki_release(&writer->heap, writer);
    }
}

/* A pack says the lowest version that has all its codecs, so that older readers go on taking what they can. */
static void add_to_index(bpk_writer *writer, const index_entry *entry) {
    file_record record;
    if (is_file_type(entry->chunk.type) && bpki_file_record_decode(entry->attributes, entry->chunk.type, &record) &&
        version_of_record(&record) > writer->head.version) {
        writer->head.version = version_of_record(&record);
    }
    bpki_index_entry_encode(&writer->entries, entry);
    writer->entry_count++;
    writer->block_count += entry->block_count;
}

/* Indexes a chunk with `data_size` bytes of data, and writes its header and padding. */
static bpk_result start_chunk(bpk_writer *writer, index_entry entry, uint64_t data_size, bpk_error *error) {
    const char *name = entry.chunk.name;
    if (writer->depth >= MAX_CHUNK_DEPTH) {
        return FAIL_IN(error, name, BPK_ERROR_LIMIT, "chunk nesting would pass the limit of %u", MAX_CHUNK_DEPTH);
    }
    uint64_t data_offset = aligned_data_offset(writer->offset, entry.alignment_log2);
    if (data_offset + data_size - (writer->depth ? writer->open[0].offset : writer->offset) > MAX_CHUNK_SIZE) {
        return FAIL_IN(error, name, BPK_ERROR_LIMIT, "the chunk or its container would pass the limit of 4 GiB");
    }
    for (uint32_t i = 0; i < entry.block_count; i++) {
        if (!block_is_valid(&entry.blocks[i])) {
            return FAIL_IN(error, name, BPK_ERROR_ARGUMENT, "the chunk has a block that no reader would take");
        }
    }
    entry.depth = writer->depth;
    add_to_index(writer, &entry);
    uint8_t framing[CHUNK_HEADER_SIZE + (1u << MAX_ALIGNMENT_LOG2)] = {0};
    size_t framing_size = (size_t)(data_offset - writer->offset);
    bpki_chunk_header(framing, framing_size + data_size, entry.chunk.type, name);
    return writer->entries.failed ? FAIL_MEMORY(error) : append(writer, framing, framing_size, error);
}

bpk_result bpki_writer_add(bpk_writer *writer, uint16_t type, const char *name, byte_cursor attributes,
                           const chunk_payload *payload, bpk_error *error) {
    index_entry entry = {.chunk = {.name = name, .type = type},
                         .attributes = attributes,
                         .blocks = ITEMS(payload->blocks, data_block),
                         .block_count = payload_block_count(payload),
                         .alignment_log2 = payload->alignment_log2};
    bpk_result result =
        payload_failed(payload) ? FAIL_MEMORY(error) : start_chunk(writer, entry, payload->bytes.size, error);
    if (result == BPK_OK) {
        result = append(writer, payload->bytes.data, payload->bytes.size, error);
    }
    return stop_on_failure(writer, result);
}

bpk_result bpki_writer_start_leaf(bpk_writer *writer, uint16_t type, const char *name, bpk_error *error) {
    static const uint8_t no_header_yet[CHUNK_HEADER_SIZE] = {0};
    writer->open_leaf = (bpk_chunk){.name = name, .type = type, .offset = writer->offset};
    writer->open_blocks.size = 0;
    return stop_on_failure(writer, append(writer, no_header_yet, sizeof no_header_yet, error));
}

bpk_result bpki_writer_extend_leaf(bpk_writer *writer, const chunk_payload *blocks, bpk_error *error) {
    put_buffer(&writer->open_blocks, &blocks->blocks);
    if (payload_failed(blocks) || writer->open_blocks.failed) {
        return stop_on_failure(writer, FAIL_MEMORY(error));
    }
    return stop_on_failure(writer, append(writer, blocks->bytes.data, blocks->bytes.size, error));
}

bpk_result bpki_writer_end_leaf(bpk_writer *writer, byte_cursor attributes, bpk_error *error) {
    index_entry entry = {.chunk = writer->open_leaf,
                         .attributes = attributes,
                         .blocks = ITEMS(writer->open_blocks, data_block),
                         .block_count = (uint32_t)ITEM_COUNT(writer->open_blocks, data_block)};
    /* Going back, to start the chunk as any other is started now that its size is known. */
    uint64_t data_size = writer->offset - entry.chunk.offset - CHUNK_HEADER_SIZE;
    writer->offset = entry.chunk.offset;
    bpk_result result = start_chunk(writer, entry, data_size, error);
    writer->offset += data_size;
    return stop_on_failure(writer, result);
}

void bpki_writer_adopt(bpk_writer *writer, const bpk_chunk *chunk) {
    const index_entry *entry = entry_of(chunk);
    for (uint32_t i = 0; i <= entry->descendant_count; i++) {
        add_to_index(writer, &entry[i]);
    }
    writer->offset += chunk->stored_size;
}

void bpki_writer_seal_index(bpk_writer *writer) {
    writer->seals_index = true;
}

bpk_result bpki_writer_begin(bpk_writer *writer, uint16_t type, const char *name, bpk_error *error) {
    uint64_t offset = writer->offset;
    bpk_result result = start_chunk(writer, (index_entry){.chunk = {.name = name, .type = type}}, 0, error);
    if (result == BPK_OK) {
        open_container *container = &writer->open[writer->depth++];
        container->offset = offset;
        bpki_chunk_header(container->header, 0, type, name);
    }
    return stop_on_failure(writer, result);
}

bpk_result bpk_writer_end(bpk_writer *writer, bpk_error *error) {
    if (writer->depth == 0) {
        return stop_on_failure(writer, FAIL(error, BPK_ERROR_ARGUMENT, "no container is open"));
    }
    open_container *container = &writer->open[--writer->depth];
    store_little_endian(container->header + 2, writer->offset - container->offset, 4);
    return stop_on_failure(writer, write_at(writer, container->offset, container->header, CHUNK_HEADER_SIZE, error));
}

static bpk_result require_game_type(bpk_writer *writer, uint16_t type, const char *name, bool container,
                                    bpk_error *error) {
    if (name && (type & BPK_TYPE_GAME) && ((type & BPK_TYPE_CONTAINER) != 0) == container) {
        return BPK_OK;
    }
    writer->stopped = true;
    return FAIL(error, BPK_ERROR_ARGUMENT, "the chunk needs a name, and a type made with %s",
                container ? "BPK_GAME_CONTAINER" : "BPK_GAME_LEAF");
}

bpk_result bpk_writer_begin(bpk_writer *writer, uint16_t type, const char *name, bpk_error *error) {
    bpk_result result = require_game_type(writer, type, name, true, error);
    return result == BPK_OK ? bpki_writer_begin(writer, type, name, error) : result;
}

bpk_result bpk_writer_add(bpk_writer *writer, uint16_t type, const char *name, const void *data, size_t size,
                          uint32_t flags, bpk_error *error) {
    bpk_result result = require_known_flags(flags, BPK_WRITE_DEFLATE, "BPK_WRITE_", error);
    if (result == BPK_OK) {
        result = require_game_type(writer, type, name, false, error);
    }
    if (result != BPK_OK) {
        return result;
    }
    if (size > MAX_FILE_SIZE) {
        return stop_on_failure(writer, FAIL_IN(error, name, BPK_ERROR_LIMIT, "the chunk passes the limit of 4 GiB"));
    }
    chunk_payload payload = {.bytes.heap = &writer->heap, .blocks.heap = &writer->heap};
    bpki_payload_add(&payload, data, size, flags & BPK_WRITE_DEFLATE ? LEVEL_DEFAULT : LEVEL_STORE);
    result = bpki_writer_add(writer, type, name, (byte_cursor){0}, &payload, error);
    bpki_payload_free(&payload);
    return result;
}

bpk_result bpki_writer_set_summary(bpk_writer *writer, byte_cursor summary, bpk_error *error) {
    if (writer->offset != HEAD_SIZE && summary.left != writer->head.summary_size) {
        return stop_on_failure(writer, FAIL(error, BPK_ERROR_ARGUMENT, "a pack's summary keeps its first size"));
    }
    writer->head.summary_size = (uint32_t)summary.left;
    writer->head.summary_crc = bpki_crc32(0, summary.at, summary.left);
    writer->offset += writer->offset == HEAD_SIZE ? CHUNK_HEADER_SIZE + summary.left : 0;
    uint8_t header[CHUNK_HEADER_SIZE];
    bpki_chunk_header(header, sizeof header + summary.left, CHUNK_SUMMARY, "");
    bpk_result result = write_at(writer, HEAD_SIZE, header, sizeof header, error);
    if (result == BPK_OK) {
        result = write_at(writer, HEAD_SIZE + sizeof header, summary.at, summary.left, error);
    }
    return stop_on_failure(writer, result);
}

static bpk_result copy_leaf(bpk_writer *writer, const bpk_reader *reader, const index_entry *entry, bpk_error *error) {
    bool is_summary = entry->chunk.type == CHUNK_SUMMARY && entry == reader->index.entries && entry->block_count;
    if (is_summary && writer->offset != HEAD_SIZE) {
        return FAIL(error, BPK_ERROR_ARGUMENT, "a pack holds one song, and it has to be copied in first");
    }
    chunk_payload payload = {.bytes.heap = &writer->heap, .blocks.heap = &writer->heap};
    bpk_result result = bpki_payload_load(reader, entry, &payload, error);
    if (result == BPK_OK) {
        result = is_summary ? bpki_writer_set_summary(writer, buffer_cursor(&payload.bytes), error)
                            : bpki_writer_add(writer, entry->chunk.type, entry->chunk.name, entry->attributes, &payload,
                                              error);
    }
    bpki_payload_free(&payload);
    return result;
}

static bpk_result copy_run(bpk_writer *writer, const bpk_reader *reader, const bpk_chunk *chunk, bpk_error *error) {
    bpk_result result = BPK_OK;
    for (; chunk && result == BPK_OK; chunk = chunk->next_sibling) {
        result = bpk_writer_copy(writer, reader, chunk, error);
    }
    return result;
}

bpk_result bpk_writer_copy(bpk_writer *writer, const bpk_reader *reader, const bpk_chunk *chunk, bpk_error *error) {
    if (!chunk) {
        return copy_run(writer, reader, bpk_reader_first(reader), error);
    }
    if (!(chunk->type & BPK_TYPE_CONTAINER)) {
        return stop_on_failure(writer, copy_leaf(writer, reader, entry_of(chunk), error));
    }
    bpk_result result = bpki_writer_begin(writer, chunk->type, chunk->name, error);
    if (result == BPK_OK) {
        result = copy_run(writer, reader, chunk->first_child, error);
    }
    return result == BPK_OK ? bpk_writer_end(writer, error) : result;
}

static void encode_index(const bpk_writer *writer, byte_buffer *index) {
    const pack_head *head = &writer->head;
    uint32_t summaries = head->summary_size > 0;
    byte_buffer entries = {.heap = &writer->heap};
    if (summaries) {
        data_block block = {.stored_size = head->summary_size, .size = head->summary_size, .crc = head->summary_crc};
        index_entry summary = {.chunk = {.name = "", .type = CHUNK_SUMMARY}, .blocks = &block, .block_count = 1};
        bpki_index_entry_encode(&entries, &summary);
    }
    put_buffer(&entries, &writer->entries);
    bpki_index_encode(index, &entries, writer->entry_count + summaries, writer->block_count + summaries);
    if (writer->seals_index) {
        bpki_index_seal(index);
    }
    bpki_buffer_free(&entries);
}

static bpk_result write_index(bpk_writer *writer, bpk_error *error) {
    byte_buffer index = {.heap = &writer->heap}, chunk = {.heap = &writer->heap};
    encode_index(writer, &index);
    buffer_extend(&chunk, CHUNK_HEADER_SIZE);
    bpk_result result;
    if (index.size > MAX_CHUNK_SIZE / 2) {
        result = FAIL(error, BPK_ERROR_LIMIT, "the index passes the limit of 2 GiB");
    } else if (index.failed ||
               !bpki_deflate(&chunk, index.data, index.size, index.size + index.size / 8 + 256, LEVEL_DEFAULT)) {
        result = FAIL_MEMORY(error);
    } else {
        bpki_chunk_header(chunk.data, chunk.size, CHUNK_INDEX, "");
        writer->head.index_offset = writer->offset;
        writer->head.index_size = (uint32_t)index.size;
        writer->head.index_crc = bpki_crc32(0, chunk.data, chunk.size);
        result = append(writer, chunk.data, chunk.size, error);
    }
    bpki_buffer_free(&index);
    bpki_buffer_free(&chunk);
    return result;
}

bpk_result bpk_writer_finish(bpk_writer *writer, bpk_error *error) {
    bpk_result result =
        writer->depth ? FAIL(error, BPK_ERROR_ARGUMENT, "a container is still open") : write_index(writer, error);
    writer->head.size = HEAD_SIZE;
    writer->head.pack_size = writer->offset;
    if (result == BPK_OK && !bpki_head_is_valid(&writer->head)) {
        result = FAIL(error, BPK_ERROR_LIMIT, "the pack's parts do not fit the sizes of its first chunk");
    }
    if (result == BPK_OK) {
        byte_buffer head = {.heap = &writer->heap};
        bpki_head_encode(&head, &writer->head);
        result = head.failed ? FAIL_MEMORY(error) : write_at(writer, 0, head.data, head.size, error);
        bpki_buffer_free(&head);
    }
    writer->stopped = true;
    return result;
}

uint64_t bpki_writer_size(const bpk_writer *writer) {
    return writer->offset;
}

bool bpki_write_to_buffer(void *buffer, uint64_t offset, const void *data, size_t size) {
    byte_buffer *out = buffer;
    if (offset + size > out->size && !buffer_extend(out, offset + size - out->size)) {
        return false;
    }
    memcpy(out->data + offset, data, size);
    return true;
}
