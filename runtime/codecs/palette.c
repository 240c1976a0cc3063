#include "runtime/codecs/palette.h"

#include <string.h>

#define PIXEL_SIZE sizeof(uint32_t)

static uint32_t colour_at(const pixel_palette *palette, const uint8_t *row, size_t x) {
    uint32_t bits = palette->index_bits;
    size_t first_bit = x * bits;
    return palette->colours[(uint32_t)row[first_bit / 8] >> (8 - bits - first_bit % 8) & ((1u << bits) - 1)];
}

/* `per_byte` is a constant, which makes each copy a move or two. */
static inline void expand_bytes(const uint32_t *restrict pixels_of_byte, size_t per_byte, const uint8_t *restrict row,
                                size_t byte_count, uint8_t *restrict out) {
    for (size_t i = 0; i < byte_count; i++) {
        memcpy(out + i * per_byte * PIXEL_SIZE, pixels_of_byte + row[i] * per_byte, per_byte * PIXEL_SIZE);
    }
}

static void expand_whole_bytes(const uint32_t *pixels_of_byte, size_t per_byte, const uint8_t *row, size_t byte_count,
                               uint8_t *out) {
    if (per_byte == 1) {
        expand_bytes(pixels_of_byte, 1, row, byte_count, out);
    } else if (per_byte == 2) {
        expand_bytes(pixels_of_byte, 2, row, byte_count, out);
    } else if (per_byte == 4) {
        expand_bytes(pixels_of_byte, 4, row, byte_count, out);
    } else {
        expand_bytes(pixels_of_byte, 8, row, byte_count, out);
    }
}

void bpki_palette_expand(const pixel_palette *palette, const uint8_t *first_row, ptrdiff_t stride, size_t width,
                         size_t height, uint8_t *pixels) {
    size_t per_byte = 8 / palette->index_bits, whole_bytes = width / per_byte;
    uint32_t pixels_of_byte[256 * 8];
    for (size_t byte = 0; byte < 256; byte++) {
        for (size_t x = 0; x < per_byte; x++) {
            pixels_of_byte[byte * per_byte + x] = colour_at(palette, &(uint8_t){(uint8_t)byte}, x);
        }
    }
    for (size_t y = 0; y < height; y++, pixels += width * PIXEL_SIZE) {
        const uint8_t *row = first_row + (ptrdiff_t)y * stride;
        expand_whole_bytes(pixels_of_byte, per_byte, row, whole_bytes, pixels);
        for (size_t x = whole_bytes * per_byte; x < width; x++) {
            uint32_t colour = colour_at(palette, row, x);
            memcpy(pixels + x * PIXEL_SIZE, &colour, PIXEL_SIZE);
        }
    }
}
