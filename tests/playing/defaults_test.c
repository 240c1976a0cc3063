/* What a game gets with no options, and what it is told about wrong ones. */
#include "tests/playing/rig.h"

#include <bmspack/export.h>

#include <math.h>
#include <stdio.h>

#define assert_refused(call, cause)                                                                                    \
    do {                                                                                                               \
        bpk_error error;                                                                                               \
        assert_int_equal(call, BPK_ERROR_ARGUMENT);                                                                    \
        assert_non_null(strstr(error.message, cause));                                                                 \
    } while (0)

/* A constant of 1/2 from time 0, which starts again after a second. From 2 s on, five more ring with it. */
static int open_song(void **state) {
    static mixer_rig rig;
    rig_create(&rig, "#RANDOM 1000000000\n#ENDRANDOM\n#WAV01 a.wav\n#WAV02 a.wav\n#WAV03 a.wav\n#WAV04 a.wav\n"
                     "#WAV05 a.wav\n#WAV06 a.wav\n#00001:0101\n#00101:02\n#00101:03\n#00101:04\n#00101:05\n#00101:06");
    rig_add_tone(&rig, "a.wav", 0, 0.5, RATE, 2);
    song_add_text(&rig.song, "b.bms", "#BPM 120");
    song_add_image(&rig.song, "i.bmp", 1, 1, 1);
    rig_open(&rig, (bpk_mixer_options){0});
    *state = &rig;
    return 0;
}

static int close_song(void **state) {
    mixer_rig *rig = *state;
    rig->heap.calls = 0;
    rig_close(rig);
    return 0;
}

static void with_no_options_the_mix_has_headroom_fades_and_is_limited(void **state) {
    const mixer_rig *rig = *state;
    const bpk_mixer_options *const choices[] = {NULL, &(bpk_mixer_options){0}};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        enum { SECOND = 2 * 44100, DELAY = 2 * 66, HALF_SECOND = SECOND / 2, HALF_FADE = 2 * 110 };
        static int16_t samples[3 * SECOND];
        bpk_mixer *mixer;
        assert_ok(bpk_mixer_open(rig->chart, rig->loader, choices[i], &mixer, &error));
        bpk_mixer_mix(mixer, samples, COUNT_OF(samples) / 2);
        bpk_mixer_close(mixer);
        assert_near(samples[HALF_SECOND], 8192, 1);
        assert_near(samples[SECOND + DELAY + HALF_FADE], 1.5 * 8192, 100);
        size_t clipped = 0;
        for (size_t at = 2 * SECOND; at < 2 * SECOND + HALF_SECOND; at++) {
            clipped += samples[at] == INT16_MAX;
        }
        assert_true(samples[2 * SECOND + SECOND / 4] > 30000 && clipped < 100);
    }
}

static bpk_result keep_bytes(void *user, const uint8_t *data, size_t size, bpk_error *error) {
    put_bytes(user, data, size);
    return buffer_result(user, error);
}

static bool write_nowhere(void *user, uint64_t offset, const void *data, size_t size) {
    (void)user, (void)offset, (void)data, (void)size;
    return true;
}

static void a_render_fades_a_restarted_slot_and_keeps_the_chart_s_own_level(void **state) {
    const mixer_rig *rig = *state;
    const bpk_render_options options = {.struct_size = sizeof options, .length_us = 1900000, .sample_rate = RATE};
    byte_buffer wav = {0};
    assert_ok(bpk_export_render(rig->pack, rig->chart, &options, keep_bytes, &wav, NULL, &error));
    const size_t frame_count = (size_t)RATE * 19 / 10;
    const int16_t *samples = (const int16_t *)(const void *)(wav.data + wav.size - frame_count * 4);
    /* The old sound and the new add up to 1 for a moment, which is turned down to 0.99. */
    assert_near(samples[0], 0.99 * 16384, 1);
    const size_t halfway_through_the_fade = RATE + RATE / 400;
    assert_near(samples[2 * halfway_through_the_fade], 0.99 * 1.5 * 16384, 1);
    bpki_buffer_free(&wav);
}

