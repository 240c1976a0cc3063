/* The operations that the compiler's vector extensions give for any width. plain.c says what each means. */
#ifndef BPKI_LANES_OPERATORS_H
#define BPKI_LANES_OPERATORS_H

#include "runtime/codecs/lanes/block.h"

typedef uint16_t word_vector __attribute__((vector_size(16 * HALVES)));
typedef uint32_t pair_vector __attribute__((vector_size(16 * HALVES)));

static inline word_vector load_words(const void *data) {
    word_vector loaded;
    memcpy(&loaded, data, sizeof loaded);
    return loaded;
}

static inline void store_words(void *data, word_vector a) {
    memcpy(data, &a, sizeof a);
}

static inline word_vector same_words(uint16_t word) {
    return (word_vector){0} + word;
}

static inline word_vector same_pairs(uint32_t pair) {
    return (word_vector)((pair_vector){0} + pair);
}

static inline word_vector add_words(word_vector a, word_vector b) {
    return a + b;
}

static inline word_vector subtract_words(word_vector a, word_vector b) {
    return a - b;
}

static inline word_vector and_words(word_vector a, word_vector b) {
    return a & b;
}

static inline word_vector or_words(word_vector a, word_vector b) {
    return a | b;
}

static inline word_vector xor_words(word_vector a, word_vector b) {
    return a ^ b;
}

static inline word_vector shift_left(word_vector a, uint32_t bits) {
    return a << (uint16_t)bits;
}

static inline word_vector shift_right(word_vector a, uint32_t bits) {
    return a >> (uint16_t)bits;
}

static inline word_vector shift_pairs_left(word_vector a, uint32_t bits) {
    return (word_vector)((pair_vector)a << bits);
}

static inline word_vector shift_pairs_right(word_vector a, uint32_t bits) {
    return (word_vector)((pair_vector)a >> bits);
}

#endif
