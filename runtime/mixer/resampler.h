/* Reads a source at any speed, through one windowed sinc that is as wide as RESAMPLER_TAPS frames of the slower side.
 * It is flat up to three quarters of that side's Nyquist frequency, and stops what lies as far above it. It keeps no
 * state: an output frame follows from its place in the source alone. */
#ifndef BPKI_RESAMPLER_H
#define BPKI_RESAMPLER_H

#include "runtime/mixer/source.h"

#define RESAMPLER_TAPS 24
#define RESAMPLER_PHASES 128
/* The most output frames of one call. */
#define MIX_FRAMES 512u

typedef struct stereo_block {
    float sides[2][MIX_FRAMES + 2 * RESAMPLER_TAPS];
} stereo_block;

typedef struct resampler {
    float kernel[RESAMPLER_PHASES + 1][RESAMPLER_TAPS]; /* the taps for each fraction of a frame, from 0 to 1 */
    stereo_block input;                                 /* scratch */
} resampler;

/* The kernel up to half a frame. The rest is its mirror image, which a page need not download. */
extern const float bpki_half_kernel[RESAMPLER_PHASES / 2 + 1][RESAMPLER_TAPS];

void bpki_resampler_init(resampler *filter);

/* Output frame i lies at source frame (start + i * pace) * step, which is more than -1. Apart, the factors keep whole
 * numbers exact, so that it does not matter where one call ends and the next begins. */
typedef struct source_course {
    double start, pace, step;
} source_course;

void bpki_resample(resampler *filter, const mixer_source *source, source_course course, size_t count,
                   stereo_block *out);

#endif
