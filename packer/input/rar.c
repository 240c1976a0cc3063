#include "packer/input/rar.h"

#include "chunkspec/base/cursor.h"
#include "chunkspec/base/deflate.h"

#define PIECE_SIZE (1u << 15)

enum { RAR4_MAIN = 0x73, RAR4_FILE = 0x74, RAR4_END = 0x7B, RAR4_STORED = 0x30, RAR4_SHORTEST_HEADER = 7 };
enum { RAR4_SPLIT = 3, RAR4_PASSWORD = 4, RAR4_HIDDEN_HEADERS = 0x80, RAR4_LARGE = 0x100, RAR4_HAS_DATA = 0x8000 };
enum { RAR5_FILE = 2, RAR5_HIDDEN_HEADERS = 4, RAR5_END = 5, RAR5_PASSWORD_RECORD = 1, RAR5_METHOD = 0x380 };
enum { RAR5_HAS_EXTRA = 1, RAR5_HAS_DATA = 2, RAR5_SPLIT = 0x18 };
enum { RAR5_LINK_RECORD = 5, RAR5_FILE_COPY = 5 };
enum { RAR5_HAS_TIME = 2, RAR5_HAS_CHECKSUM = 4, RAR5_SIZE_UNKNOWN = 8 };

typedef struct rar_block {
    uint64_t header_size, data_size, expanded_size;
    bool is_last, is_encrypted, goes_on; /* in another file */
    bool is_stored;
    uint32_t checksum;
    byte_cursor name, original; /* the second is empty unless the entry is a copy */
} rar_block;

static rar_block parse_rar4_block(byte_cursor in) {
    take_u16(&in);
    uint32_t type = take_u8(&in), flags = take_u16(&in);
    rar_block block = {.header_size = take_u16(&in), .is_last = type == RAR4_END};
    block.data_size = type == RAR4_FILE || (flags & RAR4_HAS_DATA) ? take_u32(&in) : 0;
    block.is_encrypted = flags & (type == RAR4_MAIN ? RAR4_HIDDEN_HEADERS : type == RAR4_FILE ? RAR4_PASSWORD : 0);
    block.goes_on = flags & (type == RAR4_END ? 1 : type == RAR4_FILE ? RAR4_SPLIT : 0);
    if (type == RAR4_FILE) {
        take_bytes(&in, 5);
        block.checksum = take_u32(&in);
        take_bytes(&in, 5);
        block.is_stored = take_u8(&in) == RAR4_STORED;
        take_bytes(&in, 6);
        block.data_size |= flags & RAR4_LARGE ? (uint64_t)take_u32(&in) << 32 : 0;
    }
    return in.failed || block.header_size < RAR4_SHORTEST_HEADER ? (rar_block){0} : block;
}

/* Unlike a pack's, these may be padded. */
static uint64_t take_number(byte_cursor *in) {
    uint64_t value = 0;
    for (unsigned shift = 0, byte = 0x80; byte >= 0x80 && shift < 64; shift += 7) {
        byte = take_u8(in);
        value |= (uint64_t)(byte & 0x7F) << shift;
    }
    return value;
}

static byte_cursor take_counted(byte_cursor *in) {
    return take_part(in, take_number(in));
}

static void parse_rar5_record(byte_cursor record, rar_block *block) {
    uint64_t type = take_number(&record);
    block->is_encrypted |= type == RAR5_PASSWORD_RECORD;
    if (type == RAR5_LINK_RECORD && take_number(&record) == RAR5_FILE_COPY) {
        take_number(&record);
        block->original = take_counted(&record);
    }
}

