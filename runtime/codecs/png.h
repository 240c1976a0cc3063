/* stb_image spends most of a PNG's time in its own inflate, which is several times slower than ours. */
#ifndef BPKI_PNG_H
#define BPKI_PNG_H

#include "chunkspec/base/buffer.h"

typedef struct png_header {
    uint32_t width, height;
    uint8_t bit_depth, colour_type;
    bool is_interlaced;
} png_header;

/* Returns false unless the file starts as a PNG does. The values are as the file states them, valid or not. */
bool bpki_png_read_header(byte_cursor file, png_header *header);

/* If `file` is an ordinary PNG of this size, points it at a copy in `copy` whose data is stored and not compressed.
 * Leaves any other file for stb_image to judge. Fails only for lack of memory. */
bpk_result bpki_png_inflate(byte_cursor *file, uint32_t width, uint32_t height, byte_buffer *copy, bpk_error *error);

#endif
