/* Playing a chart into a WAV or Ogg file. It is mixed once to find its level and its end, and then into the
 * file. */
#include "packer/export/render.h"

#include <bmspack/mixer.h>

#include "packer/build/loudness.h"
#include "packer/export/marked_file.h"
#include "packer/song/charts/statistics.h"

#include <math.h>

/* What libvorbis has settings for. */
#define MIN_OGG_RATE 8000u
#define MAX_OGG_RATE 192000u
#define DEFAULT_SAMPLE_RATE 44100u
#define FADE_SECONDS 0.5
/* A song list plays a preview in a loop, where a short fade sounds like a skip. */
#define PREVIEW_FADE_SECONDS 1.5
/* Just under full scale, so that no sample even looks clipped; and 1 dB under it, for the peaks that an encoder adds.
 */
#define HIGHEST_PEAK 0.99f
#define HIGHEST_LOSSY_PEAK 0.89f
/* Low enough for most mixes to reach it without a limiter, which would change how they sound. */
#define PREVIEW_LUFS (-16.0)

#define KNOWN_FLAGS (BPK_RENDER_BACKGROUND_ONLY | BPK_RENDER_OGG | BPK_RENDER_PREVIEW)

typedef struct chart_mix {
    bpk_render_options options;
    const bpk_chart *chart;
    bpk_loader *loader;
    bpk_mixer *mixer;
    uint64_t frame_count;
    float gain;
    double fade_in_frames, fade_out_frames; /* 0 for none */
} chart_mix;

static double frames_in(const bpk_render_options *options, int64_t time_us) {
    return (double)time_us / 1e6 * options->sample_rate;
}

static size_t piece_of(uint64_t frames_left) {
    return frames_left < PIECE_FRAMES ? (size_t)frames_left : PIECE_FRAMES;
}

static void choose_fades(chart_mix *job, bool is_cut_short) {
    bool is_preview = job->options.flags & BPK_RENDER_PREVIEW;
    double seconds = is_preview ? PREVIEW_FADE_SECONDS : FADE_SECONDS;
    double fade_out = fmin(seconds * job->options.sample_rate, (double)job->frame_count / 8);
    if (is_preview) {
        job->fade_in_frames = fade_out / 3;
        job->fade_out_frames = fade_out;
    } else {
        job->fade_in_frames = job->options.start_us > 0 ? fade_out / 10 : 0;
        job->fade_out_frames = is_cut_short ? fade_out : 0;
    }
}

/* A preview goes up or down to its loudness, as far as the peak allows. Else it is just enough not to clip. */
static float choose_gain(uint64_t flags, float peak, double lufs) {
    if ((flags & BPK_RENDER_PREVIEW) && peak > 0) {
        return (float)fmin(pow(10, (PREVIEW_LUFS - lufs) / 20), HIGHEST_LOSSY_PEAK / peak);
    }
    float highest = flags & BPK_RENDER_OGG ? HIGHEST_LOSSY_PEAK : HIGHEST_PEAK;
    return peak > highest ? highest / peak : 1;
}

static bpk_result measure(chart_mix *job, bpk_error *error) {
    const bpk_render_options *options = &job->options;
    uint64_t most = MAX_WAV_FRAMES;
    if (options->length_us > 0) {
        most = (uint64_t)llround(fmin(frames_in(options, options->length_us), (double)most));
    }
    bool wants_loudness = (options->flags & BPK_RENDER_PREVIEW) && bpki_require_loudness(NULL) == BPK_OK;
    struct loudness_meter *meter = wants_loudness ? bpki_meter_open(options->sample_rate) : NULL;
    bool failed = wants_loudness && !meter;
    float peak = 0;
    while (job->frame_count < most && !bpk_mixer_ended(job->mixer)) {
        float piece[2 * PIECE_FRAMES];
        size_t count = piece_of(most - job->frame_count);
        bpk_mixer_mix(job->mixer, piece, count);
        for (size_t i = 0; i < 2 * count; i++) {
            peak = fabsf(piece[i]) > peak ? fabsf(piece[i]) : peak;
        }
        failed |= meter && !bpki_meter_add(meter, piece, count);
        job->frame_count += count;
    }
    choose_fades(job, !bpk_mixer_ended(job->mixer));
    job->gain = choose_gain(options->flags, peak, bpki_meter_close(meter));
    return failed ? FAIL_MEMORY(error) : BPK_OK;
}

