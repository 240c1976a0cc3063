/* PNG files of any kind. Any bytes are valid behind a filter, so their rows are drawn at random. */
#ifndef TEST_RANDOM_PNG_H
#define TEST_RANDOM_PNG_H

#include "tests/support/support.h"

typedef struct png_kind {
    uint8_t colour_type, bit_depth, channels;
} png_kind;

#define PNG_KIND_COUNT 15u
extern const png_kind png_kinds[PNG_KIND_COUNT];

/* The data is stored, not compressed, and split over two chunks. With `has_transparency`, a kind without alpha gets a
 * tRNS chunk that some of its pixels match. The checksums are zeroes. */
byte_buffer make_random_png(png_kind kind, uint32_t width, uint32_t height, bool has_transparency, uint64_t seed);

#endif
