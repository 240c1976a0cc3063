/* A mixer from the inside: the chart and the game's own sounds go onto the bus, and that through the volume and the
 * limiter to the output. control.c is the game's side, and mixer.c the audio thread's. */
#ifndef BPKI_MIXER_H
#define BPKI_MIXER_H

#include "runtime/mixer/clock.h"
#include "runtime/mixer/limiter.h"
#include "runtime/mixer/own_sounds.h"
#include "runtime/mixer/song.h"

#define MAX_REQUESTS 256u

typedef enum request_kind {
    REQUEST_TRIGGER,
    REQUEST_STOP_SLOT,
    REQUEST_VOLUME,
    REQUEST_PAUSE,
    REQUEST_RATE,
    REQUEST_AUTOPLAY,
    REQUEST_JUMP,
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
        int64_t time_us;
        struct {
            uint32_t playing;
            int64_t fade_us;
        } own;
    };
} mixer_request;

struct bpk_mixer {
    const memory_heap *heap;
    bpk_mixer_options options;
    /* A ring with one writer, the game, and one reader, the audio thread. */
    mixer_request requests[MAX_REQUESTS];
    _Atomic uint32_t requests_put, requests_taken;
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