static void parse_rar5_file(byte_cursor in, rar_block *block) {
    uint64_t flags = take_number(&in);
    uint64_t stated = take_number(&in);
    block->expanded_size = flags & RAR5_SIZE_UNKNOWN ? 0 : stated < UINT32_MAX ? stated : UINT32_MAX;
    take_number(&in);
    take_bytes(&in, flags & RAR5_HAS_TIME ? 4 : 0);
    block->checksum = flags & RAR5_HAS_CHECKSUM ? take_u32(&in) : 0;
    block->is_stored = !(take_number(&in) & RAR5_METHOD) && (flags & RAR5_HAS_CHECKSUM);
    take_number(&in);
    block->name = take_counted(&in);
    while (in.left > 0 && !in.failed) {
        parse_rar5_record(take_counted(&in), block);
    }
}

static rar_block parse_rar5_block(byte_cursor in) {
    const uint8_t *start = in.at;
    take_u32(&in);
    uint64_t size = take_number(&in);
    if (in.failed || size > UINT32_MAX) {
        return (rar_block){0};
    }
    rar_block block = {.header_size = (uint64_t)(in.at - start) + size};
    in.left = size < in.left ? (size_t)size : in.left;
    uint64_t type = take_number(&in), flags = take_number(&in);
    if (flags & RAR5_HAS_EXTRA) {
        take_number(&in);
    }
    block.data_size = flags & RAR5_HAS_DATA ? take_number(&in) : 0;
    block.is_last = type == RAR5_END;
    block.is_encrypted = type == RAR5_HIDDEN_HEADERS;
    block.goes_on = block.is_last ? take_number(&in) & 1 : flags & RAR5_SPLIT;
    if (type == RAR5_FILE) {
        parse_rar5_file(in, &block);
    }
    return block;
}

static size_t at_most(uint64_t size, size_t limit) {
    return size < limit ? (size_t)size : limit;
}

static bool matches_checksum(file_span span, uint64_t offset, const rar_block *block) {
    uint8_t piece[PIECE_SIZE];
    uint32_t checksum = 0;
    for (uint64_t done = 0; done < block->data_size; done += sizeof piece) {
        size_t size = at_most(block->data_size - done, sizeof piece);
        if (read_span(span, offset + done, piece, size) != 0) {
            return false;
        }
        checksum = bpki_crc32(checksum, piece, size);
    }
    return block->data_size == 0 || checksum == block->checksum;
}

/* A name ends at its first NUL, as it does for libarchive. */
static void put_name(byte_buffer *out, byte_cursor name) {
    for (size_t i = 0; i < name.left && name.at[i]; i++) {
        put_u8(out, name.at[i]);
    }
    put_u8(out, 0);
}

rar_fault bpki_survey_rar(file_span span, rar_survey *survey) {
    uint8_t header[4096];
    if (read_span(span, 0, header, 8) != 0 || memcmp(header, "Rar!\x1A\7", 6) != 0 || header[6] > 1) {
        return RAR_NO_FAULT;
    }
    bool is_rar5 = header[6] == 1;
    for (uint64_t offset = is_rar5 ? 8 : 7; offset < span.size;) {
        uint64_t left = span.size - offset;
        byte_cursor in = cursor_over(header, at_most(left, sizeof header));
        if (read_span(span, offset, header, in.left) != 0) {
            return RAR_CUT_SHORT;
        }
        rar_block block = is_rar5 ? parse_rar5_block(in) : parse_rar4_block(in);
        if (block.is_encrypted) {
            return RAR_ENCRYPTED;
        }
        if (!block.header_size || block.header_size > left || block.data_size > left - block.header_size ||
            block.goes_on) {
            return RAR_CUT_SHORT;
        }
        if (block.is_stored && !matches_checksum(span, offset + block.header_size, &block)) {
            return RAR_WRONG_CHECKSUM;
        }
        survey->expanded_size += block.expanded_size;
        if (block.original.left > 0) {
            put_name(&survey->copies, block.name);
            put_name(&survey->copies, block.original);
        }
        if (block.is_last) {
            return RAR_NO_FAULT;
        }
        offset += block.header_size + block.data_size;
    }
    /* Before RAR 3 there was no mark for the end. */
    return is_rar5 ? RAR_CUT_SHORT : RAR_NO_FAULT;
}
