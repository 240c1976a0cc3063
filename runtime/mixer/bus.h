/* Where voices are added up: interleaved stereo frames, from the next one to be written. A voice that is cut off leaves
 * its fading end here, ahead of time, and is then forgotten. */
#ifndef BPKI_BUS_H
#define BPKI_BUS_H

#include "runtime/mixer/ramp.h"
#include "runtime/mixer/resampler.h"

typedef struct mix_bus {
    uint32_t sample_rate;
    uint32_t declick_frames; /* at most MIX_FRAMES */
    size_t used;             /* the frames after these are silent */
    float frames[2 * MIX_FRAMES];
    stereo_block voice;
    resampler filter;
} mix_bus;

void bpki_bus_init(mix_bus *bus, uint32_t sample_rate);

/* How many frames a fade takes. It is never so short that it clicks. */
int64_t bpki_bus_fade_frames(const mix_bus *bus, int64_t fade_us);

/* Adds `count` frames of the source, times both ramps. */
void bpki_bus_add(mix_bus *bus, const mixer_source *source, source_course course, gain_ramp fade, gain_ramp volume,
                  size_t count);

/* Drops frames that have been written out. */
void bpki_bus_advance(mix_bus *bus, size_t count);

#endif
