#include "runtime/mixer/source.h"

#include <math.h>
#include <string.h>

static float mean_of_side(const int16_t *frame, uint32_t channels, uint32_t side) {
    float sum = 0, terms = 0;
    for (uint32_t channel = side; channel < channels; channel += 2) {
        sum += (float)frame[channel];
        terms++;
    }
    return sum / terms;
}

static void add_frames(const mixer_source *source, int64_t frame, size_t count, float *restrict left,
                       float *restrict right) {
    uint32_t channels = source->channels;
    const int16_t *samples = source->samples + (size_t)frame * channels;
    float left_gain = source->gains[0] / 32768, right_gain = source->gains[1] / 32768;
    if (channels == 1) {
        for (size_t i = 0; i < count; i++) {
            left[i] += left_gain * (float)samples[i];
            right[i] += right_gain * (float)samples[i];
        }
    } else if (channels == 2) {
        for (size_t i = 0; i < count; i++) {
            left[i] += left_gain * (float)samples[2 * i];
            right[i] += right_gain * (float)samples[2 * i + 1];
        }
    } else {
        for (size_t i = 0; i < count; i++) {
            left[i] += left_gain * mean_of_side(samples + i * channels, channels, 0);
            right[i] += right_gain * mean_of_side(samples + i * channels, channels, 1);
        }
    }
}

static void apply_fades(const mixer_source *source, int64_t frame, size_t count, float *left, float *right) {
    for (size_t i = 0; i < count; i++, frame++) {
        float gain = 1;
        if (frame < source->fade_in_frames) {
            gain *= (float)frame / (float)source->fade_in_frames;
        }
        if (source->end - frame < source->fade_out_frames) {
            gain *= (float)(source->end - frame) / (float)source->fade_out_frames;
        }
        left[i] *= gain;
        right[i] *= gain;
    }
}

/* Adds up to the next place where the sound begins or ends, and returns how many frames that is. */
static size_t add_stretch(const mixer_source *source, int64_t frame, size_t count, float *left, float *right) {
    if (source->loops && frame >= source->end) {
        frame %= source->end;
    }
    int64_t edge = frame < source->first ? source->first : source->end;
    if (frame < edge && (uint64_t)(edge - frame) < count) {
        count = (size_t)(edge - frame);
    }
    if (frame < source->first || frame >= source->end) {
        return count;
    }
    add_frames(source, frame, count, left, right);
    if (source->fade_in_frames > 0 || source->fade_out_frames > 0) {
        apply_fades(source, frame, count, left, right);
    }
    return count;
}

void bpki_mixer_source_read(const mixer_source *source, int64_t first, size_t count, float *left, float *right) {
    memset(left, 0, count * sizeof *left);
    memset(right, 0, count * sizeof *right);
    for (; source; source = source->next) {
        for (size_t done = 0; done < count;) {
            done += add_stretch(source, first + source->lead + (int64_t)done, count - done, left + done, right + done);
        }
    }
}

void bpki_mixer_source_trim(const mixer_source *source, double *first, double *end) {
    double earliest = HUGE_VAL, latest = -HUGE_VAL;
    for (; source; source = source->next) {
        earliest = fmin(earliest, (double)(source->first - source->lead));
        latest = fmax(latest, source->loops ? HUGE_VAL : (double)(source->end - source->lead));
    }
    *first = fmax(*first, earliest);
    *end = fmin(*end, latest);
}