static float gain_at(const chart_mix *job, uint64_t frame) {
    double in = job->fade_in_frames > 0 ? (double)(frame + 1) / job->fade_in_frames : 1;
    double out = job->fade_out_frames > 0 ? (double)(job->frame_count - frame) / job->fade_out_frames : 1;
    return job->gain * (float)fmin(1, fmin(in, out));
}

/* Mixes the frames that follow the first `done`, as they are to be heard. Returns how many. */
static size_t mix_piece(void *user, uint64_t done, float piece[2 * PIECE_FRAMES]) {
    const chart_mix *job = user;
    size_t count = piece_of(job->frame_count - done);
    bpk_mixer_mix(job->mixer, piece, count);
    for (size_t i = 0; i < count; i++) {
        float gain = gain_at(job, done + i);
        piece[2 * i] *= gain;
        piece[2 * i + 1] *= gain;
    }
    return count;
}

static bpk_result check_format(const bpk_render_options *options, int64_t length_us, bpk_error *error) {
    bool is_ogg = options->flags & BPK_RENDER_OGG;
    if (is_ogg && (options->sample_rate < MIN_OGG_RATE || options->sample_rate > MAX_OGG_RATE)) {
        return FAIL_HINTING(error, BPK_HINT_SAMPLE_RATE, "", BPK_ERROR_ARGUMENT,
                            "Ogg Vorbis needs a sample rate from %u to %u", MIN_OGG_RATE, MAX_OGG_RATE);
    }
    double frame_count = frames_in(options, length_us);
    if (is_ogg && frame_count < 0.5) {
        return FAIL(error, BPK_ERROR_ARGUMENT, "the excerpt is shorter than one frame");
    }
    if (frame_count > (double)(uint64_t)MAX_WAV_FRAMES) {
        return FAIL_HINTING(error, BPK_HINT_EXCERPT, "", BPK_ERROR_LIMIT, "the chart passes the limit of 4 GiB %s",
                            is_ogg ? "of samples" : "for a WAV file");
    }
    return BPK_OK;
}

static bpk_result check_options(const bpk_render_options *options, int64_t end_us, bpk_error *error) {
    if (options->flags & ~(uint64_t)KNOWN_FLAGS) {
        return FAIL_UNKNOWN_FLAGS(error);
    }
    if (options->start_us < 0 || options->length_us < 0) {
        return FAIL(error, BPK_ERROR_ARGUMENT, "an excerpt's start and length cannot be negative");
    }
    if (options->start_us > 0 && options->start_us >= end_us) {
        return FAIL_HINTING(error, BPK_HINT_EXCERPT, "", BPK_ERROR_ARGUMENT,
                            "the start lies after the end of the chart, which lasts %.1f seconds",
                            (double)end_us / 1e6);
    }
    int64_t length_us = end_us - options->start_us;
    if (options->length_us > 0 && options->length_us < length_us) {
        length_us = options->length_us;
    }
    return check_format(options, length_us, error);
}

/* The stored point is for draws of 1, and a pack of version 1.0 has none. */
static int64_t preview_start_of(const bpk_pack *pack, const bpk_chart *chart) {
    bool is_as_summarised = true;
    for (uint32_t i = 0; i < chart->info.draw_count; i++) {
        is_as_summarised &= chart->info.draws[i] <= 1;
    }
    const bpk_chart_summary *stored;
    for (uint32_t i = 0; is_as_summarised && (stored = bpk_summary_chart(bpk_pack_summary(pack), i)); i++) {
        if (stored->has_statistics && strcmp(stored->name, chart->info.name) == 0) {
            return stored->preview_start_us;
        }
    }
    return bpki_find_preview_start(chart);
}

