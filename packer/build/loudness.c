#include "packer/build/loudness.h"

#include <bmspack/mixer.h>

#include <math.h>

#ifdef BPK_HAVE_EBUR128

#include <ebur128.h>

bpk_result bpki_require_loudness(bpk_error *error) {
    (void)error;
    return BPK_OK;
}

struct loudness_meter *bpki_meter_open(uint32_t sample_rate) {
    return (struct loudness_meter *)ebur128_init(2, sample_rate, EBUR128_MODE_I);
}

bool bpki_meter_add(struct loudness_meter *meter, const float *frames, size_t frame_count) {
    return ebur128_add_frames_float((ebur128_state *)meter, frames, frame_count) == EBUR128_SUCCESS;
}

double bpki_meter_close(struct loudness_meter *meter) {
    ebur128_state *state = (ebur128_state *)meter;
    double lufs = -INFINITY;
    if (state) {
        ebur128_loudness_global(state, &lufs);
        ebur128_destroy(&state);
    }
    return lufs;
}

#else

bpk_result bpki_require_loudness(bpk_error *error) {
    return FAIL(error, BPK_ERROR_UNSUPPORTED, "this build of bmspack cannot measure loudness: it needs libebur128");
}

struct loudness_meter *bpki_meter_open(uint32_t sample_rate) {
    (void)sample_rate;
    return NULL;
}

bool bpki_meter_add(struct loudness_meter *meter, const float *frames, size_t frame_count) {
    (void)meter, (void)frames, (void)frame_count;
    return false;
}

double bpki_meter_close(struct loudness_meter *meter) {
    (void)meter;
    return -INFINITY;
}

#endif

/* ---- Charts. */

#define SAMPLE_RATE 44100u
#define PIECE_FRAMES 4410u
/* Some charts go on for days, with nothing more to hear. */
#define MEASURED_US (INT64_C(3600) * 1000000)

static bpk_result listen_to(const bpk_chart *chart, const bpk_loader *loader, const song_reporter *reporter,
                            bpk_chart_summary *summary, bpk_error *error) {
    /* The plain sum of the sounds. */
    bpk_mixer_options options = {.struct_size = sizeof options,
                                 .gain = 1,
                                 .sample_rate = SAMPLE_RATE,
                                 .format = BPK_SAMPLES_F32,
                                 .flags = BPK_MIXER_AUTOPLAY | BPK_MIXER_NO_LIMIT | BPK_MIXER_NO_DECLICK};
    bpk_mixer *mixer;
    bpk_result result = bpk_mixer_open(chart, loader, &options, &mixer, error);
    if (result != BPK_OK) {
        return result;
    }
    struct loudness_meter *meter = bpki_meter_open(SAMPLE_RATE);
    result = meter ? BPK_OK : FAIL_MEMORY(error);
    while (result == BPK_OK && !bpk_mixer_ended(mixer) && bpk_mixer_time_us(mixer) < MEASURED_US) {
        float frames[2 * PIECE_FRAMES];
        bpk_mixer_mix(mixer, frames, PIECE_FRAMES);
        result = bpki_meter_add(meter, frames, PIECE_FRAMES) ? check_for_cancel(reporter, error) : FAIL_MEMORY(error);
    }
    /* The last digits depend on the C library's mathematics, and a pack's bytes should not. */
    summary->loudness_lufs = round(bpki_meter_close(meter) * 100) / 100;
    summary->has_loudness = true;
    bpk_mixer_close(mixer);
    return result;
}

/* `loader` is NULL at first, and then goes from chart to chart. */
static bpk_result load_sounds(const bpk_pack *pack, const bpk_chart *chart, uint32_t threads, bpk_loader **loader,
                              bpk_error *error) {
    bpk_loader_options options = {.struct_size = sizeof options,
                                  .memory_limit = UINT64_MAX,
                                  .threads = threads,
                                  .flags = BPK_LOADER_NO_IMAGES,
                                  .end_us = MEASURED_US};
    bpk_result result = *loader ? bpk_loader_restart(*loader, chart, &options, error)
                                : bpk_loader_start(pack, chart, &options, loader, error);
    return result == BPK_OK ? bpk_loader_wait(*loader, BPK_TIME_ALL, error) : result;
}

static bpk_result measure_chart(const bpk_pack *pack, uint32_t threads, const song_reporter *reporter,
                                bpk_loader **loader, bpk_chart_summary *summary, bpk_error *error) {
    bpk_chart *chart;
    bpk_chart_options as_summarised = {.struct_size = sizeof as_summarised, .draws = &(uint32_t){1}, .draw_count = 1};
    bpk_result result = bpk_chart_load(pack, summary->name, &as_summarised, &chart, error);
    if (result != BPK_OK) {
        return result;
    }
    result = load_sounds(pack, chart, threads, loader, error);
    if (result == BPK_OK) {
        result = listen_to(chart, *loader, reporter, summary, error);
    }
    bpk_chart_close(chart);
    return result;
}

bpk_result bpki_measure_loudness(const bpk_pack *pack, uint32_t threads, const song_reporter *reporter,
                                 song_summary *summary, bpk_error *error) {
    bpk_loader *loader = NULL;
    bpk_result result = BPK_OK;
    for (uint32_t i = 0; i < summary->song.chart_count && result == BPK_OK; i++) {
        if (!summary->charts[i].has_loudness) {
            result = measure_chart(pack, threads, reporter, &loader, &summary->charts[i], error);
            result = result == BPK_ERROR_VERSION ? BPK_OK : result;
        }
    }
    bpk_loader_close(loader);
    return result;
}
