/* bench_resamplers FROM_RATE TO_RATE: for our mixer and for libspeexdsp, prints a line with the least signal-to-noise
 * ratio over tones up to three quarters of the lower rate's Nyquist frequency, the seconds for each stereo frame of
 * output, and its name. Both read 16-bit tones, which by themselves hold it to about 97 dB. */
#include "tests/bench/clock.h"
#include "tests/playing/rig.h"

#include <math.h>
#include <stdio.h>

#ifdef BENCH_HAVE_SPEEXDSP
#include <speex/speex_resampler.h>
#endif

#define AMPLITUDE 0.9
#define TONE_COUNT 12
#define EDGE_FRAMES 500u

typedef struct resampling {
    uint32_t from_rate, to_rate;
    byte_buffer tone; /* a second of stereo */
    float *out;       /* likewise */
    int quality;
} resampling;

/* Each returns the seconds that it took, apart from setting up. */
static double resample_by_mixer(const resampling *job) {
    bpk_mixer *mixer;
    assert_ok(bpk_mixer_open(NULL, NULL,
                             &(bpk_mixer_options){.struct_size = sizeof(bpk_mixer_options),
                                                  .sample_rate = job->to_rate,
                                                  .format = BPK_SAMPLES_F32,
                                                  .flags = BPK_MIXER_NO_LIMIT},
                             &mixer, &error));
    bpk_own_sound sound = {.struct_size = sizeof sound,
                           .samples = ITEMS(job->tone, int16_t),
                           .frame_count = job->from_rate,
                           .sample_rate = job->from_rate,
                           .channels = 2};
    require(bpk_mixer_play(mixer, &sound));
    double start = now();
    bpk_mixer_mix(mixer, job->out, job->to_rate);
    double seconds = now() - start;
    bpk_mixer_close(mixer);
    return seconds;
}

#ifdef BENCH_HAVE_SPEEXDSP
static double resample_by_speex(const resampling *job) {
    SpeexResamplerState *speex = speex_resampler_init(2, job->from_rate, job->to_rate, job->quality, NULL);
    float *in = calloc(job->from_rate, 2 * sizeof *in);
    require(speex && in);
    speex_resampler_skip_zeros(speex);
    double start = now();
    for (size_t i = 0; i < 2 * (size_t)job->from_rate; i++) {
        in[i] = (float)ITEMS(job->tone, int16_t)[i] / 32768;
    }
    uint32_t in_count = job->from_rate, out_count = job->to_rate;
    speex_resampler_process_interleaved_float(speex, in, &in_count, job->out, &out_count);
    double seconds = now() - start;
    speex_resampler_destroy(speex);
    free(in);
    return seconds;
}
#endif

/* A wrong level or phase counts as noise. */
static double signal_to_noise(const resampling *job, double hertz) {
    double noise = 0;
    for (size_t frame = EDGE_FRAMES; frame < job->to_rate - EDGE_FRAMES; frame++) {
        noise += pow(job->out[2 * frame] - AMPLITUDE * cos(2 * M_PI * hertz * (double)frame / job->to_rate), 2);
    }
    return 10 * log10(AMPLITUDE * AMPLITUDE / 2 * (job->to_rate - 2 * EDGE_FRAMES) / noise);
}

static void measure(resampling job, double (*resample)(const resampling *job), const char *name) {
    double decibels = INFINITY, seconds = INFINITY;
    for (int i = 1; i <= TONE_COUNT; i++) {
        double hertz = fmin(job.from_rate, job.to_rate) / 2 * 0.75 * i / TONE_COUNT - 1;
        job.tone = make_tone(hertz, AMPLITUDE, job.from_rate, 2, 1);
        seconds = fmin(seconds, resample(&job));
        decibels = fmin(decibels, signal_to_noise(&job, hertz));
        bpki_buffer_free(&job.tone);
    }
    printf("%g %g %s\n", decibels, seconds / job.to_rate, name);
}

int main(int count, char **words) {
    require(count == 3);
    resampling job = {.from_rate = (uint32_t)strtoul(words[1], NULL, 10),
                      .to_rate = (uint32_t)strtoul(words[2], NULL, 10)};
    job.out = calloc(job.to_rate, 2 * sizeof *job.out);
    require(job.out);
    measure(job, resample_by_mixer, "The mixer");
#ifdef BENCH_HAVE_SPEEXDSP
    job.quality = 3;
    measure(job, resample_by_speex, "libspeexdsp, quality 3");
    job.quality = 5;
    measure(job, resample_by_speex, "libspeexdsp, quality 5");
#endif
    free(job.out);
    return 0;
}
