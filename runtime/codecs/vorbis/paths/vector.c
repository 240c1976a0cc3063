/* The stages in the compiler's vector extensions, four lanes at a time: SSE2, NEON or WebAssembly SIMD. plain.c says
 * what each operation means. */
#include "runtime/codecs/vorbis/decoder.h"

#if defined(__GNUC__) && defined(__SSE2__)
#define PATH_NAME "SSE2"
#elif defined(__GNUC__) && defined(__aarch64__)
#define PATH_NAME "NEON" /* That of 32-bit ARM does not round as IEEE 754 asks. */
#elif defined(__GNUC__) && defined(__wasm_simd128__)
#define PATH_NAME "WebAssembly SIMD"
#endif

#ifdef PATH_NAME
#define LANES 4u

typedef float float_lanes __attribute__((vector_size(16)));
typedef int32_t int_lanes __attribute__((vector_size(16)));

#ifdef __clang__
#define SHUFFLE(first, second, ...) __builtin_shufflevector(first, second, __VA_ARGS__)
#else
#define SHUFFLE(first, second, ...) __builtin_shuffle(first, second, (int_lanes){__VA_ARGS__})
#endif

static inline float_lanes load_four(const float *data) {
    float_lanes values;
    memcpy(&values, data, sizeof values);
    return values;
}

static inline float_lanes lane_numbers(void) {
    return (float_lanes){0, 1, 2, 3};
}

static inline float_lanes to_floats(int_lanes values) {
    return __builtin_convertvector(values, float_lanes);
}

static inline int_lanes to_ints(float_lanes values) {
    return __builtin_convertvector(values, int_lanes);
}

static inline float_lanes select_if_positive(float_lanes test, float_lanes positive, float_lanes otherwise) {
    int_lanes mask = test > 0;
    return (float_lanes)(((int_lanes)positive & mask) | ((int_lanes)otherwise & ~mask));
}

static inline float_lanes reversed(float_lanes values) {
    return SHUFFLE(values, values, 3, 2, 1, 0);
}

static inline float_lanes even_lanes(float_lanes first, float_lanes second) {
    return SHUFFLE(first, second, 0, 2, 4, 6);
}

static inline float_lanes odd_lanes(float_lanes first, float_lanes second) {
    return SHUFFLE(first, second, 1, 3, 5, 7);
}

static inline float_lanes interleave_low(float_lanes even, float_lanes odd) {
    return SHUFFLE(even, odd, 0, 4, 1, 5);
}

static inline float_lanes interleave_high(float_lanes even, float_lanes odd) {
    return SHUFFLE(even, odd, 2, 6, 3, 7);
}

static inline void store_interleaved(float *out, float_lanes even, float_lanes odd) {
    float_lanes low = interleave_low(even, odd), high = interleave_high(even, odd);
    memcpy(out, &low, sizeof low);
    memcpy(out + LANES, &high, sizeof high);
}

static ALWAYS_INLINE void load_columns(const float *data, const uint16_t *row_starts, float_lanes columns[4]) {
    float_lanes row0 = load_four(data + row_starts[0]), row1 = load_four(data + row_starts[1]);
    float_lanes row2 = load_four(data + row_starts[2]), row3 = load_four(data + row_starts[3]);
    float_lanes low02 = interleave_low(row0, row2), low13 = interleave_low(row1, row3);
    float_lanes high02 = interleave_high(row0, row2), high13 = interleave_high(row1, row3);
    columns[0] = interleave_low(low02, low13);
    columns[1] = interleave_high(low02, low13);
    columns[2] = interleave_low(high02, high13);
    columns[3] = interleave_high(high02, high13);
}

static inline float_lanes gains_of(const floor1_gains *gains, const int32_t *levels) {
    const float *table = gains->of_level;
    return (float_lanes){table[levels[0]], table[levels[1]], table[levels[2]], table[levels[3]]};
}

#include "runtime/codecs/vorbis/packet/recoded.h"

const vorbis_path bpki_vorbis_vector_path = {PATH_NAME, LEAST_BLOCK_SIZE, decode_packet, bpki_recoder_read_symbols,
                                             decode_symbols};
#else
const vorbis_path bpki_vorbis_vector_path = {0};
#endif