static void options_without_their_size_are_refused(void **state) {
    const mixer_rig *rig = *state;
    bpk_pack *pack;
    bpk_chart *chart;
    bpk_loader *loader;
    bpk_mixer *mixer;
    bpk_cursor *cursor;
    const char *path = rig->song.pack_path;
    assert_refused(bpk_pack_open_file(path, &(bpk_open_options){.max_allocation = 9}, &pack, &error),
                   "struct_size is 0: set it to sizeof(bpk_open_options)");
    bpk_allocator allocator = allocator_of(&(counted_heap){0});
    allocator.struct_size = 0;
    assert_refused(
        bpk_pack_open_file(path, &(bpk_open_options){sizeof(bpk_open_options), .allocator = &allocator}, &pack, &error),
        "sizeof(bpk_allocator)");
    assert_refused(bpk_chart_load(rig->pack, NULL, &(bpk_chart_options){.long_mode = BPK_LONG_CN}, &chart, &error),
                   "sizeof(bpk_chart_options)");
    assert_refused(
        bpk_loader_start(rig->pack, rig->chart, &(bpk_loader_options){.image_window_us = 1}, &loader, &error),
        "sizeof(bpk_loader_options)");
    assert_refused(bpk_mixer_open(NULL, NULL, &(bpk_mixer_options){.struct_size = sizeof(void *)}, &mixer, &error),
                   "sizeof(bpk_mixer_options)");
    assert_refused(bpk_cursor_open(rig->chart, &(bpk_cursor_options){.channel_count = 1}, &cursor, &error),
                   "sizeof(bpk_cursor_options)");
    assert_false(bpk_mixer_trigger_with(rig->mixer, 1, &(bpk_trigger_options){.pan = 1}));
}

static void unknown_flags_and_modes_are_refused(void **state) {
    const mixer_rig *rig = *state;
    bpk_pack *pack;
    bpk_chart *chart;
    bpk_loader *loader;
    bpk_mixer *mixer;
    bpk_writer *writer;
    uint8_t pixel[4];
    assert_refused(bpk_pack_open_file(rig->song.pack_path, &(bpk_open_options){sizeof(bpk_open_options), .flags = 3},
                                      &pack, &error),
                   "0x2 is no BPK_OPEN_ flag");
    assert_refused(bpk_chart_load(rig->pack, NULL, &(bpk_chart_options){sizeof(bpk_chart_options), .long_mode = 4},
                                  &chart, &error),
                   "long_mode");
    assert_refused(bpk_loader_start(rig->pack, rig->chart,
                                    &(bpk_loader_options){sizeof(bpk_loader_options), .flags = 64}, &loader, &error),
                   "BPK_LOADER_");
    assert_refused(bpk_mixer_open(NULL, NULL, &(bpk_mixer_options){sizeof(bpk_mixer_options), .flags = 1ull << 40},
                                  &mixer, &error),
                   "BPK_MIXER_");
    assert_refused(bpk_image_decode(rig->pack, bpk_file_find(rig->pack, "i.bmp"), 2, pixel, 4, &error), "BPK_IMAGE_");
    assert_refused(bpk_animation_draw(rig->chart, rig->loader, 0, 4, pixel, 1, 1, &error), "BPK_DRAW_");
    assert_ok(bpk_writer_open(write_nowhere, NULL, NULL, &writer, &error));
    assert_refused(bpk_writer_add(writer, 0x8000, "x", "", 0, 2, &error), "BPK_WRITE_");
    bpk_writer_close(writer);
}

