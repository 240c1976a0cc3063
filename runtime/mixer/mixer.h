/* A mixer from the inside: the chart and the game's own sounds go onto the bus, and that through the volume and the
 * limiter to the output. control.c is the game's side, and mixer.c the audio thread's. */
#ifndef BPKI_MIXER_H
#define BPKI_MIXER_H

#include "runtime/mixer/clock.h"
#include "runtime/mixer/limiter.h"
#include "runtime/mixer/own_sounds.h"
#include "runtime/mixer/song.h"

#include <math.h>

#define MAX_REQUESTS 256u

typedef enum request_kind {
    REQUEST_TRIGGER,
    REQUEST_STOP_SLOT,
    REQUEST_VOLUME,
    REQUEST_PAUSE,
    REQUEST_RATE,
    REQUEST_AUTOPLAY,
    REQUEST_PLAY_OWN,
    REQUEST_STOP_OWN
} request_kind;

typedef struct mixer_request {
    request_kind kind;
    union {
        slot_trigger trigger;
        uint32_t slot;
        struct {
            bpk_volume which;
            double gain;
            int64_t fade_us;
        } volume;
        bool paused;
        double rate;
        uint64_t lanes;
        struct {
            uint32_t playing;
            int64_t fade_us;
        } own;
    };
} mixer_request;

/* Only the latest jump matters, so it waits beside the requests. The game counts `serial` up before and after it writes
 * the rest, so the audio thread can tell a jump that is half written, and leave that for the next buffer. */
typedef struct mixer_jump {
    _Atomic uint32_t serial;
    _Atomic uint32_t place; /* the requests that were put before it */
    _Atomic int64_t time_us;
    _Atomic uint32_t serial_done; /* of the last one that the mixer's time and clock show */
} mixer_jump;

static inline bool is_jump_waiting(const mixer_jump *jump) {
    return (jump->serial & ~1u) != jump->serial_done;
}

/* The factor that a gain and its decibels stand for together. NaN if `gain` is negative. */
static inline double combine_gain(double gain, double default_gain, double gain_db) {
    return gain < 0 ? NAN : (gain == 0 ? default_gain : gain) * pow(10, gain_db / 20);
}

struct bpk_mixer {
    const memory_heap *heap;
    bpk_mixer_options options; /* with the defaults filled in, and gain_db counted into gain */
    /* A ring with one writer, the game, and one reader, the audio thread. */
    mixer_request requests[MAX_REQUESTS];
    _Atomic uint32_t requests_put, requests_taken;
    mixer_jump jump;
    _Atomic int64_t time_us;
    _Atomic bool ended;

    song_player song;
    own_sounds own;
    mix_bus bus;
    gain_ramp volume;
    peak_limiter limiter;
    int64_t frames_since_end; /* on the bus */
    mixer_clock clock;
};

#endif
