/* The loader, and the mixer running beside it. These also run under ThreadSanitizer. */
#include "chunkspec/format.h"
#include "tests/support/support.h"

#include <pthread.h>
#include <stdatomic.h>

#define LONG_FRAMES (6 * 44100u)

typedef struct loading_song {
    test_song song;
    bpk_pack *pack;
    bpk_chart *chart;
    bpk_loader *loader;
} loading_song;

/* A long sound from the start, a sound at 2 s under two names, an image at 4 s, and sounds at 8 s. */
static loading_song open_song(bpk_profile profile) {
    loading_song open = {.song = song_create()};
    song_add_text(
        &open.song, "a.bms",
        "#BPM 120\n#WAV01 long.ogg\n#WAV02 two.wav\n#WAV03 twin.wav\n#WAV04 x.ogg\n#WAV05 y.ogg\n#WAV06 unused.wav\n"
        "#WAV07 gone.wav\n#BMP01 i.png\n#BMP02 "
        "base.bmp\n#00001:01\n#00111:0203\n#00207:01\n#00204:02\n#00412:04\n#00413:05\n#00414:07");
    song_add_sound(&open.song, "long.ogg", LONG_FRAMES, 2, 1);
    song_add_sound(&open.song, "two.wav", 1000, 1, 2);
    song_add_sound(&open.song, "twin.wav", 1000, 1, 2);
    song_add_sound(&open.song, "x.ogg", 5000, 2, 3);
    song_add_sound(&open.song, "y.ogg", 5000, 2, 4);
    song_add_sound(&open.song, "unused.wav", 1000, 1, 5);
    song_add_image(&open.song, "i.png", 4, 4, 6);
    song_add_image(&open.song, "base.bmp", 4, 4, 7);
    open.pack = song_pack(&open.song, profile, BPK_LAYOUT_NESTED);
    assert_ok(bpk_chart_load(open.pack, NULL, NULL, &open.chart, &error));
    return open;
}

static void start(loading_song *open, bpk_loader_options options) {
    options.struct_size = sizeof options;
    assert_ok(bpk_loader_start(open->pack, open->chart, &options, &open->loader, &error));
}

static void close_song(loading_song *open) {
    bpk_loader_close(open->loader);
    bpk_chart_close(open->chart);
    bpk_pack_close(open->pack);
    song_remove(&open->song);
}

static uint64_t frames_ready(const loading_song *open, const char *name) {
    uint64_t frames;
    const int16_t *samples = bpk_loader_sound(open->loader, bpk_file_find(open->pack, name), &frames);
    assert_true((samples != NULL) == (frames > 0));
    return frames;
}

static void assert_all_loaded(const loading_song *open) {
    assert_true(bpk_loader_ready_us(open->loader) == BPK_TIME_ALL && bpk_loader_progress(open->loader) == 1);
    const bpk_file_info *info;
    for (bpk_file_id id = 1; (info = bpk_file_get_info(open->pack, id)); id++) {
        uint64_t frames;
        const void *loaded = info->kind == BPK_FILE_SOUND ? (const void *)bpk_loader_sound(open->loader, id, &frames)
                                                          : bpk_loader_image(open->loader, id, 0);
        void *expected = malloc(info->decoded_size);
        assert_ok(info->kind == BPK_FILE_SOUND
                      ? bpk_sound_decode(open->pack, id, BPK_SAMPLES_S16, expected, info->decoded_size, &error)
                      : bpk_image_decode(open->pack, id, 0, expected, info->decoded_size, &error));
        assert_true(strcmp(info->name, "unused.wav") == 0
                        ? !loaded
                        : loaded && memcmp(loaded, expected, info->decoded_size) == 0);
        free(expected);
    }
}

