/* Ordinary PNG files: valid, and not interlaced. Nearly all of their time is inflating, and libspng and
 * stb_image each insist on an inflater far slower than libdeflate (see docs/performance.md). */
#ifndef BPKI_PNG_H
#define BPKI_PNG_H

#include "chunkspec/base/buffer.h"
#include "runtime/codecs/image_file/png_rows.h"

/* Returns false unless the file starts as a PNG does. The values are as the file states them, valid or not. */
bool bpki_png_read_header(byte_cursor file, png_header *header);

/* Gives the pixels that stb_image would. Fails with BPK_ERROR_MEMORY, or with BPK_ERROR_UNSUPPORTED and no message for
 * anything but an ordinary PNG of this size. */
bpk_result bpki_png_decode(const memory_heap *heap, byte_cursor file, uint32_t width, uint32_t height, uint8_t *pixels,
                           bpk_error *error);

#endif
