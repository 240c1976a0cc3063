/* The steps, for the compiler to turn into AVX2. */
#include "runtime/codecs/paletted/wavefront.h"

static bool decode_by_avx2(const wavefront *wave, const symbol_coder *coder, byte_cursor stream) {
    return decode_steps(wave, coder, stream);
}

const paletted_path bpki_paletted_avx2_path = {"AVX2", decode_by_avx2};
