#include "runtime/codecs/png.h"

#include "chunkspec/base/deflate.h"

#define SIGNATURE_AND_HEADER "\x89PNG\r\n\x1A\n\0\0\0\x0DIHDR"
#define MAX_STORED_BLOCK 0xFFFFu
#define STORED_BLOCK_HEADER 5u

bool bpki_png_read_header(byte_cursor file, png_header *header) {
    const uint8_t *start = take_bytes(&file, 29);
    if (!start || memcmp(start, SIGNATURE_AND_HEADER, 16) != 0) {
        return false;
    }
    *header = (png_header){.width = (uint32_t)load_big_endian(start + 16, 4),
                           .height = (uint32_t)load_big_endian(start + 20, 4),
                           .bit_depth = start[24],
                           .colour_type = start[25],
                           .is_interlaced = start[28] != 0};
    return true;
}

/* The size of the filtered rows, or 0 for an interlaced or unknown kind of image. */
static uint64_t size_of_rows(byte_cursor file, uint32_t width, uint32_t height) {
    static const uint8_t channels_of_colour_type[8] = {1, 0, 3, 1, 2, 0, 4};
    png_header png;
    if (!bpki_png_read_header(file, &png) || png.bit_depth > 16 || png.colour_type > 7 || png.is_interlaced) {
        return 0;
    }
    return (((uint64_t)width * channels_of_colour_type[png.colour_type] * png.bit_depth + 7) / 8 + 1) * height;
}

/* Joins the IDAT chunks, and returns how many bytes lie before the first. */
static size_t gather_data(byte_cursor file, byte_buffer *data) {
    size_t lead = 0;
    byte_cursor in = file;
    take_bytes(&in, 8);
    for (const uint8_t *header; (header = take_bytes(&in, 8)) && memcmp(header + 4, "IEND", 4) != 0;) {
        uint32_t size = (uint32_t)load_big_endian(header, 4);
        const uint8_t *body = take_bytes(&in, size + 4ull);
        if (body && memcmp(header + 4, "IDAT", 4) == 0) {
            lead = lead ? lead : (size_t)(header - file.at);
            put_bytes(data, body, size);
        }
    }
    return lead;
}

/* The rows lie at the end of the room that their blocks will take, and move down as the headers go in between. */
static void frame_as_stored(uint8_t *out, const uint8_t *rows, size_t size) {
    for (size_t part; size > 0; out += STORED_BLOCK_HEADER + part, rows += part, size -= part) {
        part = size < MAX_STORED_BLOCK ? size : MAX_STORED_BLOCK;
        out[0] = part == size;
        store_little_endian(out + 1, part | ~part << 16, 4);
        memmove(out + STORED_BLOCK_HEADER, rows, part);
    }
}

static bpk_result write_copy(byte_cursor lead, const byte_buffer *data, size_t rows_size, byte_buffer *copy,
                             bpk_error *error) {
    /* stb_image reads no checksum, so the Adler-32 and the CRCs are left as zeroes. */
    static const uint8_t ending[] = {[12] = 'I', 'E', 'N', 'D', 0, 0, 0, 0};
    size_t framed_size = rows_size + (rows_size + MAX_STORED_BLOCK - 1) / MAX_STORED_BLOCK * STORED_BLOCK_HEADER;
    bpki_buffer_reserve(copy, (uint64_t)lead.left + 10 + framed_size + sizeof ending);
    put_bytes(copy, lead.at, lead.left);
    for (int shift = 24; shift >= 0; shift -= 8) {
        put_u8(copy, (uint8_t)((2 + framed_size + 4) >> shift));
    }
    put_bytes(copy, "IDAT\x78\x01", 6);
    uint8_t *framed = buffer_extend(copy, framed_size);
    if (!framed) {
        return FAIL_MEMORY(error);
    }
    uint8_t *rows = framed + framed_size - rows_size;
    bpk_result result = bpki_inflate(copy->heap, data->data + 2, data->size - 2, rows, rows_size, NULL);
    if (result == BPK_OK) {
        frame_as_stored(framed, rows, rows_size);
        put_bytes(copy, ending, sizeof ending);
    } else {
        copy->size = 0;
    }
    return result == BPK_ERROR_MEMORY ? FAIL_MEMORY(error) : BPK_OK;
}

bpk_result bpki_png_inflate(byte_cursor *file, uint32_t width, uint32_t height, byte_buffer *copy, bpk_error *error) {
    uint64_t rows_size = size_of_rows(*file, width, height);
    if (rows_size == 0 || rows_size / MAX_INFLATE_RATIO > file->left) {
        return BPK_OK;
    }
    byte_buffer data = {.heap = copy->heap};
    bpki_buffer_reserve(&data, file->left);
    size_t lead = gather_data(*file, &data);
    bpk_result result = buffer_result(&data, error);
    if (result == BPK_OK && data.size > 2) {
        result = write_copy(cursor_over(file->at, lead), &data, (size_t)rows_size, copy, error);
    }
    *file = result == BPK_OK && copy->size > 0 ? buffer_cursor(copy) : *file;
    bpki_buffer_free(&data);
    return result;
}
