/* render. The chart is mixed twice: once to find its peak and its end, and once into the file. */
#include <bmspack/mixer.h>

#include "packer/cli/console.h"
#include "packer/cli/subjects.h"
#include "packer/export/export.h"
#include "runtime/codecs/samples.h"

#include <math.h>

#define PIECE_FRAMES 1024u
#define FADE_SECONDS 0.5
#define MAX_WAV_FRAMES ((UINT32_MAX - 44) >> 2)
/* Just under full scale, so that no sample even looks clipped. */
#define HIGHEST_PEAK 0.99f

typedef struct rendering {
    const command_line *line;
    bpk_mixer *mixer;
    uint32_t sample_rate;
    uint64_t frame_count;
    float gain;
    bool is_cut_short;
} rendering;

static void rewind_mixer(const rendering *job) {
    bpk_mixer_seek(job->mixer, llround(job->line->start_seconds * 1e6));
}

/* `wanted` is how many frames there may be. */
static void measure(rendering *job, uint64_t wanted) {
    float piece[2 * PIECE_FRAMES], peak = 0;
    rewind_mixer(job);
    while (job->frame_count < wanted && !bpk_mixer_ended(job->mixer)) {
        size_t count = wanted - job->frame_count < PIECE_FRAMES ? (size_t)(wanted - job->frame_count) : PIECE_FRAMES;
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
    double fade_out = fmin(FADE_SECONDS * job->sample_rate, (double)job->frame_count / 8), fade_in = fade_out / 10;
    double in = job->line->start_seconds > 0 ? (double)(frame + 1) / fade_in : 1;
    double out = job->is_cut_short ? (double)(job->frame_count - frame) / fade_out : 1;
    return job->gain * (float)fmin(1, fmin(in, out));
}

static bpk_result send_wav(void *user, byte_sink sink, bpk_error *error) {
    const rendering *job = user;
    float piece[2 * PIECE_FRAMES];
    int16_t samples[2 * PIECE_FRAMES];
    rewind_mixer(job);
    bpk_result result = bpki_export_wav_header(job->sample_rate, 2, job->frame_count, sink, error);
    for (uint64_t done = 0; done < job->frame_count && result == BPK_OK; done += PIECE_FRAMES) {
        size_t count = job->frame_count - done < PIECE_FRAMES ? (size_t)(job->frame_count - done) : PIECE_FRAMES;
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

static bpk_result prepare(rendering *job, const bpk_pack *pack, const bpk_chart *chart, bpk_loader **loader,
                          bpk_error *error) {
    const command_line *line = job->line;
    double chart_seconds = (double)bpk_chart_get_info(chart)->end_us / 1e6, rest = chart_seconds - line->start_seconds;
    if (rest <= 0 && line->start_seconds > 0) {
        return FAIL(error, BPK_ERROR_ARGUMENT, "--start lies after the end of the chart, which lasts %.1f seconds",
                    chart_seconds);
    }
    if ((line->length_seconds > 0 ? fmin(line->length_seconds, rest) : rest) * job->sample_rate > MAX_WAV_FRAMES) {
        return FAIL(error, BPK_ERROR_LIMIT,
                    "the chart passes the limit of 4 GiB for a WAV file: take an excerpt with --length");
    }
    bpk_loader_options loading = {
        .struct_size = sizeof loading, .threads = line->packer.threads, .flags = BPK_LOADER_NO_IMAGES};
    bpk_result result = bpk_loader_start(pack, chart, &loading, loader, error);
    if (result == BPK_OK) {
        int64_t until_us =
            line->length_seconds > 0 ? llround((line->start_seconds + line->length_seconds + 1) * 1e6) : BPK_TIME_ALL;
        result = bpk_loader_wait(*loader, until_us, error);
        bpk_loader_cancel(*loader);
    }
    bpk_mixer_options mixing = {.struct_size = sizeof mixing,
                                .sample_rate = job->sample_rate,
                                .format = BPK_SAMPLES_F32,
                                .flags = line->background_only ? 0 : BPK_MIXER_AUTOPLAY};
    return result == BPK_OK ? bpk_mixer_open(chart, *loader, &mixing, &job->mixer, error) : result;
}

static int render(const command_line *line, const bpk_pack *pack, const bpk_chart *chart) {
    rendering job = {.line = line, .sample_rate = line->sample_rate ? line->sample_rate : 44100};
    bpk_loader *loader = NULL;
    bpk_error error;
    int status =
        prepare(&job, pack, chart, &loader, &error) == BPK_OK ? STATUS_OK : print_pack_error(line->operands[0], &error);
    if (status == STATUS_OK) {
        measure(&job,
                line->length_seconds > 0 ? (uint64_t)llround(line->length_seconds * job.sample_rate) : MAX_WAV_FRAMES);
        status = write_output(line, line->output, send_wav, &job);
    }
    if (status == STATUS_OK && !line->quiet && strcmp(line->output, "-") != 0) {
        print_escaped(stdout, line->output);
        printf(": %s of ", format_duration((double)job.frame_count / job.sample_rate).text);
        print_escaped(stdout, bpk_chart_get_info(chart)->name);
        printf(job.gain < 1 ? ", turned down by %.1f dB\n" : "\n", -20 * log10((double)job.gain));
    }
    bpk_mixer_close(job.mixer);
    bpk_loader_close(loader);
    return status;
}

int run_render(command_line *line) {
    return line->output ? with_chart(line, render) : usage_error(line, "render needs -o FILE.wav");
}
