/* Measurements of the mixer and of the loader's ways to load less. playing.py runs this. */
#include "tests/bench/clock.h"
#include "tests/support/support.h"

#include <malloc.h>
#include <math.h>
#include <stdio.h>

#define OUTPUT_RATE 48000
#define BUFFER_FRAMES 512
#define SECOND_US INT64_C(1000000)

static bpk_pack *open_pack(const char *path) {
    bpk_pack *pack;
    assert_ok(bpk_pack_open_file(path, NULL, &pack, &error));
    return pack;
}

static bpk_chart *load_chart(const bpk_pack *pack, const char *name) {
    bpk_chart *chart;
    assert_ok(bpk_chart_load(pack, name, NULL, &chart, &error));
    return chart;
}

static bpk_loader *load(const bpk_pack *pack, const bpk_chart *chart, bpk_loader_options options, int64_t until_us) {
    bpk_loader *loader;
    options.struct_size = sizeof options;
    assert_ok(bpk_loader_start(pack, chart, &options, &loader, &error));
    assert_ok(bpk_loader_wait(loader, until_us, &error));
    return loader;
}

/* The share of one core that it takes to keep up. */
static double mix_whole_chart(const bpk_chart *chart, const bpk_loader *loader, double rate) {
    bpk_mixer_options options = {
        .struct_size = sizeof options, .sample_rate = OUTPUT_RATE, .flags = BPK_MIXER_AUTOPLAY};
    bpk_mixer *mixer;
    assert_ok(bpk_mixer_open(chart, loader, &options, &mixer, &error));
    require(bpk_mixer_set_rate(mixer, rate));
    double start = now(), frames = 0;
    for (int16_t buffer[2 * BUFFER_FRAMES]; !bpk_mixer_ended(mixer); frames += BUFFER_FRAMES) {
        bpk_mixer_mix(mixer, buffer, BUFFER_FRAMES);
    }
    double seconds = now() - start;
    bpk_mixer_close(mixer);
    return seconds / (frames / OUTPUT_RATE);
}

/* That share at rates 1 and 1.5, for the chart with the most notes. */
static void measure_mixing(const char *path) {
    bpk_pack *pack = open_pack(path);
    const bpk_chart_summary *listed, *densest = bpk_summary_chart(bpk_pack_summary(pack), 0);
    for (uint32_t i = 1; (listed = bpk_summary_chart(bpk_pack_summary(pack), i)); i++) {
        densest = listed->total_notes > densest->total_notes ? listed : densest;
    }
    bpk_chart *chart = load_chart(pack, densest->name);
    bpk_loader *loader = load(pack, chart, (bpk_loader_options){.flags = BPK_LOADER_NO_IMAGES}, BPK_TIME_ALL);
    printf("%g ", mix_whole_chart(chart, loader, 1));
    printf("%g\n", mix_whole_chart(chart, loader, 1.5));
}

static bpk_mixer *open_floats(const bpk_chart *chart, const bpk_loader *loader, uint64_t flags) {
    bpk_mixer_options options = {sizeof options, .sample_rate = OUTPUT_RATE, .format = BPK_SAMPLES_F32,
                                 .flags = BPK_MIXER_AUTOPLAY | flags};
    bpk_mixer *mixer;
    assert_ok(bpk_mixer_open(chart, loader, &options, &mixer, &error));
    return mixer;
}

/* For each 10 ms of the first chart, with the default options: the peak and the mean square of the mix without the
 * limiter, then those with it. */
static void measure_limiter(const char *path) {
    enum { STEP_FRAMES = OUTPUT_RATE / 100, DELAY_FRAMES = OUTPUT_RATE * 3 / 2000 };
    bpk_pack *pack = open_pack(path);
    bpk_chart *chart = load_chart(pack, NULL);
    bpk_loader *loader = load(pack, chart, (bpk_loader_options){.flags = BPK_LOADER_NO_IMAGES}, BPK_TIME_ALL);
    bpk_mixer *mixers[] = {open_floats(chart, loader, BPK_MIXER_NO_LIMIT), open_floats(chart, loader, 0)};
    float samples[2 * STEP_FRAMES];
    bpk_mixer_mix(mixers[1], samples, DELAY_FRAMES);
    while (!bpk_mixer_ended(mixers[0])) {
        for (size_t i = 0; i < COUNT_OF(mixers); i++) {
            bpk_mixer_mix(mixers[i], samples, STEP_FRAMES);
            double peak = 0, squares = 0;
            for (size_t at = 0; at < COUNT_OF(samples); at++) {
                peak = fmax(peak, fabsf(samples[at]));
                squares += samples[at] * samples[at];
            }
            printf("%.9g %.9g ", peak, squares / (2 * STEP_FRAMES));
        }
        putchar('\n');
    }
}

