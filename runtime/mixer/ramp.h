/* A gain that moves to its target in a straight line, since a jump would click. */
#ifndef BPKI_RAMP_H
#define BPKI_RAMP_H

#include <stddef.h>
#include <stdint.h>

typedef struct gain_ramp {
    double target, slope;
    int64_t frames_left;
} gain_ramp;

static inline gain_ramp steady_gain(double gain) {
    return (gain_ramp){.target = gain};
}

/* `frame_count` is at least 1. */
static inline gain_ramp ramp_between(double from, double to, int64_t frame_count) {
    return (gain_ramp){to, (to - from) / (double)frame_count, frame_count};
}

/* The gain this many frames from now. */
static inline double gain_after(const gain_ramp *ramp, size_t frames) {
    int64_t left = ramp->frames_left - (int64_t)frames;
    return left > 0 ? ramp->target - ramp->slope * (double)left : ramp->target;
}

static inline void move_ramp_to(gain_ramp *ramp, double target, int64_t frame_count) {
    *ramp = ramp_between(gain_after(ramp, 0), target, frame_count);
}

static inline void advance_ramp(gain_ramp *ramp, size_t frames) {
    ramp->frames_left = ramp->frames_left > (int64_t)frames ? ramp->frames_left - (int64_t)frames : 0;
}

#endif
