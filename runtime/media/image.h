#ifndef BPKI_IMAGE_H
#define BPKI_IMAGE_H

#include <stddef.h>
#include <stdint.h>

/* Gives the pure black pixels among `size` bytes of RGBA8 an alpha of 0. */
void bpki_make_black_transparent(uint8_t *pixels, size_t size);

#endif
