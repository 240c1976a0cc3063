/* JPEG through libjpeg-turbo, where the build has it. */
#ifndef BPKI_JPEG_H
#define BPKI_JPEG_H

#include "chunkspec/base/cursor.h"

/* Returns false for anything but a JPEG of this size that decodes to RGBA8 without complaint. */
bool bpki_jpeg_decode(byte_cursor file, uint32_t width, uint32_t height, uint8_t *pixels);

#endif
