/* Image files as they came: PNG, JPEG, GIF, TGA and the plainer BMPs. */
#ifndef BPKI_IMAGE_FILE_H
#define BPKI_IMAGE_FILE_H

#include "chunkspec/base/cursor.h"
#include "chunkspec/base/heap.h"

/* Reads only the header. Returns false if it is no such image. */
bool bpki_image_file_size(byte_cursor file, uint32_t *width, uint32_t *height);

/* Fails with BPK_ERROR_CORRUPT unless the file decodes to RGBA8 of this size. It does without libjpeg-turbo, so a file
 * that passes here is one that every build with this codec can read. */
bpk_result bpki_image_file_decode(const memory_heap *heap, byte_cursor file, uint32_t width, uint32_t height,
                                  uint8_t *pixels, bpk_error *error);

/* The same, through libjpeg-turbo where that can take the file. Its pixels differ from stb_image's by rounding. */
bpk_result bpki_image_file_decode_quickly(const memory_heap *heap, byte_cursor file, uint32_t width, uint32_t height,
                                          uint8_t *pixels, bpk_error *error);

#endif
