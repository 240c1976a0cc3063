/* The steps in AVX2, all eight lanes at a time. plain.c says what each operation means. */
#define HALVES 2u
#include "runtime/codecs/lanes/operators.h"

#include <immintrin.h>

// NOLINTBEGIN(portability-simd-intrinsics): the portable forms are the other paths
static inline word_vector load_halves(const int16_t *lower, const int16_t *upper) {
    return (word_vector)_mm256_loadu2_m128i((const __m128i *)upper, (const __m128i *)lower);
}

static inline void store_halves(int16_t *lower, int16_t *upper, word_vector a) {
    _mm256_storeu2_m128i((__m128i *)upper, (__m128i *)lower, (__m256i)a);
}

static inline word_vector load_gaps(const uint8_t *places) {
    __m128i before = _mm_loadu_si128((const __m128i *)places), after = _mm_loadu_si128((const __m128i *)(places + 1));
    return ~(word_vector)_mm256_cvtepu8_epi16(_mm_sub_epi8(before, after)) & MAX_QUOTIENT;
}

static inline word_vector join_words(word_vector a, word_vector b) {
    return (word_vector)_mm256_blend_epi16((__m256i)a, (__m256i)b, 0xAA);
}

static inline word_vector add_products(word_vector sums, word_vector a, word_vector b) {
    __m256i added = _mm256_add_epi32((__m256i)sums, _mm256_madd_epi16((__m256i)a, (__m256i)b));
    __asm__("" : "+x"(added)); /* Or the compiler orders the sum anew, and spills its terms. */
    return (word_vector)added;
}

static inline word_vector zip_low_words(word_vector a, word_vector b) {
    return (word_vector)_mm256_unpacklo_epi16((__m256i)a, (__m256i)b);
}

static inline word_vector zip_high_words(word_vector a, word_vector b) {
    return (word_vector)_mm256_unpackhi_epi16((__m256i)a, (__m256i)b);
}

static inline word_vector zip_low_pairs(word_vector a, word_vector b) {
    return (word_vector)_mm256_unpacklo_epi32((__m256i)a, (__m256i)b);
}

static inline word_vector zip_high_pairs(word_vector a, word_vector b) {
    return (word_vector)_mm256_unpackhi_epi32((__m256i)a, (__m256i)b);
}
// NOLINTEND(portability-simd-intrinsics)

#include "runtime/codecs/lanes/steps.h"

const lanes_path bpki_lanes_avx2_path = {"AVX2", decode_steps};
