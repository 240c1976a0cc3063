/* Valid Vorbis streams that no encoder would write. The setup is drawn at random within a recipe, and since any bits
 * are a valid packet, so is the audio. Only integers decide anything, so a seed gives the same stream everywhere. */
#ifndef TEST_VORBIS_GENERATE_H
#define TEST_VORBIS_GENERATE_H

#include "tests/vorbis/stream.h"

typedef struct stream_recipe {
    uint32_t channels;
    uint32_t block_exponents[2]; /* 6 to 13 */
    uint32_t floor_type, residue_type;
    uint32_t submap_count;
    bool has_fractional_books; /* with any number of dimensions, and partitions of any size */
    bool has_tiny_books;       /* of one word, or none */
    bool has_short_packets;    /* and ones that are not audio */
    uint32_t packet_count;
} stream_recipe;

test_stream stream_generate(const stream_recipe *recipe, uint64_t seed);

/* Any mixture of features, with floors of that type. */
stream_recipe random_recipe(uint32_t floor_type, uint32_t packet_count, uint64_t *seed);

#endif
