/* The steps in plain C, for any compiler. This file also says what each operation on vectors means. All arithmetic
 * wraps. */
#include "runtime/codecs/lanes/block.h"

#define HALVES 1u

/* Eight words, or four pairs of them. As a number, a pair has its first word in the lower half. */
typedef union word_vector {
    uint16_t words[8];
    int16_t signed_words[8];
    uint32_t pairs[4];
} word_vector;

#define RETURN_EACH(member, type, value)                                                                               \
    word_vector out;                                                                                                   \
    for (size_t i = 0; i < sizeof out / sizeof(type); i++) {                                                           \
        out.member[i] = (type)(value);                                                                                 \
    }                                                                                                                  \
    return out
#define RETURN_WORDS(value) RETURN_EACH(words, uint16_t, value)
#define RETURN_PAIRS(value) RETURN_EACH(pairs, uint32_t, value)

static word_vector load_words(const void *data) {
    word_vector loaded;
    memcpy(&loaded, data, sizeof loaded);
    return loaded;
}

static void store_words(void *data, word_vector a) {
    memcpy(data, &a, sizeof a);
}

/* These two serve a vector of two halves, each with a place of its own. */
static word_vector load_halves(const int16_t *lower, const int16_t *upper) {
    (void)upper;
    return load_words(lower);
}

static void store_halves(int16_t *lower, const int16_t *upper, word_vector a) {
    (void)upper;
    store_words(lower, a);
}

/* How many zeroes lie between each place of a one and the next. */
static word_vector load_gaps(const uint8_t *places) {
    RETURN_WORDS((places[i + 1] - places[i] - 1) & (int)MAX_QUOTIENT);
}

static word_vector same_words(uint16_t word) {
    RETURN_WORDS(word);
}

static word_vector same_pairs(uint32_t pair) {
    RETURN_PAIRS(pair);
}

static word_vector add_words(word_vector a, word_vector b) {
    RETURN_WORDS(a.words[i] + b.words[i]);
}

static word_vector subtract_words(word_vector a, word_vector b) {
    RETURN_WORDS(a.words[i] - b.words[i]);
}

static word_vector and_words(word_vector a, word_vector b) {
    RETURN_WORDS(a.words[i] & b.words[i]);
}

static word_vector or_words(word_vector a, word_vector b) {
    RETURN_WORDS(a.words[i] | b.words[i]);
}

static word_vector xor_words(word_vector a, word_vector b) {
    RETURN_WORDS(a.words[i] ^ b.words[i]);
}

/* Words are shifted by at most 15 bits, and zeroes come in. */
static word_vector shift_left(word_vector a, uint32_t bits) {
    RETURN_WORDS((uint32_t)a.words[i] << bits);
}

static word_vector shift_right(word_vector a, uint32_t bits) {
    RETURN_WORDS(a.words[i] >> bits);
}

static word_vector shift_pairs_left(word_vector a, uint32_t bits) {
    RETURN_PAIRS(a.pairs[i] << bits);
}

static word_vector shift_pairs_right(word_vector a, uint32_t bits) {
    RETURN_PAIRS(a.pairs[i] >> bits);
}

/* The first word of each pair of `a`, and the second of `b`. */
static word_vector join_words(word_vector a, word_vector b) {
    RETURN_PAIRS((a.pairs[i] & 0xFFFFu) | (b.pairs[i] & 0xFFFF0000u));
}

/* Multiplies signed words, and adds both products of a pair to its sum. */
static word_vector add_products(word_vector sums, word_vector a, word_vector b) {
    RETURN_PAIRS(sums.pairs[i] + (uint32_t)(a.signed_words[2 * i] * b.signed_words[2 * i]) +
                 (uint32_t)(a.signed_words[2 * i + 1] * b.signed_words[2 * i + 1]));
}

/* Within each half, these take turns between `a` and `b`, through the lower or the upper items of both. */
static word_vector zip_low_words(word_vector a, word_vector b) {
    RETURN_WORDS(i % 2 ? b.words[i / 2] : a.words[i / 2]);
}

static word_vector zip_high_words(word_vector a, word_vector b) {
    RETURN_WORDS(i % 2 ? b.words[4 + i / 2] : a.words[4 + i / 2]);
}

static word_vector zip_low_pairs(word_vector a, word_vector b) {
    RETURN_PAIRS(i % 2 ? b.pairs[i / 2] : a.pairs[i / 2]);
}

static word_vector zip_high_pairs(word_vector a, word_vector b) {
    RETURN_PAIRS(i % 2 ? b.pairs[2 + i / 2] : a.pairs[2 + i / 2]);
}

/* Unrolled, this path would be many times as large as the others, in builds that never take it. */
#undef UNROLLED
#define UNROLLED
#include "runtime/codecs/lanes/steps.h"

const lanes_path bpki_lanes_plain_path = {"plain", decode_steps};
