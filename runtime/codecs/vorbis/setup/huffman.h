/* A codebook's Huffman code. Most words are found by one look-up of the next bits; the rare long ones go on from there
 * through a tree, bit by bit. */
#ifndef BPKI_VORBIS_HUFFMAN_H
#define BPKI_VORBIS_HUFFMAN_H

#include "runtime/codecs/vorbis/setup/header.h"

#define MAX_WORD_BITS 32u
#define MAX_LOOKUP_BITS 12u
/* How many words may be taken after one refill(). */
#define WORDS_PER_REFILL (REFILLED_BITS / MAX_LOOKUP_BITS)

/* In place of a length: the word is longer than the look-up. */
#define LONG_WORD 0x80u
/* Set in what is not yet an entry, but the number of a fork. */
#define FORK_FLAG 0x8000u
/* What a code without any words gives. */
#define NO_ENTRY UINT32_MAX

typedef uint16_t huffman_fork[2];

typedef struct huffman_code {
    /* Both by the next `lookup_bits` bits. The next word waits only for the length, so those are kept dense. */
    const uint8_t *lengths;
    const uint16_t *entries;
    const huffman_fork *forks;
    uint32_t lookup_mask, lookup_bits;
    uint32_t word_count;
} huffman_code;

/* `lengths` has 0 for an entry without a word, and there are at most FORK_FLAG entries. Fails with BPK_ERROR_CORRUPT
 * unless the words fill their tree exactly, or there is a lone one of one bit, or none. */
bpk_result bpki_huffman_build(header_reader *header, const uint8_t *lengths, uint32_t entry_count, huffman_code *code);

typedef struct huffman_word {
    uint32_t bits, length; /* as it comes in a packet, first bit lowest */
} huffman_word;

/* Lists the words in the order of their entries, for lengths that bpki_huffman_build() has taken. */
void bpki_huffman_list_words(const uint8_t *lengths, uint32_t entry_count, huffman_word *words);

/* Gives entry 0, and takes no bits. */
extern const huffman_code bpki_huffman_always_zero;

/* The code has words. Leaves the reader refilled. */
static ALWAYS_INLINE size_t take_long_word(bit_reader *in, const huffman_code *code, size_t node) {
    refill(in);
    drop_bits(in, code->lookup_bits);
    while (node & FORK_FLAG) {
        node = code->forks[node - FORK_FLAG][in->at_hand & 1];
        drop_bits(in, 1);
    }
    refill(in);
    return node;
}

/* For hot loops: the code has words, and fewer than WORDS_PER_REFILL have been taken since the last refill(). */
static ALWAYS_INLINE size_t take_word(bit_reader *in, const huffman_code *code) {
    size_t slot = (size_t)(in->at_hand & code->lookup_mask);
    uint32_t length = code->lengths[slot];
    if (UNLIKELY(length == LONG_WORD)) {
        return take_long_word(in, code, code->entries[slot]);
    }
    drop_bits(in, length);
    return code->entries[slot];
}

/* The number of the next word's entry, or NO_ENTRY. */
static ALWAYS_INLINE uint32_t read_word(bit_reader *in, const huffman_code *code) {
    if (UNLIKELY(code->word_count == 0)) {
        return NO_ENTRY;
    }
    refill(in);
    return (uint32_t)take_word(in, code);
}

#endif
