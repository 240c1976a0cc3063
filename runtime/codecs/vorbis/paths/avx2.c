/* The stages in AVX2, eight lanes at a time. plain.c says what each operation means. This file alone is compiled for
 * AVX2 and BMI2, and without fused multiply-add, which would round otherwise than the other paths. */
#include "runtime/codecs/vorbis/decoder.h"

#include <immintrin.h>

// NOLINTBEGIN(portability-simd-intrinsics): the portable forms are the other paths
#define LANES 8u

typedef __m256 float_lanes;
typedef int32_t int_lanes __attribute__((vector_size(32)));

static inline float_lanes lane_numbers(void) {
    return _mm256_setr_ps(0, 1, 2, 3, 4, 5, 6, 7);
}

static inline float_lanes to_floats(int_lanes values) {
    return _mm256_cvtepi32_ps((__m256i)values);
}

static inline int_lanes to_ints(float_lanes values) {
    return (int_lanes)_mm256_cvttps_epi32(values);
}

static inline float_lanes select_if_positive(float_lanes test, float_lanes positive, float_lanes otherwise) {
    int_lanes mask = test > 0;
    return (float_lanes)(((int_lanes)positive & mask) | ((int_lanes)otherwise & ~mask));
}

static inline float_lanes reversed(float_lanes values) {
    return _mm256_permutevar8x32_ps(values, _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0));
}

/* Most of AVX2's shuffles stay within each half of a vector, which leaves the middle quarters to be swapped. */
static inline float_lanes swap_middle(float_lanes values) {
    return (float_lanes)_mm256_permute4x64_pd((__m256d)values, _MM_SHUFFLE(3, 1, 2, 0));
}

static inline float_lanes even_lanes(float_lanes first, float_lanes second) {
    return swap_middle(_mm256_shuffle_ps(first, second, _MM_SHUFFLE(2, 0, 2, 0)));
}

static inline float_lanes odd_lanes(float_lanes first, float_lanes second) {
    return swap_middle(_mm256_shuffle_ps(first, second, _MM_SHUFFLE(3, 1, 3, 1)));
}

static inline void store_interleaved(float *out, float_lanes even, float_lanes odd) {
    float_lanes low = _mm256_unpacklo_ps(even, odd), high = _mm256_unpackhi_ps(even, odd);
    _mm256_storeu_ps(out, _mm256_permute2f128_ps(low, high, 0x20));
    _mm256_storeu_ps(out + LANES, _mm256_permute2f128_ps(low, high, 0x31));
}

/* Four columns of a row in the lower half, and of the fourth row after it in the upper. */
static inline float_lanes load_two_rows(const float *data, const uint16_t *row_starts) {
    return _mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps(data + row_starts[0])),
                                _mm_loadu_ps(data + row_starts[4]), 1);
}

static inline void load_columns(const float *data, const uint16_t *row_starts, float_lanes columns[4]) {
    float_lanes row0 = load_two_rows(data, row_starts), row1 = load_two_rows(data, row_starts + 1);
    float_lanes row2 = load_two_rows(data, row_starts + 2), row3 = load_two_rows(data, row_starts + 3);
    float_lanes low02 = _mm256_unpacklo_ps(row0, row2), low13 = _mm256_unpacklo_ps(row1, row3);
    float_lanes high02 = _mm256_unpackhi_ps(row0, row2), high13 = _mm256_unpackhi_ps(row1, row3);
    columns[0] = _mm256_unpacklo_ps(low02, low13);
    columns[1] = _mm256_unpackhi_ps(low02, low13);
    columns[2] = _mm256_unpacklo_ps(high02, high13);
    columns[3] = _mm256_unpackhi_ps(high02, high13);
}

/* By factors, since a gather is several times slower on many processors. A permute reads only an index's low 3 bits. */
static inline float_lanes gains_of(const floor1_gains *gains, const int32_t *levels) {
    __m256i digits = _mm256_loadu_si256((const __m256i *)levels);
    float_lanes ones = _mm256_permutevar8x32_ps(_mm256_loadu_ps(gains->of_digit[0]), digits);
    float_lanes eights = _mm256_permutevar8x32_ps(_mm256_loadu_ps(gains->of_digit[1]), _mm256_srli_epi32(digits, 3));
    float_lanes top = _mm256_permutevar8x32_ps(_mm256_loadu_ps(gains->of_digit[2]), _mm256_srli_epi32(digits, 6));
    return ones * eights * top;
}
// NOLINTEND(portability-simd-intrinsics)

#include "runtime/codecs/vorbis/packet/recoded.h"
#include "runtime/codecs/vorbis/recoded/reading.h"

const vorbis_path bpki_vorbis_avx2_path = {"AVX2", LEAST_BLOCK_SIZE, decode_packet, read_symbols, decode_symbols};
