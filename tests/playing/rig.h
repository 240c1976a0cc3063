/* A song made of formulas, packed, loaded and put on a mixer. Any allocation after that fails the test. */
#ifndef TEST_RIG_H
#define TEST_RIG_H

#include "tests/support/counted_heap.h"
#include "tests/support/support.h"

#define RATE 48000

typedef struct mixer_rig {
    test_song song;
    bpk_pack *pack;
    bpk_chart *chart;
    bpk_loader *loader;
    bpk_mixer *mixer;
    byte_buffer out; /* stereo floats: all that has been mixed */
    counted_heap heap;
} mixer_rig;

/* amplitude * cos(2 pi hertz t), with full scale at 1. At 0 Hz it is a constant. */
byte_buffer make_tone(double hertz, double amplitude, uint32_t sample_rate, uint32_t channels, double seconds);

/* The chart is at 120 BPM, so a measure lasts 2 seconds. */
void rig_create(mixer_rig *rig, const char *chart_lines);
void rig_add_tone(mixer_rig *rig, const char *name, double hertz, double amplitude, uint32_t sample_rate,
                  double seconds);

/* The format is F32. The default gain is 1 here, and the default sample rate RATE. */
void rig_open(mixer_rig *rig, bpk_mixer_options options);
void rig_close(mixer_rig *rig);

/* Appends to `out`, in buffers of uneven sizes. */
void rig_mix(mixer_rig *rig, size_t frame_count);

static inline size_t frames_mixed(const mixer_rig *rig) {
    return ITEM_COUNT(rig->out, float) / 2;
}

static inline double sample_at(const mixer_rig *rig, size_t frame, size_t side) {
    require(frame < frames_mixed(rig));
    return ITEMS(rig->out, float)[2 * frame + side];
}

static inline double last_sample(const mixer_rig *rig, size_t side) {
    return sample_at(rig, frames_mixed(rig) - 1, side);
}

/* The largest step between two frames on the left side, from `first` on. */
double largest_step(const mixer_rig *rig, size_t first);

#endif
