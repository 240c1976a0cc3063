/* Rows of palette indexes, as BMP and PNG both have them. */
#ifndef BPKI_PALETTE_H
#define BPKI_PALETTE_H

#include <stddef.h>
#include <stdint.h>

#define PALETTE_SIZE 256u
#define OPAQUE_BLACK 0xFF000000u

/* An RGBA8 pixel, as it is read from memory on a little-endian processor. */
static inline uint32_t opaque_pixel(uint32_t red, uint32_t green, uint32_t blue) {
    return red | green << 8 | blue << 16 | OPAQUE_BLACK;
}

typedef struct pixel_palette {
    uint32_t index_bits; /* 1, 2, 4 or 8; indexes fill a byte from its top bit */
    uint32_t colours[PALETTE_SIZE];
} pixel_palette;

/* Writes `height` rows of RGBA8. `stride` leads from one row of indexes to the next, and may be negative. */
void bpki_palette_expand(const pixel_palette *palette, const uint8_t *first_row, ptrdiff_t stride, size_t width,
                         size_t height, uint8_t *pixels);

#endif
