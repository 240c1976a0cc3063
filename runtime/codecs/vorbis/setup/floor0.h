/* Floor 0: the spectrum's envelope as the response of a filter. Encoders gave it up in 2001, so it is not
 * vectorised. */
#ifndef BPKI_VORBIS_FLOOR0_SETUP_H
#define BPKI_VORBIS_FLOOR0_SETUP_H

#include "runtime/codecs/vorbis/setup/codebook.h"

#define MAX_FLOOR0_ORDER 255u
#define MAX_FLOOR0_BOOKS 16u

typedef struct floor0_setup {
    uint32_t order;
    uint32_t amplitude_bits, amplitude_offset;
    uint32_t book_count;
    const codebook *books[MAX_FLOOR0_BOOKS];
    /* For short and long blocks: twice the cosine of each bin's angle on the Bark scale. Neighbours often share one. */
    const float *bin_positions[2];
} floor0_setup;

bpk_result bpki_floor0_read(header_reader *header, codebook_list books, const uint32_t block_sizes[2],
                            floor0_setup *floor);

#endif
