#include "tests/faults/forge.h"

#include "chunkspec/base/deflate.h"
#include "chunkspec/reader.h"
#include "chunkspec/records/summary.h"
#include "chunkspec/writer.h"
#include "packer/encode/encode.h"

#include <ogg/ogg.h>

static void copy_inflated_leaf(bpk_writer *writer, const bpk_reader *reader, const index_entry *entry) {
    chunk_payload payload = {.alignment_log2 = entry->alignment_log2};
    byte_buffer scratch = {0};
    for (uint32_t i = 0; i < entry->block_count; i++) {
        byte_cursor block;
        assert_ok(bpki_blocks_view(reader, entry, i, 1, &scratch, &block, &error));
        bpki_payload_add_block(&payload, block.at, block.left, LEVEL_STORE, 0);
    }
    assert_ok(bpki_writer_add(writer, entry->chunk.type, entry->chunk.name, entry->attributes, &payload, &error));
    bpki_payload_free(&payload);
    bpki_buffer_free(&scratch);
}

static void copy_run(bpk_writer *writer, const bpk_reader *reader, const bpk_chunk *chunk, bool inflate_blocks) {
    for (; chunk; chunk = chunk->next_sibling) {
        if (!inflate_blocks || chunk->type == CHUNK_SUMMARY) {
            assert_ok(bpk_writer_copy(writer, reader, chunk, &error));
        } else if (chunk->type & BPK_TYPE_CONTAINER) {
            assert_ok(bpki_writer_begin(writer, chunk->type, chunk->name, &error));
            copy_run(writer, reader, chunk->first_child, true);
            assert_ok(bpk_writer_end(writer, &error));
        } else {
            copy_inflated_leaf(writer, reader, entry_of(chunk));
        }
    }
}

byte_buffer forge_loosen(byte_cursor pack, bool inflate_blocks) {
    byte_buffer loose = {0};
    bpk_reader *reader;
    bpk_writer *writer;
    assert_ok(bpk_reader_open_memory(pack.at, pack.left, NULL, &reader, &error));
    assert_ok(bpk_writer_open(bpki_write_to_buffer, &loose, NULL, &writer, &error));
    copy_run(writer, reader, bpk_reader_first(reader), inflate_blocks);
    assert_ok(bpk_writer_finish(writer, &error));
    bpk_writer_close(writer);
    bpk_reader_close(reader);
    assert_ok(bpk_reader_open_memory(loose.data, loose.size, NULL, &reader, &error));
    loose.size = (size_t)reader->head.index_offset;
    put_bytes(&loose, reader->index_bytes, reader->head.index_size);
    bpk_reader_close(reader);
    return loose;
}

/* A leaf's list of blocks follows its attributes in the index. */
static void mend_leaf(const uint8_t *pack, byte_buffer *index, const index_entry *entry) {
    byte_cursor in = buffer_cursor(index);
    take_bytes(&in, (size_t)(entry->attributes.at - index->data) + entry->attributes.left);
    take_varint(&in);
    for (uint32_t i = 0; i < entry->block_count; i++) {
        take_varint(&in);
        take_varint(&in);
        uint32_t crc = bpki_crc32(0, pack + entry->blocks[i].offset, entry->blocks[i].stored_size);
        store_little_endian(index->data + index->size - in.left, crc, 4);
        take_u32(&in);
    }
}

static void mend_block_checksums(const byte_buffer *pack, byte_buffer *index) {
    pack_head head = {.size = HEAD_SIZE, .index_offset = pack->size};
    pack_index decoded = {0};
    bool makes_sense = bpki_index_decode(buffer_cursor(index), &head, NULL, &decoded, NULL) == BPK_OK;
    for (uint32_t i = 0; makes_sense && i < decoded.entry_count; i++) {
        if (decoded.entries[i].block_count > 0) {
            mend_leaf(pack->data, index, &decoded.entries[i]);
        }
    }
    free(decoded.entries);
    free(decoded.blocks);
}

static void mend_summary(byte_buffer *pack) {
    uint64_t size = load_little_endian(pack->data + AT_SUMMARY_SIZE, 4);
    if (size > 0 && HEAD_SIZE + CHUNK_HEADER_SIZE + size <= pack->size) {
        uint8_t *chunk = pack->data + HEAD_SIZE;
        bpki_chunk_header(chunk, CHUNK_HEADER_SIZE + size, CHUNK_SUMMARY, "");
        store_little_endian(pack->data + AT_SUMMARY_CRC, bpki_crc32(0, chunk + CHUNK_HEADER_SIZE, size), 4);
    }
}