static void loading_follows_the_chart_and_hands_over_the_start_of_a_long_sound(void **state) {
    (void)state;
    loading_song open = open_song(BPK_PROFILE_COMPACT);
    start(&open, (bpk_loader_options){.flags = BPK_LOADER_NO_THREADS});
    assert_true(bpk_loader_ready_us(open.loader) == 0 && bpk_loader_progress(open.loader) == 0);
    assert_ok(bpk_loader_wait(open.loader, -1, &error));
    assert_int_equal(frames_ready(&open, "long.ogg"), 0);
    assert_ok(bpk_loader_wait(open.loader, 2000000, &error));
    assert_in_range(frames_ready(&open, "long.ogg"), 2 * 44100, 3 * 44100);
    assert_int_equal(frames_ready(&open, "two.wav"), 1000);
    assert_int_equal(frames_ready(&open, "x.ogg"), 0);
    assert_null(bpk_loader_image(open.loader, bpk_file_find(open.pack, "i.png"), 0));
    for (double progress = 0; bpk_loader_work(open.loader); progress = bpk_loader_progress(open.loader)) {
        assert_true(bpk_loader_progress(open.loader) > progress);
        double ready_frames = (double)bpk_loader_ready_us(open.loader) * 44100 / 1e6;
        assert_true(frames_ready(&open, "long.ogg") == LONG_FRAMES ||
                    (double)frames_ready(&open, "long.ogg") >= ready_frames);
    }
    assert_all_loaded(&open);
    uint64_t frames;
    assert_ptr_equal(bpk_loader_sound(open.loader, bpk_file_find(open.pack, "two.wav"), &frames),
                     bpk_loader_sound(open.loader, bpk_file_find(open.pack, "twin.wav"), &frames));
    assert_null(bpk_loader_sound(open.loader, BPK_NO_FILE, &frames));
    close_song(&open);
}

typedef struct audio_thread {
    bpk_mixer *mixer;
    _Atomic bool stop;
} audio_thread;

static void *play(void *argument) {
    audio_thread *audio = argument;
    for (int16_t samples[2 * 256]; !audio->stop;) {
        bpk_mixer_seek(audio->mixer, 2000000);
        bpk_mixer_mix(audio->mixer, samples, 256);
    }
    return NULL;
}

static void *work(void *loader) {
    while (bpk_loader_work(loader)) {
    }
    return NULL;
}

static void threads_load_while_the_audio_plays_in_both_profiles(void **state) {
    (void)state;
    for (int round = 0; round < 4; round++) {
        loading_song open = open_song(round % 2 ? BPK_PROFILE_INSTANT : BPK_PROFILE_COMPACT);
        start(&open, (bpk_loader_options){.threads = 3, .flags = round < 2 ? 0 : BPK_LOADER_NO_THREADS});
        audio_thread audio = {0};
        assert_ok(bpk_mixer_open(open.chart, open.loader, NULL, &audio.mixer, &error));
        pthread_t threads[3];
        for (size_t i = 0; i < COUNT_OF(threads); i++) {
            assert_int_equal(pthread_create(&threads[i], NULL, i ? work : play, i ? (void *)open.loader : &audio), 0);
        }
        for (int64_t time_us = 0; time_us < 9000000; time_us += 100000) {
            assert_ok(bpk_loader_wait(open.loader, time_us, &error));
            assert_true(bpk_loader_ready_us(open.loader) > time_us);
            bpk_mixer_trigger(audio.mixer, 4);
        }
        assert_ok(bpk_loader_wait(open.loader, BPK_TIME_ALL, &error));
        audio.stop = true;
        for (size_t i = 0; i < COUNT_OF(threads); i++) {
            pthread_join(threads[i], NULL);
        }
        assert_all_loaded(&open);
        bpk_mixer_close(audio.mixer);
        close_song(&open);
    }
}

static void the_memory_limit_is_applied_up_front_and_an_instant_pack_needs_none(void **state) {
    (void)state;
    const uint64_t needed = LONG_FRAMES * 4 + 1000 * 2 + 2 * 5000 * 4;
    loading_song open = open_song(BPK_PROFILE_COMPACT);
    bpk_error refusal;
    assert_int_equal(
        bpk_loader_start(open.pack, open.chart,
                         &(bpk_loader_options){.struct_size = sizeof(bpk_loader_options), .memory_limit = needed - 1},
                         &open.loader, &refusal),
        BPK_ERROR_LIMIT);
    assert_non_null(strstr(refusal.message, "memory limit"));
    start(&open, (bpk_loader_options){.memory_limit = needed});
    assert_int_equal(bpk_loader_images_left_out(open.loader), 2);
    close_song(&open);
    open = open_song(BPK_PROFILE_INSTANT);
    start(&open, (bpk_loader_options){.memory_limit = 1, .flags = BPK_LOADER_NO_TRANSPARENT_LAYERS});
    assert_ok(bpk_loader_wait(open.loader, BPK_TIME_ALL, &error));
    const void *view;
    assert_ok(bpk_media_view(open.pack, bpk_file_find(open.pack, "i.png"), &view, &error));
    assert_ptr_equal(bpk_loader_image(open.loader, bpk_file_find(open.pack, "i.png"), 0), view);
    close_song(&open);
}

