/* Ordinary PNG files: valid, and not interlaced. Nearly all of their time is inflating, and libspng and
 * stb_image each insist on an inflater far slower than libdeflate (see docs/performance.md). */
#ifndef BPKI_PNG_H
#define BPKI_PNG_H

#include "chunkspec/base/buffer.h"

enum png_colour_type { PNG_GREY = 0, PNG_RGB = 2, PNG_INDEXED = 3, PNG_GREY_ALPHA = 4, PNG_RGBA = 6 };

typedef struct png_header {
    uint32_t width, height;
    uint8_t bit_depth, colour_type;
    bool has_plain_methods; /* those of compression and filtering are 0, and it is not interlaced */
} png_header;

/* Returns false unless the file starts as a PNG does. The values are as the file states them, valid or not. */
bool bpki_png_read_header(byte_cursor file, png_header *header);

/* Gives the pixels that stb_image would. Fails with BPK_ERROR_MEMORY, or with BPK_ERROR_UNSUPPORTED and no message for
 * anything but an ordinary PNG of this size. */
bpk_result bpki_png_decode(const memory_heap *heap, byte_cursor file, uint32_t width, uint32_t height, uint8_t *pixels,
                           bpk_error *error);

#endif
