/* Playing a chart into a WAV file. It is mixed twice: once to find its peak and its end, and once into the file. */
#include <bmspack/export.h>
#include <bmspack/mixer.h>

#include "packer/export/wav_header.h"
#include "runtime/codecs/samples.h"

#include <math.h>

#define DEFAULT_SAMPLE_RATE 44100u
#define PIECE_FRAMES 1024u
#define FADE_SECONDS 0.5
#define MAX_WAV_FRAMES ((UINT32_MAX - WAV_HEADER_SIZE) / (2 * sizeof(int16_t)))
/* Just under full scale, so that no sample even looks clipped. */
#define HIGHEST_PEAK 0.99f

typedef struct rendering {
    bpk_render_options options;
    bpk_loader *loader;
    bpk_mixer *mixer;
    uint64_t frame_count;
    float gain;
    bool is_cut_short;
} rendering;

static double frames_in(const rendering *job, int64_t time_us) {
    return (double)time_us / 1e6 * job->options.sample_rate;
}

static size_t piece_of(uint64_t frames_left) {
    return frames_left < PIECE_FRAMES ? (size_t)frames_left : PIECE_FRAMES;
}

static void measure(rendering *job) {
    uint64_t most = MAX_WAV_FRAMES;
    if (job->options.length_us > 0) {
        most = (uint64_t)llround(fmin(frames_in(job, job->options.length_us), (double)most));
    }
    float piece[2 * PIECE_FRAMES], peak = 0;
    bpk_mixer_seek(job->mixer, job->options.start_us);
    while (job->frame_count < most && !bpk_mixer_ended(job->mixer)) {
        size_t count = piece_of(most - job->frame_count);
        bpk_mixer_mix(job->mixer, piece, count);
        for (size_t i = 0; i < 2 * count; i++) {
            peak = fabsf(piece[i]) > peak ? fabsf(piece[i]) : peak;
        }
        job->frame_count += count;
    }
    job->is_cut_short = !bpk_mixer_ended(job->mixer);
    job->gain = peak > HIGHEST_PEAK ? HIGHEST_PEAK / peak : 1;
}

static float gain_at(const rendering *job, uint64_t frame) {
    double fade_out = fmin(FADE_SECONDS * job->options.sample_rate, (double)job->frame_count / 8);
    double fade_in = fade_out / 10;
    double in = job->options.start_us > 0 ? (double)(frame + 1) / fade_in : 1;
    double out = job->is_cut_short ? (double)(job->frame_count - frame) / fade_out : 1;
    return job->gain * (float)fmin(1, fmin(in, out));
}

static bpk_result send_wav(const rendering *job, byte_sink sink, bpk_error *error) {
    float piece[2 * PIECE_FRAMES];
    int16_t samples[2 * PIECE_FRAMES];
    bpk_mixer_seek(job->mixer, job->options.start_us);
    bpk_result result = bpki_send_wav_header(job->options.sample_rate, 2, job->frame_count, sink, error);
    for (uint64_t done = 0; done < job->frame_count && result == BPK_OK; done += PIECE_FRAMES) {
        size_t count = piece_of(job->frame_count - done);
        bpk_mixer_mix(job->mixer, piece, count);
        for (size_t i = 0; i < count; i++) {
            float gain = gain_at(job, done + i);
            samples[2 * i] = sample_to_s16(piece[2 * i] * gain);
            samples[2 * i + 1] = sample_to_s16(piece[2 * i + 1] * gain);
        }
        result = sink.take(sink.user, (const uint8_t *)samples, count * 2 * sizeof *samples, error);
    }
    return result;
}

static bpk_result check_options(const rendering *job, int64_t end_us, bpk_error *error) {
    const bpk_render_options *options = &job->options;
    if (options->flags & ~(uint64_t)BPK_RENDER_BACKGROUND_ONLY) {
        return FAIL_UNKNOWN_FLAGS(error);
    }
    if (options->start_us < 0 || options->length_us < 0) {
        return FAIL(error, BPK_ERROR_ARGUMENT, "an excerpt's start and length cannot be negative");
    }
    if (options->start_us > 0 && options->start_us >= end_us) {
        return FAIL(error, BPK_ERROR_ARGUMENT, "--start lies after the end of the chart, which lasts %.1f seconds",
                    (double)end_us / 1e6);
    }
    int64_t length_us = end_us - options->start_us;
    if (options->length_us > 0 && options->length_us < length_us) {
        length_us = options->length_us;
    }
    if (frames_in(job, length_us) > (double)(uint64_t)MAX_WAV_FRAMES) {
        return FAIL(error, BPK_ERROR_LIMIT,
                    "the chart passes the limit of 4 GiB for a WAV file: take an excerpt with --length");
    }
    return BPK_OK;
}

/* An excerpt needs no sound that starts over a second after its end. */
static int64_t load_until_us(const bpk_render_options *options) {
    const int64_t margin_us = 1000000;
    if (options->length_us == 0 || options->length_us > BPK_TIME_ALL - margin_us - options->start_us) {
        return BPK_TIME_ALL;
    }
    return options->start_us + options->length_us + margin_us;
}

static bpk_result open_mixer(rendering *job, const bpk_pack *pack, const bpk_chart *chart, bpk_error *error) {
    const bpk_render_options *options = &job->options;
    bpk_loader_options loading = {
        .struct_size = sizeof loading, .threads = options->threads, .flags = BPK_LOADER_NO_IMAGES};
    bpk_result result = bpk_loader_start(pack, chart, &loading, &job->loader, error);
    if (result == BPK_OK) {
        result = bpk_loader_wait(job->loader, load_until_us(options), error);
        bpk_loader_cancel(job->loader);
    }
    bpk_mixer_options mixing = {.struct_size = sizeof mixing,
                                .sample_rate = options->sample_rate,
                                .format = BPK_SAMPLES_F32,
                                .flags = options->flags & BPK_RENDER_BACKGROUND_ONLY ? 0 : BPK_MIXER_AUTOPLAY};
    return result == BPK_OK ? bpk_mixer_open(chart, job->loader, &mixing, &job->mixer, error) : result;
}

bpk_result bpk_export_render(const bpk_pack *pack, const bpk_chart *chart, const bpk_render_options *options,
                             bpk_send_fn send, void *user, bpk_render_report *report, bpk_error *error) {
    rendering job = {0};
    bpk_result result =
        bpki_options_copy(&job.options, sizeof job.options, SIZE_THROUGH(bpk_render_options, flags), options, error);
    if (!job.options.sample_rate) {
        job.options.sample_rate = DEFAULT_SAMPLE_RATE;
    }
    if (result == BPK_OK) {
        result = check_options(&job, bpk_chart_get_info(chart)->end_us, error);
    }
    if (result == BPK_OK) {
        result = open_mixer(&job, pack, chart, error);
    }
    if (result == BPK_OK) {
        measure(&job);
        result = send_wav(&job, (byte_sink){send, user}, error);
    }
    if (result == BPK_OK && report) {
        report->length_us = (int64_t)(job.frame_count * 1000000 / job.options.sample_rate);
        report->gain = job.gain;
    }
    bpk_mixer_close(job.mixer);
    bpk_loader_close(job.loader);
    return result;
}
