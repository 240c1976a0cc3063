/* From a PNG's inflated data to RGBA8. Each row there is a byte that names its filter, and then its samples. */
#ifndef BPKI_PNG_ROWS_H
#define BPKI_PNG_ROWS_H

#include "chunkspec/base/cursor.h"
#include "runtime/codecs/palette.h"

enum png_colour_type { PNG_GREY = 0, PNG_RGB = 2, PNG_INDEXED = 3, PNG_GREY_ALPHA = 4, PNG_RGBA = 6 };

typedef struct png_header {
    uint32_t width, height;
    uint8_t bit_depth, colour_type;
    bool has_plain_methods; /* those of compression and filtering are 0, and it is not interlaced */
} png_header;

typedef struct png_image {
    png_header header;
    uint32_t channels;
    byte_cursor palette, transparency; /* the PLTE and tRNS chunks: valid, or empty */
} png_image;

/* Without the filter's byte. */
static inline uint64_t png_row_size(const png_image *image) {
    return ((uint64_t)image->header.width * image->channels * image->header.bit_depth + 7) / 8;
}

/* In place. Returns false if a row names no filter. */
bool bpki_png_unfilter(const png_image *image, uint8_t *rows);

/* Of 16 bits, the upper 8 are kept. An index past the palette is black. */
void bpki_png_expand(const png_image *image, const uint8_t *rows, uint8_t *pixels);

#endif