bpk_result bpki_take_render_options(bpk_render_options *options, const bpk_render_options *given, const bpk_pack *pack,
                                    const bpk_chart *chart, bpk_error *error) {
    bpk_result result = COPY_OPTIONS(bpk_render_options, options, given, error);
    if (result != BPK_OK) {
        return result;
    }
    if (!options->sample_rate) {
        options->sample_rate = DEFAULT_SAMPLE_RATE;
    }
    bool is_preview = options->flags & BPK_RENDER_PREVIEW;
    if (is_preview && !options->start_us) {
        options->start_us = preview_start_of(pack, chart);
    }
    if (is_preview && !options->length_us) {
        options->length_us = BPK_PREVIEW_US;
    }
    return check_options(options, chart->info.end_us, error);
}

int64_t bpki_render_needs_until_us(const bpk_render_options *options) {
    const int64_t margin_us = 1000000;
    if (options->length_us == 0 || options->length_us > BPK_TIME_ALL - margin_us - options->start_us) {
        return BPK_TIME_ALL;
    }
    return options->start_us + options->length_us + margin_us;
}

static bpk_result load_sounds(chart_mix *job, const bpk_pack *pack, bpk_error *error) {
    bpk_loader_options loading = {.struct_size = sizeof loading,
                                  .memory_limit = UINT64_MAX,
                                  .threads = job->options.threads,
                                  .flags = BPK_LOADER_NO_IMAGES};
    bpk_result result = bpk_loader_start(pack, job->chart, &loading, &job->loader, error);
    if (result == BPK_OK) {
        result = bpk_loader_wait(job->loader, bpki_render_needs_until_us(&job->options), error);
        bpk_loader_cancel(job->loader);
    }
    return result;
}

/* Each pass has a mixer of its own, since a seek would fade the end of the first into the start of the second. */
static bpk_result start_pass(void *user, bpk_error *error) {
    chart_mix *job = user;
    const bpk_render_options *options = &job->options;
    bpk_mixer_options mixing = {.struct_size = sizeof mixing,
                                .gain = 1,
                                .sample_rate = options->sample_rate,
                                .format = BPK_SAMPLES_F32,
                                .flags = BPK_MIXER_NO_LIMIT |
                                         (options->flags & BPK_RENDER_BACKGROUND_ONLY ? 0 : BPK_MIXER_AUTOPLAY)};
    bpk_mixer_close(job->mixer);
    bpk_result result = bpk_mixer_open(job->chart, job->loader, &mixing, &job->mixer, error);
    if (result == BPK_OK) {
        bpk_mixer_seek(job->mixer, options->start_us);
    }
    return result;
}

static bpk_result mix_and_send(chart_mix *job, const bpk_pack *pack, byte_sink sink, bpk_error *error) {
    bpk_result result = load_sounds(job, pack, error);
    if (result != BPK_OK) {
        return result;
    }
    result = start_pass(job, error);
    if (result != BPK_OK) {
        return result;
    }
    result = measure(job, error);
    if (result != BPK_OK) {
        return result;
    }
    const bpk_chart_info *info = &job->chart->info;
    stereo_sound sound = {
        job->options.sample_rate, job->frame_count, info->title, info->artist, start_pass, mix_piece, job};
    return (job->options.flags & BPK_RENDER_OGG ? bpki_send_marked_ogg : bpki_send_marked_wav)(&sound, sink, error);
}

bpk_result bpk_export_render(const bpk_pack *pack, const bpk_chart *chart, const bpk_render_options *options,
                             bpk_send_fn send, void *user, bpk_render_report *report, bpk_error *error) {
    chart_mix job = {.chart = chart};
    bpk_result result = bpki_take_render_options(&job.options, options, pack, chart, error);
    if (result != BPK_OK) {
        return result;
    }
    result = mix_and_send(&job, pack, (byte_sink){send, user}, error);
    if (result == BPK_OK && report) {
        report->length_us = (int64_t)(job.frame_count * 1000000 / job.options.sample_rate);
        report->gain = job.gain;
        report->start_us = job.options.start_us;
    }
    bpk_mixer_close(job.mixer);
    bpk_loader_close(job.loader);
    return result;
}
