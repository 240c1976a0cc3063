/* The game's own sounds. The game's thread fills a free voice and hands it over, and the audio thread frees it. */
#ifndef BPKI_OWN_SOUNDS_H
#define BPKI_OWN_SOUNDS_H

#include <bmspack/mixer.h>

#include "runtime/mixer/bus.h"

#include <stdatomic.h>

#define OWN_VOICES 32u

typedef struct own_voice {
    _Atomic uint32_t playing; /* the number that the game knows it by, or 0 while it is free */
    mixer_source source;
    source_course course;
    gain_ramp fade;
} own_voice;

typedef struct own_sounds {
    own_voice voices[OWN_VOICES];
    uint32_t claims;  /* the game's thread's */
    uint32_t started; /* the audio thread's: a bit for each voice */
} own_sounds;

/* ---- For the game's thread. */

/* Returns the number for a sound whose fields are valid, or 0 if no voice is free. */
uint32_t bpki_own_claim(own_sounds *sounds, const bpk_own_sound *sound, const float sides[2], uint32_t sample_rate);

static inline bool own_is_playing(const own_sounds *sounds, uint32_t playing) {
    return playing != 0 && sounds->voices[playing % OWN_VOICES].playing == playing;
}

/* ---- For the audio thread. */

static inline void start_own_sound(own_sounds *sounds, uint32_t playing) {
    sounds->started |= UINT32_C(1) << playing % OWN_VOICES;
}

void bpki_own_stop(own_sounds *sounds, uint32_t playing, int64_t fade_frames);
void bpki_own_play(own_sounds *sounds, mix_bus *bus, size_t count);

#endif