static void a_chart_goes_only_with_its_own_pack_and_loader(void **state) {
    const mixer_rig *rig = *state;
    mixer_rig other;
    rig_create(&other, "#WAV01 a.wav\n#00001:01");
    rig_add_tone(&other, "a.wav", 0, 0.5, RATE, 2);
    song_add_text(&other.song, "b.bms", "#BPM 120");
    song_add_image(&other.song, "i.bmp", 1, 1, 1);
    rig_open(&other, (bpk_mixer_options){0});
    bpk_loader *loader;
    bpk_mixer *mixer;
    uint8_t pixel[4];
    assert_refused(bpk_loader_start(rig->pack, other.chart, NULL, &loader, &error), "different packs");
    assert_refused(bpk_chart_ranges(rig->pack, other.chart, NULL, NULL, 0, &(size_t){0}, &error), "different packs");
    assert_refused(bpk_mixer_open(rig->chart, other.loader, NULL, &mixer, &error), "different packs");
    assert_refused(bpk_animation_draw(rig->chart, other.loader, 0, 0, pixel, 1, 1, &error), "different packs");
    assert_refused(bpk_mixer_open(rig->chart, NULL, NULL, &mixer, &error), "needs its loader");
    rig_close(&other);

    const uint32_t drawn = bpk_chart_get_info(rig->chart)->draws[0];
    const struct {
        const char *name;
        uint32_t draw;
        bpk_result result;
    } loads[] = {
        {"a.bms", drawn, BPK_OK}, {"a.bms", drawn % 5 + 1, BPK_ERROR_ARGUMENT}, {"b.bms", 1, BPK_ERROR_ARGUMENT}};
    for (size_t i = 0; i < COUNT_OF(loads); i++) {
        bpk_chart *chart;
        bpk_chart_options options = {.struct_size = sizeof options, .draws = &loads[i].draw, .draw_count = 1};
        assert_ok(bpk_chart_load(rig->pack, loads[i].name, &options, &chart, &error));
        assert_int_equal(bpk_mixer_open(chart, rig->loader, NULL, &mixer, NULL), loads[i].result);
        bpk_mixer_close(mixer);
        bpk_chart_close(chart);
    }
}

/* 4096 by 4096 in one colour, run-length coded. */
static byte_buffer make_large_bmp(uint8_t blue) {
    const uint8_t header[58] = {
        'B', 'M', [10] = 58, [14] = 40, [19] = 16, [23] = 16, [26] = 1, [28] = 8, [30] = 1, [46] = 1, [54] = blue};
    byte_buffer bytes = {0};
    put_bytes(&bytes, header, sizeof header);
    for (int run = 0; run < 4096 * 33; run++) {
        put_u16(&bytes, run % 33 < 32 ? 128 : 0);
    }
    return bytes;
}

/* Five frames on a layer take two copies of 64 MiB each. The loader decodes none of them here. */
static void the_default_memory_limit_leaves_out_the_last_images(void **state) {
    (void)state;
    test_song song = song_create();
    char chart_text[512] = "#BPM 120\n#00007:0102030405\n";
    for (uint8_t id = 1; id <= 5; id++) {
        char name[16];
        (void)snprintf(name, sizeof name, "%u.bmp", id);
        (void)snprintf(chart_text + strlen(chart_text), 32, "#BMP0%u %s\n", id, name);
        song_add_file(&song, name, make_large_bmp(id));
    }
    song_add_text(&song, "a.bms", chart_text);
    bpk_pack *pack = song_pack(&song, BPK_PROFILE_COMPACT, BPK_LAYOUT_NESTED);
    assert_int_equal(bpk_pack_summary(pack)->decoded_size, 5 << 26);
    bpk_chart *chart;
    bpk_loader *loader;
    bpk_loader_options options = {.struct_size = sizeof options, .flags = BPK_LOADER_NO_THREADS};
    assert_ok(bpk_chart_load(pack, NULL, NULL, &chart, &error));
    assert_ok(bpk_loader_start(pack, chart, &options, &loader, &error));
    assert_int_equal(bpk_loader_images_left_out(loader), 1);
    bpk_loader_close(loader);
    bpk_chart_close(chart);
    bpk_pack_close(pack);
    song_remove(&song);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_no_options_the_mix_has_headroom_fades_and_is_limited),
        cmocka_unit_test(a_render_fades_a_restarted_slot_and_keeps_the_chart_s_own_level),
        cmocka_unit_test(options_without_their_size_are_refused),
        cmocka_unit_test(unknown_flags_and_modes_are_refused),
        cmocka_unit_test(a_chart_goes_only_with_its_own_pack_and_loader),
        cmocka_unit_test(the_default_memory_limit_leaves_out_the_last_images),
    };
    return cmocka_run_group_tests(tests, open_song, close_song);
}
