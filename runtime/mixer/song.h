/* Plays a chart onto the bus. Its place is counted in chart frames: output frames at a rate of 1. Where a voice is in
 * its sound follows from that place alone, so seeking needs no rendering. */
#ifndef BPKI_MIXER_SONG_H
#define BPKI_MIXER_SONG_H

#include <bmspack/mixer.h>

#include "runtime/mixer/bus.h"
#include "runtime/mixer/cues.h"

#include <stdatomic.h>

#define MAX_TIMED_TRIGGERS 256u

typedef struct slot_trigger {
    uint32_t slot;
    float sides[2]; /* gains */
    bool is_timed;
    int64_t time_us;
} slot_trigger;

typedef struct song_player {
    const bpk_chart *chart; /* NULL if there is none, and then there are no cues or slots */
    const bpk_loader *loader;
    mix_bus *bus;
    bool declicks;
    double main_step; /* that of most of the chart's sound: see play_voices() */

    double frame, rate;
    bool is_paused;
    uint64_t autoplay_lanes;
    float chart_volumes[2]; /* by is_key, like the next */
    gain_ramp volumes[2];

    byte_buffer cues;
    size_t next_cue;
    struct slot_voice *voices; /* by sound slot */
    uint32_t *playing;
    uint32_t slot_count, playing_count;
    slot_trigger timed[MAX_TIMED_TRIGGERS]; /* the next one last */
    uint32_t timed_count;
    _Atomic uint32_t timed_promised; /* those, and the ones that the game has sent on their way here */
} song_player;

/* Close it after a failure too. */
bpk_result bpki_player_open(song_player *song, const bpk_chart *chart, const bpk_loader *loader,
                            const bpk_mixer_options *options, mix_bus *bus, bpk_error *error);
void bpki_player_close(song_player *song);

/* Adds up to `count` frames to the bus, stopping where something is due. Returns how many, which is at least 1. */
size_t bpki_player_play(song_player *song, size_t count);

void bpki_player_trigger(song_player *song, const slot_trigger *trigger);
void bpki_player_stop_slot(song_player *song, uint32_t slot);
void bpki_player_set_paused(song_player *song, bool paused);
void bpki_player_seek(song_player *song, int64_t time_us, bool fades);

/* Whether the chart's end has been reached and no voice is left. */
bool bpki_player_is_over(const song_player *song);

#endif
