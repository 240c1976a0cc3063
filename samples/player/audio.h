/* Feeds a mixer to the sound card, which thereby becomes the game's clock. */
#ifndef PLAYER_AUDIO_H
#define PLAYER_AUDIO_H

#include <SDL.h>
#include <bmspack/song.h>

typedef struct audio {
    SDL_AudioDeviceID device;
    bpk_mixer *mixer; /* or NULL for silence */
} audio;

/* On failure, see SDL_GetError(). */
bool audio_open(audio *output);

/* Opens a mixer at the place given, and makes it the one that is heard. The chart and loader may be NULL. */
bool audio_start(audio *output, const bpk_chart *chart, const bpk_loader *loader, bool autoplay, int64_t time_us,
                 bpk_error *error);

/* Closes the mixer, if there is one. */
void audio_stop(audio *output);

/* The chart time that is being heard. */
int64_t audio_now_us(const audio *output);

/* The one that was heard when an event happened, which may be most of a frame ago. */
int64_t audio_time_of_event(const audio *output, Uint32 timestamp_ms);

#endif
