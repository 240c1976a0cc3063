/* The steps in SSE2, NEON or WebAssembly SIMD, four lanes at a time. plain.c says what each operation means. */
#include "runtime/codecs/lanes/block.h"

#if defined(__GNUC__) && defined(__SSE2__)
#include <emmintrin.h>
#define PATH_NAME "SSE2"
#elif defined(__GNUC__) && defined(__aarch64__)
#include <arm_neon.h>
#define PATH_NAME "NEON"
#elif defined(__GNUC__) && defined(__wasm_simd128__)
#include <wasm_simd128.h>
#define PATH_NAME "WebAssembly SIMD"
#endif

#ifdef PATH_NAME
#define HALVES 1u
#include "runtime/codecs/lanes/operators.h"

typedef uint8_t byte_vector __attribute__((vector_size(16)));
typedef uint64_t long_vector __attribute__((vector_size(16)));

#ifdef __clang__
#define SHUFFLE(type, a, b, ...) (word_vector) __builtin_shufflevector((type)(a), (type)(b), __VA_ARGS__)
#else
#define SHUFFLE(type, a, b, ...) (word_vector) __builtin_shuffle((type)(a), (type)(b), (type){__VA_ARGS__})
#endif

static inline word_vector load_halves(const int16_t *lower, const int16_t *upper) {
    (void)upper;
    return load_words(lower);
}

static inline void store_halves(int16_t *lower, const int16_t *upper, word_vector a) {
    (void)upper;
    store_words(lower, a);
}

static inline byte_vector load_eight_bytes(const uint8_t *bytes) {
    uint64_t eight;
    memcpy(&eight, bytes, sizeof eight);
    return (byte_vector)(long_vector){eight, 0};
}

static inline word_vector load_gaps(const uint8_t *places) {
    byte_vector steps = load_eight_bytes(places) - load_eight_bytes(places + 1);
    return ~SHUFFLE(byte_vector, steps, steps, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23) & MAX_QUOTIENT;
}

static inline word_vector join_words(word_vector a, word_vector b) {
    return (word_vector)(((pair_vector)a & 0xFFFFu) | ((pair_vector)b & 0xFFFF0000u));
}

static inline word_vector add_products(word_vector sums, word_vector a, word_vector b) {
    pair_vector added = (pair_vector)sums;
#if defined(__SSE2__)
    added += (pair_vector)_mm_madd_epi16((__m128i)a, (__m128i)b); // NOLINT(portability-simd-intrinsics)
    __asm__("" : "+x"(added)); /* Or the compiler orders the sum anew, and spills its terms. */
#elif defined(__aarch64__)
    int16x8_t left = (int16x8_t)a, right = (int16x8_t)b;
    added += (pair_vector)vpaddq_s32(vmull_s16(vget_low_s16(left), vget_low_s16(right)), vmull_high_s16(left, right));
#else
    added += (pair_vector)wasm_i32x4_dot_i16x8((v128_t)a, (v128_t)b);
#endif
    return (word_vector)added;
}

static inline word_vector zip_low_words(word_vector a, word_vector b) {
    return SHUFFLE(word_vector, a, b, 0, 8, 1, 9, 2, 10, 3, 11);
}

static inline word_vector zip_high_words(word_vector a, word_vector b) {
    return SHUFFLE(word_vector, a, b, 4, 12, 5, 13, 6, 14, 7, 15);
}

static inline word_vector zip_low_pairs(word_vector a, word_vector b) {
    return SHUFFLE(pair_vector, a, b, 0, 4, 1, 5);
}

static inline word_vector zip_high_pairs(word_vector a, word_vector b) {
    return SHUFFLE(pair_vector, a, b, 2, 6, 3, 7);
}

#include "runtime/codecs/lanes/steps.h"

const lanes_path bpki_lanes_vector_path = {PATH_NAME, decode_steps};
#else
const lanes_path bpki_lanes_vector_path = {0};
#endif