static void layers_get_a_transparent_copy_and_images_can_be_left_out(void **state) {
    (void)state;
    for (int profile = BPK_PROFILE_COMPACT; profile <= BPK_PROFILE_INSTANT; profile++) {
        loading_song open = open_song((bpk_profile)profile);
        bpk_file_id layer = bpk_file_find(open.pack, "i.png");
        start(&open, (bpk_loader_options){0});
        assert_ok(bpk_loader_wait(open.loader, BPK_TIME_ALL, &error));
        assert_all_loaded(&open);
        const uint8_t *keyed = bpk_loader_image(open.loader, layer, BPK_IMAGE_BLACK_TRANSPARENT);
        assert_true(keyed[3] == 0 && keyed[7] == 255);
        assert_null(bpk_loader_image(open.loader, bpk_file_find(open.pack, "base.bmp"), BPK_IMAGE_BLACK_TRANSPARENT));
        bpk_loader_close(open.loader);
        start(&open, (bpk_loader_options){.flags = BPK_LOADER_NO_IMAGES});
        assert_ok(bpk_loader_wait(open.loader, BPK_TIME_ALL, &error));
        assert_null(bpk_loader_image(open.loader, layer, 0));
        close_song(&open);
    }
}

static void cancelling_keeps_what_is_ready(void **state) {
    (void)state;
    loading_song open = open_song(BPK_PROFILE_COMPACT);
    start(&open, (bpk_loader_options){.flags = BPK_LOADER_NO_THREADS});
    assert_ok(bpk_loader_wait(open.loader, 2000000, &error));
    bpk_loader_cancel(open.loader);
    assert_false(bpk_loader_work(open.loader));
    assert_int_equal(bpk_loader_wait(open.loader, BPK_TIME_ALL, NULL), BPK_ERROR_CANCELLED);
    assert_ok(bpk_loader_wait(open.loader, 2000000, &error));
    assert_int_equal(frames_ready(&open, "two.wav"), 1000);
    for (int round = 0; round < 20; round++) {
        bpk_loader_close(open.loader);
        start(&open, (bpk_loader_options){.threads = 4});
    }
    close_song(&open);
}

static void a_damaged_sound_is_named_and_the_rest_still_loads(void **state) {
    (void)state;
    loading_song open = open_song(BPK_PROFILE_COMPACT);
    byte_buffer bytes = read_whole_file(open.song.pack_path);
    bytes.data[bpk_reader_find(bpk_pack_reader(open.pack), NULL, CHUNK_SOUND, "x.ogg")->offset + 20] ^= 1;
    write_whole_file(open.song.pack_path, bytes.data, bytes.size);
    start(&open, (bpk_loader_options){0});
    bpk_error failure;
    assert_int_equal(bpk_loader_wait(open.loader, BPK_TIME_ALL, &failure), BPK_ERROR_CORRUPT);
    assert_string_equal(failure.name, "x.ogg");
    assert_int_equal(frames_ready(&open, "x.ogg"), 0);
    assert_int_equal(frames_ready(&open, "y.ogg"), 5000);
    bpki_buffer_free(&bytes);
    close_song(&open);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loading_follows_the_chart_and_hands_over_the_start_of_a_long_sound),
        cmocka_unit_test(threads_load_while_the_audio_plays_in_both_profiles),
        cmocka_unit_test(the_memory_limit_is_applied_up_front_and_an_instant_pack_needs_none),
        cmocka_unit_test(layers_get_a_transparent_copy_and_images_can_be_left_out),
        cmocka_unit_test(cancelling_keeps_what_is_ready),
        cmocka_unit_test(a_damaged_sound_is_named_and_the_rest_still_loads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
