/* Floor 1: the spectrum's envelope as straight lines between posts, on a scale of decibels. */
#ifndef BPKI_VORBIS_FLOOR1_SETUP_H
#define BPKI_VORBIS_FLOOR1_SETUP_H

#include "runtime/codecs/vorbis/setup/codebook.h"

#define MAX_FLOOR1_POSTS 65u
#define MAX_FLOOR1_PARTITIONS 31u
#define FLOOR1_LEVELS 256u

/* How a partition's posts are coded: one word picks a book for each. Where the header has no book, a code that always
 * gives 0 stands in. */
typedef struct floor1_class {
    uint32_t post_count, choice_bits;
    huffman_code chooser, choices[8];
    const codebook *chooser_book, *books[8]; /* whose codes those are, or NULL */
} floor1_class;

typedef struct floor1_post {
    uint16_t bin;
    uint8_t left, right; /* the nearest of the earlier posts on each side, which predict its height */
    uint32_t share;      /* of the way from `left` to `right`, in 2^32ths, rounded up */
    uint64_t corners;    /* it and those two, where lines meet if it departs from its prediction: see floor1_setup */
} floor1_post;

typedef struct floor1_setup {
    uint32_t partition_count, post_count;
    uint32_t levels_per_height, height_range, height_bits;
    uint8_t class_of_partition[MAX_FLOOR1_PARTITIONS];
    /* A set of corners has bit i for posts_by_bin[i + 1]. It leaves out the post at bin 0, which is always one. */
    uint8_t posts_by_bin[MAX_FLOOR1_POSTS];
    floor1_post posts[MAX_FLOOR1_POSTS];
    const floor1_class *classes;
} floor1_setup;

bpk_result bpki_floor1_read(header_reader *header, codebook_list books, floor1_setup *floor);

/* The gain of a level is the product of one factor for each of its three octal digits. A path may look up either the
 * factors or their product, and gets the same bits. */
typedef struct floor1_gains {
    float of_digit[3][8];
    float of_level[FLOOR1_LEVELS];
} floor1_gains;

void bpki_floor1_make_gains(floor1_gains *gains);

#endif