/* The seconds until 5 s from the middle of the first chart are ready. */
static void measure_practice(const char *path) {
    double start = now();
    bpk_pack *pack = open_pack(path);
    bpk_chart *chart = load_chart(pack, NULL);
    int64_t middle_us = bpk_chart_get_info(chart)->length_us / 2;
    load(pack, chart, (bpk_loader_options){.threads = 2, .start_us = middle_us}, middle_us + 5 * SECOND_US);
    printf("%g\n", now() - start);
}

/* The seconds from opening the pack until the first chart's preview is all there, and its mixer open. */
static void measure_preview(const char *path) {
    double start = now();
    bpk_pack *pack = open_pack(path);
    bpk_chart *chart = load_chart(pack, NULL);
    int64_t start_us = bpk_summary_chart(bpk_pack_summary(pack), 0)->preview_start_us;
    bpk_loader_options options = {.struct_size = sizeof options,
                                  .threads = 2,
                                  .flags = BPK_LOADER_NO_IMAGES,
                                  .start_us = start_us,
                                  .end_us = start_us + BPK_PREVIEW_US};
    bpk_mixer *mixer;
    assert_ok(bpk_mixer_open(chart, load(pack, chart, options, BPK_TIME_ALL), NULL, &mixer, &error));
    bpk_mixer_seek(mixer, start_us);
    printf("%g\n", now() - start);
}

/* The seconds to go from the first chart, loaded, to all of the last. */
static void measure_switch(const char *path) {
    bpk_pack *pack = open_pack(path);
    bpk_loader_options options = {.struct_size = sizeof options, .threads = 2};
    bpk_loader *loader = load(pack, load_chart(pack, NULL), options, BPK_TIME_ALL);
    const bpk_summary *summary = bpk_pack_summary(pack);
    double start = now();
    bpk_chart *last = load_chart(pack, bpk_summary_chart(summary, summary->chart_count - 1)->name);
    assert_ok(bpk_loader_restart(loader, last, &options, &error));
    assert_ok(bpk_loader_wait(loader, BPK_TIME_ALL, &error));
    printf("%g\n", now() - start);
}

/* The most heap in use while the first chart plays through, and loading keeps up. */
static double peak_heap(const bpk_pack *pack, const bpk_chart *chart, bpk_loader_options options) {
    bpk_loader *loader = load(pack, chart, options, BPK_TIME_ALL);
    size_t peak = 0;
    for (int64_t time_us = 0; time_us < bpk_chart_get_info(chart)->end_us; time_us += SECOND_US / 60) {
        assert_ok(bpk_loader_set_time(loader, time_us, &error));
        assert_ok(bpk_loader_wait(loader, BPK_TIME_ALL, &error));
        struct mallinfo2 heap = mallinfo2();
        peak = heap.uordblks + heap.hblkhd > peak ? heap.uordblks + heap.hblkhd : peak;
    }
    bpk_loader_close(loader);
    return (double)peak;
}

/* The bytes that images take: all of them, and in a window of 1 s. */
static void measure_window(const char *path) {
    bpk_pack *pack = open_pack(path);
    bpk_chart *chart = load_chart(pack, NULL);
    double sounds = peak_heap(pack, chart, (bpk_loader_options){.flags = BPK_LOADER_NO_IMAGES});
    printf("%g ", peak_heap(pack, chart, (bpk_loader_options){0}) - sounds);
    printf("%g\n", peak_heap(pack, chart, (bpk_loader_options){.image_window_us = SECOND_US}) - sounds);
}

/* For the first 5 s: the count of ranges, and their share of the pack. */
static void measure_ranges(const char *path) {
    bpk_pack *pack = open_pack(path);
    bpk_loader_options options = {.struct_size = sizeof options, .end_us = 5 * SECOND_US};
    static bpk_range ranges[10000];
    size_t count;
    assert_ok(bpk_chart_ranges(pack, load_chart(pack, NULL), &options, ranges, COUNT_OF(ranges), &count, &error));
    require(count <= COUNT_OF(ranges));
    double size = 0;
    for (size_t i = 0; i < count; i++) {
        size += (double)ranges[i].size;
    }
    printf("%zu %g\n", count, size / (double)bpk_pack_summary(pack)->pack_size);
}

int main(int count, char **words) {
    static const struct {
        const char *name;
        void (*measure)(const char *path);
    } kinds[] = {{"mixing", measure_mixing},  {"practice", measure_practice}, {"preview", measure_preview},
                 {"switch", measure_switch},  {"window", measure_window},     {"ranges", measure_ranges},
                 {"limiter", measure_limiter}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (count == 3 && strcmp(words[1], kinds[i].name) == 0) {
            kinds[i].measure(words[2]);
            return 0;
        }
    }
    (void)fputs("bench_playing is run by bench.py\n", stderr);
    return 2;
}
