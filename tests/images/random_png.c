#include "tests/images/random_png.h"

#define INDEXED 3
#define FILTER_COUNT 5u

const png_kind png_kinds[PNG_KIND_COUNT] = {{0, 1, 1}, {0, 2, 1},  {0, 4, 1},  {0, 8, 1}, {0, 16, 1},
                                            {2, 8, 3}, {2, 16, 3}, {3, 1, 1},  {3, 2, 1}, {3, 4, 1},
                                            {3, 8, 1}, {4, 8, 2},  {4, 16, 2}, {6, 8, 4}, {6, 16, 4}};

static void put_chunk(byte_buffer *png, const char *type, const uint8_t *body, size_t size) {
    store_big_endian(buffer_extend(png, 4), size, 4);
    put_bytes(png, type, 4);
    put_bytes(png, body, size);
    put_u32(png, 0);
}

static void put_random_chunk(byte_buffer *png, const char *type, size_t size, uint64_t *seed) {
    uint8_t body[3 * 256];
    for (size_t i = 0; i < size; i++) {
        body[i] = (uint8_t)random_below(seed, 256);
    }
    put_chunk(png, type, body, size);
}

/* The last row is unfiltered, and half of it is the colour 1, 1, 1. */
static byte_buffer make_zlib_stream(png_kind kind, uint32_t width, uint32_t height, uint64_t *seed) {
    size_t row_size = ((size_t)width * kind.channels * kind.bit_depth + 7) / 8, size = (1 + row_size) * height;
    require(size <= UINT16_MAX);
    byte_buffer stream = {0};
    put_bytes(&stream, "\x78\x01\x01", 3);
    put_u16(&stream, (uint16_t)size);
    put_u16(&stream, (uint16_t)~size);
    for (uint32_t y = 0; y < height; y++) {
        bool is_last = y + 1 == height;
        put_u8(&stream, is_last ? 0 : (uint8_t)random_below(seed, FILTER_COUNT));
        for (size_t i = 0; i < row_size; i++) {
            bool is_keyed = is_last && i < row_size / 2;
            put_u8(&stream, is_keyed ? kind.bit_depth < 16 || i % 2 == 1 : (uint8_t)random_below(seed, 256));
        }
    }
    put_u32(&stream, 0);
    return stream;
}

byte_buffer make_random_png(png_kind kind, uint32_t width, uint32_t height, bool has_transparency, uint64_t seed) {
    byte_buffer png = {0};
    put_bytes(&png, "\x89PNG\r\n\x1A\n", 8);
    uint8_t header[13] = {[8] = kind.bit_depth, kind.colour_type};
    store_big_endian(header, width, 4);
    store_big_endian(header + 4, height, 4);
    put_chunk(&png, "IHDR", header, sizeof header);
    put_random_chunk(&png, "tEXt", 10, &seed);
    if (kind.colour_type == INDEXED) {
        put_random_chunk(&png, "PLTE", (size_t)3 << kind.bit_depth, &seed);
    }
    if (has_transparency && kind.colour_type == INDEXED) {
        put_random_chunk(&png, "tRNS", (size_t)1 << (kind.bit_depth - 1), &seed);
    } else if (has_transparency && kind.channels % 2 == 1) {
        put_chunk(&png, "tRNS", (const uint8_t[]){0, 1, 0, 1, 0, 1}, (size_t)2 * kind.channels);
    }
    byte_buffer stream = make_zlib_stream(kind, width, height, &seed);
    put_chunk(&png, "IDAT", stream.data, stream.size / 2);
    put_chunk(&png, "IDAT", stream.data + stream.size / 2, stream.size - stream.size / 2);
    put_chunk(&png, "IEND", header, 0);
    bpki_buffer_free(&stream);
    return png;
}
