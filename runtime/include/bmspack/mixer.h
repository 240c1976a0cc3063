/* Plays a chart's sounds, and a game's own, into the buffer of an audio callback. Once it is open, no call locks or
 * allocates.
 *
 * Each sound slot is one voice: starting it again ends only that slot's sound. */
#ifndef BMSPACK_MIXER_H
#define BMSPACK_MIXER_H

#include <bmspack/loader.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bpk_mixer bpk_mixer;

/* Real songs peak 4 to 12 dB over full scale at a gain of 1. This leaves the limiter little to do. */
#define BPK_DEFAULT_GAIN 0.5

/* Here and below, a `gain` of 0 stands for its default, so a volume that the player sets belongs in `gain_db`, as
 * 20 * log10(volume). That comes on top of `gain`, and -INFINITY is silence. */
typedef struct bpk_mixer_options {
    size_t struct_size;
    double gain;              /* on top of the chart's own volume; default BPK_DEFAULT_GAIN */
    uint32_t sample_rate;     /* default 44100 */
    bpk_sample_format format; /* default S16, which clamps; F32 does not */
    uint64_t flags;           /* BPK_MIXER_... */
    double gain_db;
} bpk_mixer_options;

/* Plays the notes too. Without it the mixer plays the background track, and the notes that you trigger. */
#define BPK_MIXER_AUTOPLAY 1u
/* The default: a limiter keeps the mix within full scale, and leaves a quieter one as it is. A mix that keeps passing
 * it is turned down as a whole and comes back over a minute or so, so that it does not pump. The limiter looks ahead,
 * which delays the output by 1.5 ms. Both clocks count that in. */
#define BPK_MIXER_LIMIT 0u
#define BPK_MIXER_NO_LIMIT 8u
/* The default: it fades over 5 ms where a slot is started again, and in bpk_mixer_seek(). */
#define BPK_MIXER_DECLICK 0u
/* Cuts there, as other players do. Stopping, pausing and jumping still fade. */
#define BPK_MIXER_NO_DECLICK 16u

/* Starts at time 0. Fails with BPK_ERROR_ARGUMENT unless `loader` is loading `chart`, with the same draws. Both must
 * outlive the mixer, and both may be NULL, for one that plays only your own sounds. Frames that are not loaded when
 * they are due play as silence. */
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

/* The chart time of the next frame that bpk_mixer_mix() writes. It stands still between buffers, and
 * is the new time as soon as a jump is asked for. */
BPK_API int64_t bpk_mixer_time_us(const bpk_mixer *mixer);

/* Whether the chart's end_us has passed and its last sound has played out. */
BPK_API bool bpk_mixer_ended(const bpk_mixer *mixer);

/* ---- For the game, from one thread at a time, while the audio runs.
 *
 * A request takes effect with the next buffer, in the order of the calls. It is refused, with false, if an argument or
 * an option is wrong, or if 256 requests are already waiting. */

/* The chart time that is heard at `now_us`, on the clock of bpk_mixer_stamp(). It moves smoothly, and never goes back
 * while `now_us` does not. An earlier instant, such as that of a key press, gives the time that was heard then.
 *
 * After a jump or a seek it gives the new time at once, for earlier instants too, and moves on when that is heard.
 * Without any stamp, it is bpk_mixer_time_us(). */
BPK_API int64_t bpk_mixer_clock_us(bpk_mixer *mixer, int64_t now_us);

/* Starts one sound slot, such as a long note's `end_id`. */
BPK_API bool bpk_mixer_trigger(bpk_mixer *mixer, uint32_t sound_slot);

typedef struct bpk_trigger_options {
    size_t struct_size;
    double gain;            /* default 1 */
    double pan;             /* from -1, only the left side, to 1 */
    const int64_t *time_us; /* the chart time to start at, if that is still to come; default: at once */
    double gain_db;
} bpk_trigger_options;

/* Up to 256 triggers may wait for their times. A seek drops them. */
BPK_API bool bpk_mixer_trigger_with(bpk_mixer *mixer, uint32_t sound_slot, const bpk_trigger_options *options);

/* Starts all the sounds of a note, its `layered` ones too, or none of them. A NULL note, as an empty lane gives, plays
 * nothing. `options` may be NULL. */
BPK_API bool bpk_mixer_trigger_note(bpk_mixer *mixer, const bpk_object *note, const bpk_trigger_options *options);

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

/* As bpk_mixer_seek(). It is never refused, and replaces a jump that is still waiting. */
BPK_API bool bpk_mixer_jump(bpk_mixer *mixer, int64_t time_us);

/* A sound of your own. It is unaffected by the chart's time, rate and volume, and by the mixer's gain. */
typedef struct bpk_own_sound {
    size_t struct_size;
    const int16_t *samples; /* interleaved; not copied, so keep them while bpk_mixer_is_playing() */
    uint64_t frame_count;
    uint32_t sample_rate, channels;
    double gain;                     /* default 1 */
    double pan;                      /* from -1, only the left side, to 1 */
    int64_t fade_in_us, fade_out_us; /* at its start and its end, each time round */
    uint64_t flags;                  /* BPK_SOUND_... */
    double gain_db;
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
