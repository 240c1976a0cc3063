#include "audio.h"

enum { BUFFER_FRAMES = 512, BUFFER_US = BUFFER_FRAMES * 1000000 / SAMPLE_RATE };

static void fill_buffer(void *user, Uint8 *samples, int size) {
    audio *output = user;
    bpk_mixer_mix(output->mixer, samples, (size_t)size / (2 * sizeof(int16_t)));
    output->mixed_at = SDL_GetPerformanceCounter();
}

bool audio_start(audio *output, bpk_mixer *mixer) {
    SDL_AudioSpec format = {.freq = SAMPLE_RATE,
                            .format = AUDIO_S16SYS,
                            .channels = 2,
                            .samples = BUFFER_FRAMES,
                            .callback = fill_buffer,
                            .userdata = output};
    *output = (audio){.mixer = mixer};
    output->device = SDL_OpenAudioDevice(NULL, 0, &format, NULL, 0);
    if (output->device) {
        SDL_PauseAudioDevice(output->device, 0);
    }
    return output->device != 0;
}

void audio_stop(audio *output) {
    SDL_CloseAudioDevice(output->device);
}

/* The mixer's time moves a buffer at a time and runs about two ahead of the speakers. Filling in the time since the
 * last buffer keeps the notes from juddering. */
int64_t audio_now_us(const audio *output) {
    SDL_LockAudioDevice(output->device);
    int64_t mixed_us = bpk_mixer_time_us(output->mixer);
    double since_us = (double)(SDL_GetPerformanceCounter() - output->mixed_at) * 1e6;
    SDL_UnlockAudioDevice(output->device);
    since_us /= (double)SDL_GetPerformanceFrequency();
    return mixed_us - 2 * BUFFER_US + (int64_t)SDL_min(since_us, BUFFER_US);
}
