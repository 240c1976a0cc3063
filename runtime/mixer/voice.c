#include "runtime/mixer/voice.h"

typedef struct source_frames {
    const int16_t *samples;
    int64_t count;
    uint32_t channels;
} source_frames;

/* Mono goes to both sides. Beyond stereo, each side is the mean of every other channel. */
static inline float side_of_frame(const source_frames *source, int64_t frame, uint32_t side) {
    if (frame < 0 || frame >= source->count) {
        return 0;
    }
    const int16_t *samples = source->samples + (size_t)frame * source->channels;
    if (source->channels <= 2) {
        return samples[side & (source->channels - 1)];
    }
    float sum = 0, terms = 0;
    for (uint32_t channel = side; channel < source->channels; channel += 2) {
        sum += (float)samples[channel];
        terms++;
    }
    return sum / terms;
}

/* A Catmull-Rom spline, which passes through the source's own samples. */
static inline float side_between_frames(const source_frames *source, int64_t frame, float fraction, uint32_t side) {
    float a = side_of_frame(source, frame - 1, side), b = side_of_frame(source, frame, side);
    float c = side_of_frame(source, frame + 1, side), d = side_of_frame(source, frame + 2, side);
    return b + 0.5f * fraction * (c - a + fraction * (2 * a - 5 * b + 4 * c - d + fraction * (3 * (b - c) + d - a)));
}

void bpki_voice_render(const mixer_voice *voice, const int16_t *samples, uint64_t frames_ready, float gain,
                       int64_t first, size_t count, float *mix) {
    source_frames source = {samples, (int64_t)frames_ready, voice->sound->channels};
    const float gains[2] = {gain * voice->gain[0] / 32768, gain * voice->gain[1] / 32768};
    for (size_t i = 0; i < count; i++) {
        double place = (double)(first - voice->origin + (int64_t)i) * voice->step;
        int64_t frame = (int64_t)place;
        float fraction = (float)(place - (double)frame);
        for (uint32_t side = 0; side < 2; side++) {
            mix[2 * i + side] += gains[side] * (fraction == 0 ? side_of_frame(&source, frame, side)
                                                              : side_between_frames(&source, frame, fraction, side));
        }
    }
}
