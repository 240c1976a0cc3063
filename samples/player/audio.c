#include "audio.h"

enum { SAMPLE_RATE = 48000, BUFFER_FRAMES = 512 };

/* SDL does not tell its delay, which is about two buffers. A real game lets the player adjust this. */
static const int64_t OUTPUT_DELAY_US = INT64_C(2000000) * BUFFER_FRAMES / SAMPLE_RATE;

static int64_t steady_us(void) {
    return (int64_t)((double)SDL_GetPerformanceCounter() * 1e6 / (double)SDL_GetPerformanceFrequency());
}

static void fill_buffer(void *user, Uint8 *samples, int size) {
    const audio *output = user;
    if (!output->mixer) {
        SDL_memset(samples, 0, (size_t)size);
        return;
    }
    bpk_mixer_stamp(output->mixer, steady_us(), OUTPUT_DELAY_US);
    bpk_mixer_mix(output->mixer, samples, (size_t)size / (2 * sizeof(int16_t)));
}

bool audio_open(audio *output) {
    SDL_AudioSpec format = {.freq = SAMPLE_RATE,
                            .format = AUDIO_S16SYS,
                            .channels = 2,
                            .samples = BUFFER_FRAMES,
                            .callback = fill_buffer,
                            .userdata = output};
    *output = (audio){SDL_OpenAudioDevice(NULL, 0, &format, NULL, 0), NULL};
    SDL_PauseAudioDevice(output->device, 0);
    return output->device != 0;
}

static void replace_mixer(audio *output, bpk_mixer *mixer) {
    bpk_mixer *old = output->mixer;
    SDL_LockAudioDevice(output->device);
    output->mixer = mixer;
    SDL_UnlockAudioDevice(output->device);
    bpk_mixer_close(old);
}

bool audio_start(audio *output, const bpk_chart *chart, const bpk_loader *loader, bool autoplay, int64_t time_us,
                 bpk_error *error) {
    bpk_mixer_options options = {
        .struct_size = sizeof options, .sample_rate = SAMPLE_RATE, .flags = autoplay ? BPK_MIXER_AUTOPLAY : 0};
    bpk_mixer *mixer;
    if (bpk_mixer_open(chart, loader, &options, &mixer, error) != BPK_OK) {
        return false;
    }
    bpk_mixer_seek(mixer, time_us);
    replace_mixer(output, mixer);
    return true;
}

void audio_stop(audio *output) {
    /* A fade of 5 ms, and time for it to be mixed, so that leaving does not click. */
    if (output->mixer && bpk_mixer_set_volume(output->mixer, BPK_VOLUME_ALL, 0, 0)) {
        SDL_Delay((Uint32)(OUTPUT_DELAY_US / 1000));
    }
    replace_mixer(output, NULL);
}

int64_t audio_now_us(const audio *output) {
    return bpk_mixer_clock_us(output->mixer, steady_us());
}

int64_t audio_time_of_event(const audio *output, Uint32 timestamp_ms) {
    return bpk_mixer_clock_us(output->mixer, steady_us() - 1000 * (int64_t)(SDL_GetTicks() - timestamp_ms));
}
