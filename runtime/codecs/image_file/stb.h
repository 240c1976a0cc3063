/* stb_image, with guards against the ways in which files are known to abuse it. */
#ifndef BPKI_STB_H
#define BPKI_STB_H

#include "chunkspec/base/cursor.h"
#include "chunkspec/base/error.h"

/* As bpki_image_file_size() and bpki_image_file_decode(). */
bool bpki_stb_size(byte_cursor file, uint32_t *width, uint32_t *height);
bpk_result bpki_stb_decode(byte_cursor file, uint32_t width, uint32_t height, uint8_t *pixels, bpk_error *error);

#endif
