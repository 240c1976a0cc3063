/* Plays a chart's sounds, and a game's own, into the buffer of an audio callback. Once it is open, no call locks or
 * allocates.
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
    double gain;          /* on top of the chart's own volume; default 1. Most charts clip without BPK_MIXER_LIMIT. */
    uint32_t sample_rate; /* default 44100 */
    bpk_sample_format format; /* default S16, which clamps; F32 does not */
    uint64_t flags;           /* BPK_MIXER_... */
} bpk_mixer_options;

/* Plays the notes too. Without it the mixer plays the background track, and the notes that you trigger. */
#define BPK_MIXER_AUTOPLAY 1u
/* Turns the mix down for as long as it would pass full scale, and leaves a quieter one as it is. It looks ahead, which
 * delays the output by 1.5 ms. Both clocks count that in. */
#define BPK_MIXER_LIMIT 2u
/* Fades over 5 ms where a slot is started again, and in bpk_mixer_seek(). The calls that the game makes while the audio
 * runs always do. */
#define BPK_MIXER_DECLICK 4u

/* Starts at time 0. `loader` must be loading `chart`, and both must outlive the mixer. Frames that are not loaded
 * when they are due play as silence. Both may be NULL, for a mixer that plays only your own sounds. */
BPK_API bpk_result bpk_mixer_open(const bpk_chart *chart, const bpk_loader *loader, const bpk_mixer_options *options,
                                  bpk_mixer **mixer, bpk_error *error);
BPK_API void bpk_mixer_close(bpk_mixer *mixer);

/* ---- For the audio thread, or for any one thread while the audio is paused. */

/* Writes the next `frame_count` interleaved stereo frames. */
BPK_API void bpk_mixer_mix(bpk_mixer *mixer, void *samples, size_t frame_count);

/* Keeps bpk_mixer_clock_us() going: call it before each bpk_mixer_mix(). `now_us` is from any steady clock of yours,
 * and `delay_us` is how long a buffer takes from a punctual callback to the speaker. */
BPK_API void bpk_mixer_stamp(bpk_mixer *mixer, int64_t now_us, int64_t delay_us);

/* Goes on from `time_us`, with the sounds that began earlier still ringing. A negative time gives a lead-in. */
BPK_API void bpk_mixer_seek(bpk_mixer *mixer, int64_t time_us);

/* ---- For any thread. */

/* The chart time of the next frame that bpk_mixer_mix() writes. It stands still between buffers. */
BPK_API int64_t bpk_mixer_time_us(const bpk_mixer *mixer);

/* Whether the chart's end_us has passed and its last sound has played out. */
BPK_API bool bpk_mixer_ended(const bpk_mixer *mixer);

/* ---- For the game, from one thread at a time, while the audio runs.
 *
 * A request takes effect with the next buffer, in the order of the calls. It is refused, with false, if an argument is
 * out of range or 256 requests are already waiting. */

/* The chart time that is being heard at `now_us`, on the clock of bpk_mixer_stamp(). It moves smoothly, and goes back
 * only when a seek is heard. Without any stamp, it is bpk_mixer_time_us(). */
BPK_API int64_t bpk_mixer_clock_us(bpk_mixer *mixer, int64_t now_us);

/* Starts a sound slot: an object's `id`, that of each object `layered` on it, or a long note's `end_id`. */
BPK_API bool bpk_mixer_trigger(bpk_mixer *mixer, uint32_t sound_slot);

typedef struct bpk_trigger_options {
    size_t struct_size;
    double gain;            /* default 1 */
    double pan;             /* from -1, only the left side, to 1 */
    const int64_t *time_us; /* the chart time to start at, if that is still to come; default: at once */
} bpk_trigger_options;

/* Up to 256 triggers may wait for their times. A seek drops them. */
BPK_API bool bpk_mixer_trigger_with(bpk_mixer *mixer, uint32_t sound_slot, const bpk_trigger_options *options);

BPK_API bool bpk_mixer_stop_slot(bpk_mixer *mixer, uint32_t sound_slot);

typedef enum bpk_volume {
    BPK_VOLUME_ALL = 0, /* your own sounds too */
    BPK_VOLUME_BACKGROUND = 1,
    BPK_VOLUME_KEYS = 2 /* notes, whether triggered or played by the mixer */
} bpk_volume;

/* Each starts at 1, and may be from 0 to 100. It moves to `gain` in a straight line, over `fade_us` or at least 5
 * ms. */
BPK_API bool bpk_mixer_set_volume(bpk_mixer *mixer, bpk_volume volume, double gain, int64_t fade_us);

/* Holds the chart and its time. Your own sounds go on. */
BPK_API bool bpk_mixer_set_paused(bpk_mixer *mixer, bool paused);

/* How fast the chart plays, from 0.5 to 2. Its pitch follows. */
BPK_API bool bpk_mixer_set_rate(bpk_mixer *mixer, double rate);

/* The lanes whose notes the mixer plays by itself: bit n is lane n. The chart's scratch_lanes gives auto-scratch. */
BPK_API bool bpk_mixer_set_autoplay(bpk_mixer *mixer, uint64_t lanes);

/* As bpk_mixer_seek(). */
BPK_API bool bpk_mixer_jump(bpk_mixer *mixer, int64_t time_us);

/* A sound of your own. It is unaffected by the chart's time, rate and volume, and by the mixer's `gain`. */
typedef struct bpk_own_sound {
    size_t struct_size;
    const int16_t *samples; /* interleaved; not copied, so keep them while bpk_mixer_is_playing() */
    uint64_t frame_count;
    uint32_t sample_rate, channels;
    double gain;                     /* default 1 */
    double pan;                      /* from -1, only the left side, to 1 */
    int64_t fade_in_us, fade_out_us; /* at its start and its end, each time round */
    uint64_t flags;                  /* BPK_SOUND_... */
} bpk_own_sound;

#define BPK_SOUND_LOOP 1u

/* Returns a number that stands for this playing of the sound, or 0 if it is refused. Up to 32 play at once. */
BPK_API uint32_t bpk_mixer_play(bpk_mixer *mixer, const bpk_own_sound *sound);

/* Fades it out over `fade_us`, or at least 5 ms. One that has ended is left alone. */
BPK_API bool bpk_mixer_stop(bpk_mixer *mixer, uint32_t playing, int64_t fade_us);
BPK_API bool bpk_mixer_is_playing(const bpk_mixer *mixer, uint32_t playing);

#ifdef __cplusplus
}
#endif
#endif
