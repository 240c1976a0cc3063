/* A look-ahead limiter. The gain that the loudest recent frame needs is held, let go slowly, and averaged over the
 * look-ahead. Each term of that average is low enough for the frame that comes out, so the average is too.
 *
 * That alone would pump on a mix that is always too loud. So a slow level stands before it, which takes over what the
 * gain keeps having to do, and leaves it only the odd peak. */
#ifndef BPKI_LIMITER_H
#define BPKI_LIMITER_H

#include <stddef.h>
#include <stdint.h>

/* Both are powers of two. At the highest sample rates they shorten the times. */
#define LIMITER_RING 512u
#define LIMITER_PEAKS 4096u

typedef struct peak_limiter {
    uint32_t delay_frames, hold_frames;
    double release;                       /* the part of the way back that the gain goes in one frame */
    double level, level_fall, level_rise; /* the last two as `release` is */
    uint32_t frame;                       /* counts them, and may wrap */
    double gain;                          /* before the average */
    uint64_t sum; /* of the last delay_frames + 1 gains; in fixed point, so that it comes back to exactly 1 */
    uint32_t gains[LIMITER_RING];
    float frames[LIMITER_RING][2];
    /* A queue of the frames within the hold that need less gain than any after them. */
    struct limiter_peak {
        uint32_t frame;
        float gain;
    } peaks[LIMITER_PEAKS];
    uint32_t first_peak, end_peak;
} peak_limiter;

void bpki_limiter_init(peak_limiter *limiter, uint32_t sample_rate);

/* Replaces interleaved stereo frames with those from delay_frames earlier, within full scale. */
void bpki_limiter_run(peak_limiter *limiter, float *frames, size_t count);

#endif
