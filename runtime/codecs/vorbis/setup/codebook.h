/* A codebook: a Huffman code, and perhaps a vector for each of its entries. */
#ifndef BPKI_VORBIS_CODEBOOK_H
#define BPKI_VORBIS_CODEBOOK_H

#include "runtime/codecs/vorbis/setup/huffman.h"

/* The pack format's limits, which encoders stay far below. A dozen bytes could otherwise ask for gigabytes. */
#define MAX_CODEBOOK_ENTRIES 32768u
#define MAX_CODEBOOK_VALUES (1u << 20)
/* Values are cut to this: far past what full scale needs, and so small that no later sum or product overflows. */
#define MAX_VECTOR_MAGNITUDE 0x1p40

typedef struct codebook {
    huffman_code code;
    uint32_t dimensions, entry_count;
    const uint8_t *lengths; /* of each entry's word, or 0 */
    /* `dimensions` for each entry, set only where it has a word. NULL for a book without vectors. */
    const float *vectors;
    /* The same as small whole numbers, where they are such and can be packed (see packet/residue_sums.h); else NULL. */
    const uint16_t *packed_vectors;
    float largest_value; /* in magnitude */
} codebook;

typedef struct codebook_list {
    const codebook *items;
    uint32_t count;
} codebook_list;

bpk_result bpki_codebooks_read(header_reader *header, codebook_list *books);

/* NULL if there is no such book. */
static inline const codebook *codebook_at(codebook_list books, uint32_t number) {
    return number < books.count ? &books.items[number] : NULL;
}

#endif
