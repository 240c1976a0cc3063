/* Plays a chart's sounds into the buffer of an audio callback. Once it is open, no call locks or allocates.
 *
 * Each sound slot is one voice: starting it again cuts off only that slot. */
#ifndef BMSPACK_MIXER_H
#define BMSPACK_MIXER_H

#include <bmspack/loader.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bpk_mixer bpk_mixer;

typedef struct bpk_mixer_options {
    size_t struct_size;
    double gain;              /* on top of the chart's own volume; default 1. Busy charts need about 0.5 not to clip. */
    uint32_t sample_rate;     /* default 44100 */
    bpk_sample_format format; /* default S16, which clamps; F32 does not */
    uint64_t flags;           /* BPK_MIXER_... */
} bpk_mixer_options;

/* Plays the notes too. Without it the mixer plays the background track, and the notes that you trigger. */
#define BPK_MIXER_AUTOPLAY 1u

/* Starts at time 0. `loader` must be loading `chart`, and both must outlive the mixer. Frames that are not loaded
 * when they are due play as silence. */
BPK_API bpk_result bpk_mixer_open(const bpk_chart *chart, const bpk_loader *loader, const bpk_mixer_options *options,
                                  bpk_mixer **mixer, bpk_error *error);
BPK_API void bpk_mixer_close(bpk_mixer *mixer);

/* ---- For the audio thread, or for any one thread while the audio is paused. */

/* Writes the next `frame_count` interleaved stereo frames. */
BPK_API void bpk_mixer_mix(bpk_mixer *mixer, void *samples, size_t frame_count);

/* Goes on from `time_us`, with the sounds that began earlier still ringing. A negative time gives a lead-in. */
BPK_API void bpk_mixer_seek(bpk_mixer *mixer, int64_t time_us);

/* ---- For the game, while the audio runs. */

/* Starts a sound slot with the next buffer: an object's `id`, that of each object `layered` on it, or a long note's
 * `end_id`. Call it from one thread at a time. Returns false if 256 triggers are already waiting. */
BPK_API bool bpk_mixer_trigger(bpk_mixer *mixer, uint32_t sound_slot);

/* The chart time of the next frame to be mixed. */
BPK_API int64_t bpk_mixer_time_us(const bpk_mixer *mixer);

/* Whether the chart's end_us has passed and the last sound has played out. */
BPK_API bool bpk_mixer_ended(const bpk_mixer *mixer);

#ifdef __cplusplus
}
#endif
#endif
