/* A residue: the spectrum's detail, in partitions. Each has a class, which names a book for each of up to 8 passes. */
#ifndef BPKI_VORBIS_RESIDUE_SETUP_H
#define BPKI_VORBIS_RESIDUE_SETUP_H

#include "runtime/codecs/vorbis/setup/codebook.h"

#define MAX_RESIDUE_CLASSES 64u
#define MAX_RESIDUE_PASSES 8u

/* Whole numbers are summed in 16 bits, starting from this, which memset() can write. */
#define SUM_BIAS_BYTE 0x80
#define SUM_BIAS 0x8080

enum residue_type {
    RESIDUE_STRIDED,    /* a vector's values are spread over its partition */
    RESIDUE_IN_ORDER,   /* they follow each other */
    RESIDUE_INTERLEAVED /* as before, and the channels are interleaved into one */
};

typedef struct residue_setup {
    uint32_t type;
    uint32_t begin, end, partition_size;
    uint32_t class_count, pass_count;
    /* One word of the class book holds the classes of several partitions, as the digits of its entry's number. */
    const codebook *class_book;
    uint32_t class_word_limit;   /* class_count to the power of that many */
    uint64_t class_reciprocal;   /* 2^32 / class_count, rounded up */
    uint64_t classes_with_books; /* a bit for each */
    bool has_small_sums;         /* its books are all packed, and no partition's passes add up to more than 16 bits */
    const codebook *books[MAX_RESIDUE_PASSES][MAX_RESIDUE_CLASSES]; /* NULL where a pass adds nothing */
} residue_setup;

bpk_result bpki_residue_read(header_reader *header, codebook_list books, residue_setup *residue);

#endif
