/* Feeds a mixer to the sound card, which thereby becomes the game's clock. */
#ifndef PLAYER_AUDIO_H
#define PLAYER_AUDIO_H

#include <SDL.h>
#include <bmspack/bmspack.h>

enum { SAMPLE_RATE = 44100 };

typedef struct audio {
    bpk_mixer *mixer;
    SDL_AudioDeviceID device;
    Uint64 mixed_at; /* the performance counter at the last callback */
} audio;

/* `mixer` gives 16-bit frames at SAMPLE_RATE. On failure, see SDL_GetError(). */
bool audio_start(audio *output, bpk_mixer *mixer);
void audio_stop(audio *output);

/* The chart time that is being heard. */
int64_t audio_now_us(const audio *output);

#endif