/* As deflate's stored blocks, which take no compressor. */
static void append_index(byte_buffer *pack, byte_cursor index) {
    size_t offset = pack->size;
    store_little_endian(pack->data + AT_INDEX_OFFSET, offset, 8);
    store_little_endian(pack->data + AT_INDEX_SIZE, index.left, 4);
    buffer_extend(pack, CHUNK_HEADER_SIZE);
    do {
        uint16_t size = index.left < UINT16_MAX ? (uint16_t)index.left : UINT16_MAX;
        put_u8(pack, size == index.left);
        put_u16(pack, size);
        put_u16(pack, (uint16_t)~size);
        put_bytes(pack, take_bytes(&index, size), size);
    } while (index.left > 0);
    bpki_chunk_header(pack->data + offset, pack->size - offset, CHUNK_INDEX, "");
    store_little_endian(pack->data + AT_INDEX_CRC, bpki_crc32(0, pack->data + offset, pack->size - offset), 4);
    store_little_endian(pack->data + AT_PACK_SIZE, pack->size, 8);
}

void forge_head_checksum(uint8_t *pack) {
    store_little_endian(pack + AT_HEAD_CRC, bpki_crc32(0, pack, AT_HEAD_CRC), 4);
}

byte_buffer forge_seal(byte_cursor loose) {
    byte_buffer pack = {0}, index = {0};
    uint64_t index_offset = loose.left < HEAD_SIZE ? 0 : load_little_endian(loose.at + AT_INDEX_OFFSET, 8);
    if (index_offset < HEAD_SIZE || index_offset > loose.left) {
        put_bytes(&pack, loose.at, loose.left);
        return pack;
    }
    put_bytes(&pack, loose.at, index_offset);
    put_bytes(&index, loose.at + index_offset, loose.left - index_offset);
    bpki_buffer_reserve(&index, 0);
    require(pack.data && index.data);
    mend_summary(&pack);
    mend_block_checksums(&pack, &index);
    append_index(&pack, buffer_cursor(&index));
    forge_head_checksum(pack.data);
    bpki_buffer_free(&index);
    return pack;
}

byte_buffer forge_pack_of(const stored_file *file) {
    stored_file named = *file;
    named.record.disk_name = named.record.encoding = "";
    byte_buffer pack = {0}, summary = {0};
    bpk_summary song = {.cover = "", .preview = "", .file_count = 1, .decoded_size = file->decoded_size};
    bpki_summary_encode(&summary, &(song_summary){.song = song});
    written_headers headers = {0};
    bpk_writer *writer;
    assert_ok(bpk_writer_open(bpki_write_to_buffer, &pack, NULL, &writer, &error));
    assert_ok(bpki_writer_set_summary(writer, buffer_cursor(&summary), &error));
    assert_ok(bpki_stored_write(writer, "file", &named, &headers, &error));
    assert_ok(bpk_writer_finish(writer, &error));
    bpk_writer_close(writer);
    bpki_written_headers_free(&headers);
    bpki_buffer_free(&summary);
    return pack;
}

void forge_ogg_pages(byte_buffer *file, bool clear_serial) {
    enum { AT_SERIAL = 14, AT_SEGMENT_COUNT = 26, PAGE_HEADER_SIZE = 27 };
    for (byte_cursor in = buffer_cursor(file); in.left >= PAGE_HEADER_SIZE && memcmp(in.at, "OggS", 4) == 0;) {
        uint8_t *start = file->data + file->size - in.left;
        ogg_page page = {.header = start, .header_len = PAGE_HEADER_SIZE + start[AT_SEGMENT_COUNT]};
        take_bytes(&in, PAGE_HEADER_SIZE);
        for (unsigned i = 0; i < start[AT_SEGMENT_COUNT]; i++) {
            page.body_len += take_u8(&in);
        }
        if (take_bytes(&in, (uint64_t)page.body_len)) {
            page.body = start + page.header_len;
            memset(start + AT_SERIAL, 0, clear_serial ? 4 : 0);
            ogg_page_checksum_set(&page);
        }
    }
}
