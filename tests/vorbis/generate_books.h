/* Writing random codebooks, for generate.c. */
#ifndef TEST_VORBIS_GENERATE_BOOKS_H
#define TEST_VORBIS_GENERATE_BOOKS_H

#include "tests/support/support.h"

#include <ogg/ogg.h>

#define MAX_GENERATED_ENTRIES 1024u

typedef struct header_writer {
    oggpack_buffer bits;
    uint64_t seed;
} header_writer;

/* From `least` to `most`. C leaves the order of arguments open, so no expression should draw twice. */
static inline uint32_t draw(header_writer *out, uint32_t least, uint32_t most) {
    return least + random_below(&out->seed, most - least + 1);
}

/* Returns `value`. */
static inline uint32_t put_field(header_writer *out, uint32_t value, int bit_count) {
    oggpack_write(&out->bits, value, bit_count);
    return value;
}

typedef struct book_recipe {
    uint32_t dimensions, entry_count, word_count;
    /* Values are (minimum + multiplicand) * 2^exponent. A book without `multiplicand_bits` has no vectors. */
    uint32_t multiplicand_bits;
    int32_t minimum, exponent;
    bool is_cumulative;
} book_recipe;

void put_codebook(header_writer *out, const book_recipe *recipe);

#endif
