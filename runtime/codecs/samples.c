#include "runtime/codecs/samples.h"

#include "chunkspec/records/file.h"

#include <math.h>
#ifdef __SSE2__
#include <emmintrin.h>
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#endif

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "16-bit frames are handed out as they are stored, which takes a little-endian processor"
#endif

#if !defined(__SSE2__) && defined(__wasm_simd128__)
/* As sample_to_s16(), but for the top, which saturates when the values are narrowed. */
static inline v128_t round_four(const float *samples) {
    v128_t shifted = wasm_f32x4_add(wasm_v128_load(samples), wasm_f32x4_splat(384.0f));
    return wasm_i32x4_sub(wasm_i32x4_max(shifted, wasm_i32x4_splat(0)), wasm_i32x4_splat(0x43C00000));
}
#endif

static void planes_to_s16(float *const *planes, size_t first, size_t count, uint32_t channels, int16_t *restrict out) {
    if (channels == 2) {
        const float *left = planes[0] + first, *right = planes[1] + first;
        size_t i = 0;
#ifdef __SSE2__
        /* Nearly all Vorbis passes through here. Only the top needs a clamp: the rest saturates when it is packed. */
        for (const __m128 scale = _mm_set1_ps(32768), top = _mm_set1_ps(32767); i + 4 <= count; i += 4) {
            __m128i lefts = _mm_cvtps_epi32(_mm_min_ps(_mm_mul_ps(_mm_loadu_ps(left + i), scale), top));
            __m128i rights = _mm_cvtps_epi32(_mm_min_ps(_mm_mul_ps(_mm_loadu_ps(right + i), scale), top));
            __m128i frames = _mm_packs_epi32(_mm_unpacklo_epi32(lefts, rights), _mm_unpackhi_epi32(lefts, rights));
            memcpy(out + 2 * i, &frames, sizeof frames);
        }
#elif defined(__wasm_simd128__)
        for (; i + 4 <= count; i += 4) {
            v128_t both = wasm_i16x8_narrow_i32x4(round_four(left + i), round_four(right + i));
            wasm_v128_store(out + 2 * i, wasm_i16x8_shuffle(both, both, 0, 4, 1, 5, 2, 6, 3, 7));
        }
#endif
        for (; i < count; i++) {
            out[2 * i] = sample_to_s16(left[i]);
            out[2 * i + 1] = sample_to_s16(right[i]);
        }
        return;
    }
    for (uint32_t channel = 0; channel < channels; channel++) {
        const float *plane = planes[channel] + first;
        for (size_t i = 0; i < count; i++) {
            out[i * channels + channel] = sample_to_s16(plane[i]);
        }
    }
}

/* One NaN would spread through all of a game's mix. */
static float finite_or_silent(float sample) {
    return isfinite(sample) ? sample : 0;
}

static void planes_to_f32(float *const *planes, size_t first, size_t count, uint32_t channels, float *out) {
    for (uint32_t channel = 0; channel < channels; channel++) {
        for (size_t i = 0; i < count; i++) {
            out[i * channels + channel] = planes[channel][first + i];
        }
    }
}

static float pcm_sample(const uint8_t *bytes, uint32_t type) {
    if (type == PCM_F32) {
        float value;
        memcpy(&value, bytes, sizeof value);
        return finite_or_silent(value);
    }
    uint32_t top_aligned = (uint32_t)(load_little_endian(bytes, type) << (32 - 8 * type));
    return (float)(int32_t)(type == PCM_U8 ? top_aligned ^ 0x80000000u : top_aligned) * 0x1p-31f;
}

static void pcm_to_s16(const uint8_t *restrict pcm, uint32_t type, size_t count, int16_t *restrict out) {
    if (type == PCM_S16) {
        memcpy(out, pcm, count * sizeof *out);
    } else if (type == PCM_U8) {
        for (size_t i = 0; i < count; i++) {
            out[i] = (int16_t)((pcm[i] - 128) * 256);
        }
    } else {
        for (size_t i = 0; i < count; i++) {
            out[i] = sample_to_s16(pcm_sample(pcm + i * pcm_size(type), type));
        }
    }
}

void bpki_samples_convert(const sample_run *run, size_t first_frame, size_t frame_count, uint32_t channels,
                          bpk_sample_format format, void *out) {
    if (run->planes && format == BPK_SAMPLES_S16) {
        planes_to_s16(run->planes, first_frame, frame_count, channels, out);
        return;
    }
    if (run->planes) {
        planes_to_f32(run->planes, first_frame, frame_count, channels, out);
        return;
    }
    unsigned size = pcm_size(run->pcm_type);
    const uint8_t *pcm = run->pcm + first_frame * channels * size;
    if (format == BPK_SAMPLES_S16) {
        pcm_to_s16(pcm, run->pcm_type, frame_count * channels, out);
        return;
    }
    for (size_t i = 0; i < frame_count * channels; i++) {
        ((float *)out)[i] = pcm_sample(pcm + i * size, run->pcm_type);
    }
}
