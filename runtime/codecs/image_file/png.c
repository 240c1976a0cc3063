#include "runtime/codecs/image_file/png.h"

#include "chunkspec/base/deflate.h"

#define SIGNATURE_AND_HEADER "\x89PNG\r\n\x1A\n\0\0\0\x0DIHDR"
#define FIRST_CHUNKS_END 33u
#define CHECKSUM_SIZE 4u
#define ZLIB_HEADER_SIZE 2u
/* That of stb_image, which a pack's images must also get through. */
#define MAX_SIDE (1u << 24)

bool bpki_png_read_header(byte_cursor file, png_header *header) {
    const uint8_t *start = take_bytes(&file, FIRST_CHUNKS_END - CHECKSUM_SIZE);
    if (!start || memcmp(start, SIGNATURE_AND_HEADER, 16) != 0) {
        return false;
    }
    *header = (png_header){.width = (uint32_t)load_big_endian(start + 16, 4),
                           .height = (uint32_t)load_big_endian(start + 20, 4),
                           .bit_depth = start[24],
                           .colour_type = start[25],
                           .has_plain_methods = load_big_endian(start + 26, 3) == 0};
    return true;
}

/* 0 unless the header is that of an ordinary PNG. */
static uint32_t count_channels(const png_header *header) {
    /* The depths are powers of two, so a set of them is their sum. */
    static const struct {
        uint8_t channels, depths;
    } types[] = {[PNG_GREY] = {1, 1 + 2 + 4 + 8 + 16},
                 [PNG_RGB] = {3, 8 + 16},
                 [PNG_INDEXED] = {1, 1 + 2 + 4 + 8},
                 [PNG_GREY_ALPHA] = {2, 8 + 16},
                 [PNG_RGBA] = {4, 8 + 16}};
    uint32_t depth = header->bit_depth;
    bool is_ordinary = header->has_plain_methods && header->width - 1 < MAX_SIDE && header->height - 1 < MAX_SIDE &&
                       header->colour_type < COUNT_OF(types) && (depth & (depth - 1)) == 0 &&
                       (depth & types[header->colour_type].depths);
    return is_ordinary ? types[header->colour_type].channels : 0;
}

static bool is_valid_transparency(const png_image *image) {
    if (image->header.colour_type == PNG_INDEXED) {
        return image->palette.left > 0 && image->transparency.left <= image->palette.left / 3;
    }
    bool has_alpha = image->channels % 2 == 0;
    return !has_alpha && image->transparency.left == 2 * (size_t)image->channels;
}

/* Takes a chunk that comes before the data. Returns false for one that is not ordinary. */
static bool take_leading_chunk(png_image *image, const uint8_t *type, byte_cursor body) {
    if (memcmp(type, "PLTE", 4) == 0) {
        image->palette = body;
        return body.left % 3 == 0 && body.left / 3 <= PALETTE_SIZE && !image->transparency.at;
    }
    if (memcmp(type, "tRNS", 4) == 0) {
        image->transparency = body;
        return is_valid_transparency(image);
    }
    bool is_optional = type[0] & 0x20;
    return is_optional;
}

/* Joins the IDAT chunks. Checksums are not looked at, and once the data has begun, neither is any other chunk. */
static bool read_chunks(byte_cursor in, png_image *image, byte_buffer *data) {
    bool has_data = false;
    take_bytes(&in, FIRST_CHUNKS_END);
    for (const uint8_t *start; (start = take_bytes(&in, 8)) && memcmp(start + 4, "IEND", 4) != 0;) {
        uint64_t size = load_big_endian(start, 4);
        const uint8_t *body = take_bytes(&in, size + CHECKSUM_SIZE);
        if (body && memcmp(start + 4, "IDAT", 4) == 0) {
            put_bytes(data, body, (size_t)size);
            has_data = true;
        } else if (body && !has_data && !take_leading_chunk(image, start + 4, cursor_over(body, (size_t)size))) {
            return false;
        }
    }
    return data->size > ZLIB_HEADER_SIZE && (image->header.colour_type != PNG_INDEXED || image->palette.left > 0);
}

static bpk_result decode_data(const png_image *image, const byte_buffer *data, uint8_t *pixels, bpk_error *error) {
    uint64_t size = (png_row_size(image) + 1) * image->header.height;
    if (size / MAX_INFLATE_RATIO > data->size) {
        return BPK_ERROR_UNSUPPORTED;
    }
    uint8_t *rows = bpki_allocate(data->heap, size, 1, error);
    if (!rows) {
        return BPK_ERROR_MEMORY;
    }
    bpk_result result = bpki_inflate(data->heap, data->data + ZLIB_HEADER_SIZE, data->size - ZLIB_HEADER_SIZE, rows,
                                     (size_t)size, NULL);
    if (result == BPK_ERROR_MEMORY) {
        result = FAIL_MEMORY(error);
    } else if (result == BPK_OK && bpki_png_unfilter(image, rows)) {
        bpki_png_expand(image, rows, pixels);
    } else {
        result = BPK_ERROR_UNSUPPORTED;
    }
    bpki_release(data->heap, rows);
    return result;
}

bpk_result bpki_png_decode(const memory_heap *heap, byte_cursor file, uint32_t width, uint32_t height, uint8_t *pixels,
                           bpk_error *error) {
    png_image image = {0};
    if (!bpki_png_read_header(file, &image.header) || image.header.width != width || image.header.height != height) {
        return BPK_ERROR_UNSUPPORTED;
    }
    image.channels = count_channels(&image.header);
    if (image.channels == 0) {
        return BPK_ERROR_UNSUPPORTED;
    }
    byte_buffer data = {.heap = heap};
    bpki_buffer_reserve(&data, file.left);
    bool is_ordinary = read_chunks(file, &image, &data);
    bpk_result result = buffer_result(&data, error);
    if (result == BPK_OK) {
        result = is_ordinary ? decode_data(&image, &data, pixels, error) : BPK_ERROR_UNSUPPORTED;
    }
    bpki_buffer_free(&data);
    return result;
}
