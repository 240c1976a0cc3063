#include "runtime/mixer/limiter.h"

#include <math.h>
#include <string.h>

#define DELAY_SECONDS 0.0015
/* Half a wave of 25 Hz, so that the gain does not follow a bass note's waveform. */
#define HOLD_SECONDS 0.02
#define RELEASE_SECONDS 0.05
/* The level falls while the gain is more than 1 dB down. One bang is over before it has gone far. */
#define TOLERATED_GAIN 0.89
#define LEVEL_FALL_SECONDS 0.3
/* About 0.1 dB a second, from 4 dB down. */
#define LEVEL_RISE_SECONDS 60.0
#define UNIT_GAIN (UINT32_C(1) << 30)
/* The highest 16-bit sample. */
#define CEILING (32767.0f / 32768)

void bpki_limiter_init(peak_limiter *limiter, uint32_t sample_rate) {
    memset(limiter, 0, sizeof *limiter);
    limiter->delay_frames = (uint32_t)fmin(DELAY_SECONDS * sample_rate + 0.01, LIMITER_RING - 2);
    limiter->hold_frames = (uint32_t)fmin(HOLD_SECONDS * sample_rate, LIMITER_PEAKS - 2);
    limiter->release = fmin(1 / (RELEASE_SECONDS * sample_rate), 1);
    limiter->level_fall = fmin(1 / (LEVEL_FALL_SECONDS * sample_rate), 1);
    limiter->level_rise = 1 / (LEVEL_RISE_SECONDS * sample_rate);
    limiter->gain = limiter->level = 1;
    limiter->sum = (uint64_t)UNIT_GAIN * (limiter->delay_frames + 1);
    for (size_t i = 0; i < LIMITER_RING; i++) {
        limiter->gains[i] = UNIT_GAIN;
    }
}

static struct limiter_peak *peak_at(peak_limiter *limiter, uint32_t place) {
    return &limiter->peaks[place % LIMITER_PEAKS];
}

/* The least gain that this frame or one within the hold needs. */
static float hold_gain(peak_limiter *limiter, const float frame[2]) {
    float peak = fabsf(frame[0]) > fabsf(frame[1]) ? fabsf(frame[0]) : fabsf(frame[1]);
    float needed = peak > CEILING ? CEILING / peak : 1;
    while (limiter->end_peak != limiter->first_peak && peak_at(limiter, limiter->end_peak - 1)->gain >= needed) {
        limiter->end_peak--;
    }
    *peak_at(limiter, limiter->end_peak++) = (struct limiter_peak){limiter->frame, needed};
    if (limiter->frame - peak_at(limiter, limiter->first_peak)->frame > limiter->hold_frames) {
        limiter->first_peak++;
    }
    return peak_at(limiter, limiter->first_peak)->gain;
}

static void move_level(peak_limiter *limiter, double held_gain) {
    if (held_gain < TOLERATED_GAIN) {
        limiter->level -= limiter->level * (1 - held_gain * (1 / TOLERATED_GAIN)) * limiter->level_fall;
    } else if (limiter->level < 1) {
        double risen = limiter->level + (1.05 - limiter->level) * limiter->level_rise;
        limiter->level = risen < 1 ? risen : 1;
    }
}

static float next_gain(peak_limiter *limiter, const float frame[2]) {
    double held = hold_gain(limiter, frame);
    move_level(limiter, held);
    /* Like the level, it aims a little past 1, or it would never quite get there. */
    double released = limiter->gain + (1.001 - limiter->gain) * limiter->release;
    limiter->gain = released < held ? released : held;
    uint32_t span = limiter->delay_frames + 1, term = (uint32_t)(limiter->gain * UNIT_GAIN);
    limiter->sum -= limiter->gains[(limiter->frame - span) % LIMITER_RING];
    limiter->sum += limiter->gains[limiter->frame % LIMITER_RING] = term;
    return (float)((double)(int64_t)limiter->sum / ((double)UNIT_GAIN * span));
}

void bpki_limiter_run(peak_limiter *limiter, float *frames, size_t count) {
    for (float *frame = frames; frame < frames + 2 * count; frame += 2, limiter->frame++) {
        frame[0] *= (float)limiter->level;
        frame[1] *= (float)limiter->level;
        float gain = next_gain(limiter, frame);
        memcpy(limiter->frames[limiter->frame % LIMITER_RING], frame, sizeof *limiter->frames);
        const float *delayed = limiter->frames[(limiter->frame - limiter->delay_frames) % LIMITER_RING];
        frame[0] = delayed[0] * gain;
        frame[1] = delayed[1] * gain;
    }
}
