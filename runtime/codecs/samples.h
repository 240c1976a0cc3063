/* Turning what a codec gives into the frames that the caller asked for. */
#ifndef BPKI_SAMPLES_H
#define BPKI_SAMPLES_H

#include <bmspack/media.h>

#include <string.h>

/* Some frames in a codec's own memory: one array of finite floats for each channel, or else interleaved WAV samples. */
typedef struct sample_run {
    float *const *planes;
    const uint8_t *pcm;
    uint32_t pcm_type;
    uint32_t frame_count;
} sample_run;

static inline size_t sample_size(bpk_sample_format format) {
    return format == BPK_SAMPLES_F32 ? sizeof(float) : sizeof(int16_t);
}

/* Rounds to nearest and clamps, in a form that compilers vectorise: adding 1.5 * 2^8 leaves the sample in the low bits
 * of the float, and from there on it is integer work. */
static inline int16_t sample_to_s16(float sample) {
    float shifted = sample + 384.0f;
    int32_t bits;
    memcpy(&bits, &shifted, sizeof bits);
    bits = bits < 0x43C08000 - 0x10000 ? 0x43C08000 - 0x10000 : bits;
    bits = bits > 0x43C07FFF ? 0x43C07FFF : bits;
    return (int16_t)(bits - 0x43C00000);
}

void bpki_samples_convert(const sample_run *run, size_t first_frame, size_t frame_count, uint32_t channels,
                          bpk_sample_format format, void *out);

#endif
