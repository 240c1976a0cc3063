#include "packer/export/level.h"

#include <math.h>

#ifdef BPK_HAVE_EBUR128
#include <ebur128.h>
#endif

/* Just under full scale, so that no sample even looks clipped. */
#define HIGHEST_PEAK 0.99f
/* 1 dB under it. */
#define HIGHEST_LOSSY_PEAK 0.89f
/* Low enough for most mixes to reach it without a limiter, which would change how they sound. */
#define PREVIEW_LUFS (-16.0)

#ifdef BPK_HAVE_EBUR128
void bpki_level_measure_loudness(level_meter *meter, uint32_t sample_rate) {
    meter->loudness = ebur128_init(2, sample_rate, EBUR128_MODE_I);
    meter->failed |= !meter->loudness;
}

static void add_loudness(level_meter *meter, const float *frames, size_t frame_count) {
    if (meter->loudness) {
        meter->failed |= ebur128_add_frames_float(meter->loudness, frames, frame_count) != EBUR128_SUCCESS;
    }
}

static double loudness_lufs(const level_meter *meter) {
    double lufs = -INFINITY;
    if (meter->loudness) {
        ebur128_loudness_global(meter->loudness, &lufs);
    }
    return lufs;
}

void bpki_level_close(level_meter *meter) {
    ebur128_state *state = meter->loudness;
    if (state) {
        ebur128_destroy(&state);
    }
}
#else
void bpki_level_measure_loudness(level_meter *meter, uint32_t sample_rate) {
    (void)meter;
    (void)sample_rate;
}

static void add_loudness(level_meter *meter, const float *frames, size_t frame_count) {
    (void)meter;
    (void)frames;
    (void)frame_count;
}

static double loudness_lufs(const level_meter *meter) {
    (void)meter;
    return -INFINITY;
}

void bpki_level_close(level_meter *meter) {
    (void)meter;
}
#endif

void bpki_level_add(level_meter *meter, const float *stereo_frames, size_t frame_count) {
    float peak = meter->peak;
    for (size_t i = 0; i < 2 * frame_count; i++) {
        peak = fabsf(stereo_frames[i]) > peak ? fabsf(stereo_frames[i]) : peak;
    }
    meter->peak = peak;
    add_loudness(meter, stereo_frames, frame_count);
}

float bpki_gain_against_clipping(const level_meter *meter, bool is_lossy) {
    float highest = is_lossy ? HIGHEST_LOSSY_PEAK : HIGHEST_PEAK;
    return meter->peak > highest ? highest / meter->peak : 1;
}

float bpki_gain_for_preview(const level_meter *meter) {
    if (meter->peak == 0) {
        return 1;
    }
    double to_loudness = pow(10, (PREVIEW_LUFS - loudness_lufs(meter)) / 20);
    return (float)fmin(to_loudness, HIGHEST_LOSSY_PEAK / meter->peak);
}
