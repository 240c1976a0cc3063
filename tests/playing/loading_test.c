/* Loading for practice and previews, again, over a network, and within a window. These also run under
 * ThreadSanitizer. */
#include "tests/support/counted_heap.h"
#include "tests/support/support.h"

#include <stdatomic.h>
#include <stdio.h>

#define SECOND_US INT64_C(1000000)
#define SOUND_RATE 44100u
#define LONG_FRAMES (20 * SOUND_RATE)
#define IMAGE_COUNT 40u
#define IMAGE_SIZE (32u * 32 * 4)
#define SIZED .struct_size = sizeof(bpk_loader_options)

/* A pack behind a callback that counts what is read, and can fail or lack any byte. */
typedef struct served_song {
    test_song song;
    byte_buffer bytes;
    _Atomic bool *is_missing, *fails;
    _Atomic uint64_t bytes_read;
    bpk_pack *pack;
    bpk_chart *chart;
    bpk_loader *loader;
} served_song;

static bool is_any_set(_Atomic bool *flags, uint64_t offset, size_t size) {
    while (size > 0 && !flags[offset + size - 1]) {
        size--;
    }
    return size > 0;
}

static void set_all(_Atomic bool *flags, uint64_t offset, uint64_t size, bool value) {
    for (uint64_t i = offset; i < offset + size; i++) {
        atomic_store_explicit(&flags[i], value, memory_order_relaxed);
    }
}

static bool has_arrived(void *user, uint64_t offset, size_t size) {
    return !is_any_set(((served_song *)user)->is_missing, offset, size);
}

static bool read_served(void *user, uint64_t offset, void *buffer, size_t size) {
    served_song *served = user;
    memcpy(buffer, served->bytes.data + offset, size);
    served->bytes_read += size;
    return !is_any_set(served->fails, offset, size);
}

/* In a.bms a long Vorbis sound and a long WAV ring from 0 to 20 s, short ones come at 2, 12 and 16 s, and an image
 * every half second, beside one on a layer from 1 s on. b.bms has the long Vorbis sound and one of its own. */
static void write_song(const test_song *song) {
    char chart[4096] = "#BPM 120\n#WAV01 long.ogg\n#WAV02 long.wav\n#WAV03 early.ogg\n#WAV04 middle.ogg\n"
                       "#WAV05 late.ogg\n#00001:01\n#00001:02\n#00111:03\n#00611:04\n#00811:05\n#BMPZZ layer.png\n"
                       "#00007:00ZZ\n";
    for (uint32_t i = 0; i < IMAGE_COUNT; i++) {
        char name[16], slots[9] = "00000000";
        (void)snprintf(name, sizeof name, "%02u.bmp", i);
        song_add_image(song, name, 32, 32, i);
        slots[i % 4 * 2] = (char)('1' + i / 10);
        slots[i % 4 * 2 + 1] = (char)('0' + i % 10);
        size_t used = strlen(chart);
        (void)snprintf(chart + used, sizeof chart - used, "#BMP%u %s\n#%03u04:%s\n", 10 + i, name, i / 4, slots);
    }
    song_add_text(song, "a.bms", chart);
    song_add_text(song, "b.bms", "#BPM 120\n#WAV01 long.ogg\n#WAV02 other.ogg\n#00001:0102");
    song_add_image(song, "layer.png", 32, 32, 99);
    song_add_sound(song, "long.ogg", LONG_FRAMES, 1, 1);
    song_add_sound(song, "long.wav", LONG_FRAMES, 1, 2);
    static const char *const short_ones[] = {"early.ogg", "middle.ogg", "late.ogg", "other.ogg"};
    for (size_t i = 0; i < COUNT_OF(short_ones); i++) {
        song_add_sound(song, short_ones[i], 9000, 2, 3 + i);
    }
}

static int serve_song(void **state) {
    served_song *served = *state = calloc(1, sizeof *served);
    require(served);
    served->song = song_create();
    write_song(&served->song);
    bpk_pack_close(song_pack(&served->song, BPK_PROFILE_COMPACT, BPK_LAYOUT_NESTED));
    served->bytes = read_whole_file(served->song.pack_path);
    served->is_missing = calloc(served->bytes.size, sizeof *served->is_missing);
    served->fails = calloc(served->bytes.size, sizeof *served->fails);
    return 0;
}

static int remove_song(void **state) {
    served_song *served = *state;
    song_remove(&served->song);
    bpki_buffer_free(&served->bytes);
    free((void *)served->is_missing);
    free((void *)served->fails);
    free(served);
    return 0;
}

static bpk_result open_served(served_song *served, bpk_error *error) {
    bpk_open_options options = {.struct_size = sizeof options, .has_arrived = has_arrived};
    return bpk_pack_open_callback(read_served, served, served->bytes.size, &options, &served->pack, error);
}

static int open_pack(void **state) {
    served_song *served = *state;
    set_all(served->is_missing, 0, served->bytes.size, false);
    assert_ok(open_served(served, &error));
    assert_ok(bpk_chart_load(served->pack, "a.bms", NULL, &served->chart, &error));
    served->loader = NULL;
    return 0;
}

static int close_pack(void **state) {
    served_song *served = *state;
    bpk_loader_close(served->loader);
    bpk_chart_close(served->chart);
    bpk_pack_close(served->pack);
    return 0;
}

static void start(served_song *served, bpk_loader_options options) {
    bpk_loader_close(served->loader);
    options.struct_size = sizeof options;
    assert_ok(bpk_loader_start(served->pack, served->chart, &options, &served->loader, &error));
}

static uint64_t frames_of(const served_song *served, const char *name) {
    uint64_t frames;
    bpk_loader_sound(served->loader, bpk_file_find(served->pack, name), &frames);
    return frames;
}

static const uint8_t *image_of(const served_song *served, uint32_t number) {
    char name[16];
    (void)snprintf(name, sizeof name, "%02u.bmp", number);
    return bpk_loader_image(served->loader, bpk_file_find(served->pack, name), 0);
}

static void assert_image_is_right(const served_song *served, uint32_t number) {
    byte_buffer expected = make_pixels(32, 32, number);
    require(image_of(served, number));
    assert_memory_equal(image_of(served, number), expected.data, IMAGE_SIZE);
    bpki_buffer_free(&expected);
}

/* A part is mixed at a rate that makes the mixer read to each side of every frame. The whole has no such edges. */
static byte_buffer mix(const served_song *served, const bpk_loader *loader, int64_t from_us, int64_t to_us) {
    uint32_t rate = to_us - from_us == 20 * SECOND_US ? SOUND_RATE : 16000;
    bpk_mixer *mixer;
    bpk_mixer_options options = {
        .struct_size = sizeof options, .sample_rate = rate, .flags = BPK_MIXER_AUTOPLAY, .format = BPK_SAMPLES_F32};
    assert_ok(bpk_mixer_open(served->chart, loader, &options, &mixer, &error));
    bpk_mixer_seek(mixer, from_us);
    byte_buffer frames = {0};
    size_t count = (size_t)((to_us - from_us) * rate / SECOND_US);
    bpk_mixer_mix(mixer, buffer_extend(&frames, count * 2 * sizeof(float)), count);
    bpk_mixer_close(mixer);
    return frames;
}

static void assert_plays_as_a_whole_load(served_song *served, int64_t from_us, int64_t to_us) {
    bpk_pack *pack;
    bpk_loader *whole;
    assert_ok(bpk_pack_open_file(served->song.pack_path, NULL, &pack, &error));
    assert_ok(bpk_loader_start(pack, served->chart, NULL, &whole, &error));
    assert_ok(bpk_loader_wait(whole, BPK_TIME_ALL, &error));
    byte_buffer expected = mix(served, whole, from_us, to_us), heard = mix(served, served->loader, from_us, to_us);
    assert_memory_equal(heard.data, expected.data, expected.size);
    bpki_buffer_free(&expected);
    bpki_buffer_free(&heard);
    bpk_loader_close(whole);
    bpk_pack_close(pack);
}

static void a_later_start_loads_what_rings_and_shows_there_first_and_the_rest_last(void **state) {
    served_song *served = *state;
    start(served, (bpk_loader_options){.flags = BPK_LOADER_NO_THREADS, .start_us = 12100000});
    assert_int_equal(bpk_loader_ready_us(served->loader), 12100000);
    assert_ok(bpk_loader_wait(served->loader, 13 * SECOND_US, &error));
    assert_plays_as_a_whole_load(served, 12100000, 13 * SECOND_US);
    assert_image_is_right(served, 24);
    assert_non_null(bpk_loader_image(served->loader, bpk_file_find(served->pack, "layer.png"), 0));
    assert_true(!image_of(served, 23) && frames_of(served, "early.ogg") == 0 && frames_of(served, "late.ogg") == 0);
    assert_true(frames_of(served, "long.ogg") == 0 && bpk_loader_progress(served->loader) < 0.12);
    assert_ok(bpk_loader_wait(served->loader, BPK_TIME_ALL, &error));
    assert_true(frames_of(served, "long.ogg") == LONG_FRAMES && bpk_loader_progress(served->loader) == 1);
    assert_image_is_right(served, 0);
    assert_plays_as_a_whole_load(served, 0, 20 * SECOND_US);
}

static void an_end_loads_only_that_stretch_and_a_restart_the_rest(void **state) {
    served_song *served = *state;
    served->bytes_read = 0;
    start(served, (bpk_loader_options){.start_us = 11 * SECOND_US, .end_us = 13 * SECOND_US});
    assert_ok(bpk_loader_wait(served->loader, BPK_TIME_ALL, &error));
    assert_true(served->bytes_read < served->bytes.size / 3 && frames_of(served, "late.ogg") == 0);
    assert_plays_as_a_whole_load(served, 11 * SECOND_US, 13 * SECOND_US);
    assert_ok(bpk_loader_restart(served->loader, served->chart, NULL, &error));
    assert_ok(bpk_loader_wait(served->loader, BPK_TIME_ALL, &error));
    assert_plays_as_a_whole_load(served, 0, 20 * SECOND_US);
    bpk_loader_options backwards = {SIZED, .start_us = 2, .end_us = 1};
    assert_int_equal(bpk_loader_restart(served->loader, served->chart, &backwards, NULL), BPK_ERROR_ARGUMENT);
    assert_int_equal(bpk_loader_wait(served->loader, 0, NULL), BPK_ERROR_CANCELLED);
}

static const bpk_chunk *chunk_of(const served_song *served, const char *name) {
    const uint16_t sound_type = 0x0012;
    return bpk_reader_find(bpk_pack_reader(served->pack), NULL, sound_type, name);
}

static void another_chart_decodes_only_what_is_new(void **state) {
    served_song *served = *state;
    start(served, (bpk_loader_options){.flags = BPK_LOADER_NO_TRANSPARENT_LAYERS});
    assert_ok(bpk_loader_wait(served->loader, BPK_TIME_ALL, &error));
    bpk_chart *other;
    assert_ok(bpk_chart_load(served->pack, "b.bms", NULL, &other, &error));
    served->bytes_read = 0;
    assert_ok(bpk_loader_restart(served->loader, other, NULL, &error));
    assert_int_equal(frames_of(served, "long.ogg"), LONG_FRAMES);
    assert_ok(bpk_loader_wait(served->loader, BPK_TIME_ALL, &error));
    assert_int_equal(frames_of(served, "other.ogg"), 9000);
    assert_in_range(served->bytes_read, 1, chunk_of(served, "other.ogg")->stored_size);
    bpk_chart_close(other);

    served->bytes_read = 0;
    assert_ok(bpk_loader_restart(served->loader, served->chart, NULL, &error));
    assert_ok(bpk_loader_wait(served->loader, BPK_TIME_ALL, &error));
    assert_int_equal(served->bytes_read, 0);
    bpk_file_id layer = bpk_file_find(served->pack, "layer.png");
    assert_int_equal(bpk_loader_image(served->loader, layer, BPK_IMAGE_BLACK_TRANSPARENT)[3], 0);
    assert_plays_as_a_whole_load(served, 0, 3 * SECOND_US);
}

static void a_failed_read_is_tried_again_from_where_it_stopped(void **state) {
    served_song *served = *state;
    const bpk_chunk *sound = chunk_of(served, "long.wav");
    uint64_t middle = sound->offset + sound->stored_size / 2;
    for (uint32_t flags = 0; flags <= BPK_LOADER_NO_THREADS; flags++) {
        served->fails[middle] = true;
        start(served, (bpk_loader_options){.threads = 3, .flags = flags});
        bpk_error failure;
        assert_int_equal(bpk_loader_wait(served->loader, BPK_TIME_ALL, &failure), BPK_ERROR_IO);
        assert_string_equal(failure.name, "long.wav");
        assert_true(frames_of(served, "long.wav") < LONG_FRAMES && bpk_loader_progress(served->loader) == 1);
        served->fails[middle] = false;
        served->bytes_read = 0;
        bpk_loader_retry(served->loader);
        assert_ok(bpk_loader_wait(served->loader, BPK_TIME_ALL, &error));
        assert_true(served->bytes_read < sound->stored_size * 3 / 4);
        assert_plays_as_a_whole_load(served, 8 * SECOND_US, 12 * SECOND_US);
    }
}

/* Returns how many bytes that is. */
static uint64_t deliver(served_song *served, int64_t start_us, int64_t end_us) {
    bpk_loader_options stretch = {SIZED, .start_us = start_us, .end_us = end_us};
    bpk_range ranges[64];
    size_t count, all;
    assert_ok(bpk_chart_ranges(served->pack, served->chart, &stretch, NULL, 0, &all, &error));
    assert_ok(bpk_chart_ranges(served->pack, served->chart, &stretch, ranges, COUNT_OF(ranges), &count, &error));
    require(count == all && count <= COUNT_OF(ranges));
    uint64_t size = 0;
    for (size_t i = 0; i < count; i++) {
        assert_true(i == 0 || ranges[i].offset >= ranges[i - 1].offset + ranges[i - 1].size + 4096);
        set_all(served->is_missing, ranges[i].offset, ranges[i].size, false);
        size += ranges[i].size;
    }
    bpk_loader_retry(served->loader);
    return size;
}

static void a_chart_s_ranges_are_enough_and_missing_bytes_fail_nothing(void **state) {
    served_song *served = *state;
    for (int round = 0; round < 4; round++) {
        int64_t start_us = round < 2 ? 0 : 11 * SECOND_US, end_us = start_us + 3 * SECOND_US;
        set_all(served->is_missing, 0, served->bytes.size, true);
        start(served, (bpk_loader_options){.flags = round % 2 ? BPK_LOADER_NO_THREADS : 0, .start_us = start_us});
        assert_int_equal(bpk_loader_wait(served->loader, end_us, NULL), BPK_ERROR_NOT_YET);
        assert_int_equal(bpk_loader_ready_us(served->loader), start_us);
        assert_true(deliver(served, start_us, end_us) < served->bytes.size / 3);
        assert_ok(bpk_loader_wait(served->loader, end_us, &error));
        assert_plays_as_a_whole_load(served, start_us, end_us);
        assert_int_equal(bpk_loader_wait(served->loader, BPK_TIME_ALL, NULL), BPK_ERROR_NOT_YET);
        assert_ok(bpk_loader_wait(served->loader, -1, &error));
        deliver(served, 0, 0);
        assert_ok(bpk_loader_wait(served->loader, BPK_TIME_ALL, &error));
        assert_int_equal(frames_of(served, "long.wav"), LONG_FRAMES);
    }
}

static void a_pack_and_a_chart_open_once_their_bytes_are_there(void **state) {
    served_song *served = *state;
    bpk_pack *opened = served->pack;
    bpk_chart *chart;
    set_all(served->is_missing, 0, served->bytes.size, true);
    assert_int_equal(bpk_chart_load(opened, NULL, NULL, &chart, NULL), BPK_ERROR_NOT_YET);
    assert_int_equal(open_served(served, NULL), BPK_ERROR_NOT_YET);
    set_all(served->is_missing, 0, served->bytes.size - 1, false);
    assert_int_equal(open_served(served, NULL), BPK_ERROR_NOT_YET);
    served->pack = opened;
    assert_ok(bpk_chart_load(opened, NULL, NULL, &chart, &error));
    bpk_chart_close(chart);
}

static void assert_window_holds(served_song *served, int64_t time_us, uint32_t first, uint32_t last) {
    assert_ok(bpk_loader_set_time(served->loader, time_us, &error));
    assert_ok(bpk_loader_wait(served->loader, BPK_TIME_ALL, &error));
    for (uint32_t number = 0; number < IMAGE_COUNT; number++) {
        if (number >= first && number <= last) {
            assert_image_is_right(served, number);
        } else {
            assert_null(image_of(served, number));
        }
    }
}

static void a_window_holds_only_the_images_about_to_be_shown(void **state) {
    served_song *served = *state;
    const uint64_t sounds = 2 * LONG_FRAMES * 2 + 3 * 9000 * 4, five_images_and_a_keyed_layer = 7 * IMAGE_SIZE;
    for (uint32_t flags = 0; flags <= BPK_LOADER_NO_THREADS; flags++) {
        start(served, (bpk_loader_options){.flags = flags,
                                           .memory_limit = sounds + five_images_and_a_keyed_layer,
                                           .image_window_us = 2 * SECOND_US});
        for (uint32_t shown = 0; shown < IMAGE_COUNT; shown++) {
            assert_window_holds(served, shown * SECOND_US / 2 + 1000, shown, shown + 4);
        }
        assert_window_holds(served, 3 * SECOND_US, 6, 10);
        bpk_file_id layer = bpk_file_find(served->pack, "layer.png");
        assert_int_equal(bpk_loader_image(served->loader, layer, BPK_IMAGE_BLACK_TRANSPARENT)[3], 0);
    }
    bpk_loader_options tight = {SIZED, .memory_limit = sounds + 3 * IMAGE_SIZE, .image_window_us = 2 * SECOND_US};
    assert_ok(bpk_loader_restart(served->loader, served->chart, &tight, &error));
    assert_int_equal(bpk_loader_images_left_out(served->loader), 3); /* of five, and the layer's two copies */
    assert_window_holds(served, 0, 0, 2);
    assert_ok(bpk_loader_restart(served->loader, served->chart, NULL, &error));
    assert_window_holds(served, 0, 0, IMAGE_COUNT);
}

static void images_that_pass_the_limit_are_left_out_and_a_window_then_shows_them(void **state) {
    served_song *served = *state;
    const uint64_t limit = 2 * LONG_FRAMES * 2 + 3 * 9000 * 4 + 12 * IMAGE_SIZE;
    start(served, (bpk_loader_options){.memory_limit = limit});
    assert_int_equal(bpk_loader_images_left_out(served->loader), IMAGE_COUNT - 10); /* The layer takes two places. */
    assert_window_holds(served, 0, 0, 9);
    assert_true(bpk_loader_progress(served->loader) == 1);
    assert_plays_as_a_whole_load(served, 15 * SECOND_US, 17 * SECOND_US);

    served->bytes_read = 0;
    bpk_loader_options options = {SIZED, .memory_limit = limit};
    assert_ok(bpk_loader_restart(served->loader, served->chart, &options, &error));
    assert_window_holds(served, 0, 0, 9);
    assert_int_equal(served->bytes_read, 0);

    options.image_window_us = SECOND_US;
    assert_ok(bpk_loader_restart(served->loader, served->chart, &options, &error));
    assert_window_holds(served, 15 * SECOND_US, 30, 32);
    assert_int_equal(bpk_loader_images_left_out(served->loader), 0);
}

static served_song *served_with(served_song *served, bpk_loader_options options) {
    set_all(served->is_missing, 0, served->bytes.size, true);
    options.flags |= BPK_LOADER_NO_THREADS;
    start(served, options);
    return served;
}

/* Delivers what the loader asks for, and returns how many bytes that is. */
static uint64_t deliver_to_loader(served_song *served) {
    bpk_range ranges[64];
    size_t count;
    assert_ok(bpk_loader_ranges(served->loader, served->chart, 0, BPK_TIME_ALL, ranges, 64, &count, &error));
    require(count <= COUNT_OF(ranges));
    uint64_t size = 0;
    for (size_t i = 0; i < count; i++) {
        set_all(served->is_missing, ranges[i].offset, ranges[i].size, false);
        size += ranges[i].size;
    }
    bpk_loader_retry(served->loader);
    return size;
}

static void a_loader_s_ranges_lack_the_images_that_it_has_no_room_for(void **state) {
    served_song *served = *state;
    const uint64_t sounds = 2 * LONG_FRAMES * 2 + 3 * 9000 * 4;
    uint64_t all = deliver(served_with(served, (bpk_loader_options){0}), 0, 0);
    assert_int_equal(deliver_to_loader(served), all);
    uint64_t no_images = deliver_to_loader(served_with(served, (bpk_loader_options){.flags = BPK_LOADER_NO_IMAGES}));

    uint64_t some =
        deliver_to_loader(served_with(served, (bpk_loader_options){.memory_limit = sounds + 12 * IMAGE_SIZE}));
    assert_true(some > no_images && some < all);
    assert_window_holds(served, 0, 0, 9);

    bpk_loader_options window = {.memory_limit = sounds + IMAGE_SIZE - 1, .image_window_us = SECOND_US};
    assert_int_equal(deliver_to_loader(served_with(served, window)), no_images);
    assert_ok(bpk_loader_wait(served->loader, BPK_TIME_ALL, &error));
}

static void what_an_earlier_chart_left_behind_makes_way_for_sounds(void **state) {
    served_song *served = *state;
    bpk_loader_options options = {SIZED, .memory_limit = 2 * LONG_FRAMES * 2 + 3 * 9000 * 4 + IMAGE_SIZE};
    start(served, options);
    bpk_chart *other;
    assert_ok(bpk_chart_load(served->pack, "b.bms", NULL, &other, &error));
    assert_ok(bpk_loader_restart(served->loader, other, &options, &error));
    assert_ok(bpk_loader_wait(served->loader, BPK_TIME_ALL, &error));
    assert_true(frames_of(served, "other.ogg") == 9000 && frames_of(served, "long.ogg") == LONG_FRAMES);
    assert_int_equal(frames_of(served, "long.wav"), 0);
    bpk_chart_close(other);
}

static void a_window_can_move_while_its_images_are_being_decoded(void **state) {
    served_song *served = *state;
    start(served, (bpk_loader_options){.threads = 3, .image_window_us = SECOND_US});
    uint64_t seed = 1;
    for (int turn = 0; turn < 3000; turn++) {
        uint32_t shown = random_below(&seed, IMAGE_COUNT);
        assert_ok(bpk_loader_set_time(served->loader, shown * SECOND_US / 2, &error));
        if (turn % 3 == 0) {
            assert_ok(bpk_loader_wait(served->loader, shown * SECOND_US / 2, &error));
            assert_image_is_right(served, shown);
        }
    }
}

static bpk_result load_in_every_way(const bpk_pack *pack, const bpk_chart *chart) {
    bpk_loader_options options = {SIZED, .flags = BPK_LOADER_NO_THREADS, .end_us = SECOND_US,
                                  .image_window_us = SECOND_US};
    bpk_loader *loader = NULL;
    bpk_result result = bpk_chart_ranges(pack, chart, &options, NULL, 0, &(size_t){0}, NULL);
    if (result == BPK_OK) {
        result = bpk_loader_start(pack, chart, &options, &loader, NULL);
    }
    options.end_us = 0;
    if (result == BPK_OK) {
        result = bpk_loader_restart(loader, chart, &options, NULL);
    }
    if (result == BPK_OK) {
        result = bpk_loader_set_time(loader, 5 * SECOND_US, NULL);
    }
    bpk_loader_close(loader);
    return result;
}

static void each_allocation_of_a_plan_can_fail_without_a_leak(void **state) {
    const served_song *served = *state;
    counted_heap heap = {0};
    bpk_allocator allocator = allocator_of(&heap);
    bpk_pack *pack;
    assert_ok(bpk_pack_open_file(served->song.pack_path,
                                 &(bpk_open_options){.struct_size = sizeof(bpk_open_options), .allocator = &allocator},
                                 &pack, &error));
    uint32_t live_before = heap.live;
    do {
        heap.calls = 0;
        heap.failing_call++;
        bpk_result result = load_in_every_way(pack, served->chart);
        assert_int_equal(result, heap.calls >= heap.failing_call ? BPK_ERROR_MEMORY : BPK_OK);
        assert_int_equal(heap.live, live_before);
    } while (heap.calls >= heap.failing_call);
    assert_true(heap.failing_call > 15);
    bpk_pack_close(pack);
}

#define WITH_PACK(test) cmocka_unit_test_setup_teardown(test, open_pack, close_pack)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_PACK(a_later_start_loads_what_rings_and_shows_there_first_and_the_rest_last),
        WITH_PACK(an_end_loads_only_that_stretch_and_a_restart_the_rest),
        WITH_PACK(another_chart_decodes_only_what_is_new),
        WITH_PACK(a_failed_read_is_tried_again_from_where_it_stopped),
        WITH_PACK(a_chart_s_ranges_are_enough_and_missing_bytes_fail_nothing),
        WITH_PACK(a_pack_and_a_chart_open_once_their_bytes_are_there),
        WITH_PACK(a_window_holds_only_the_images_about_to_be_shown),
        WITH_PACK(images_that_pass_the_limit_are_left_out_and_a_window_then_shows_them),
        WITH_PACK(a_loader_s_ranges_lack_the_images_that_it_has_no_room_for),
        WITH_PACK(what_an_earlier_chart_left_behind_makes_way_for_sounds),
        WITH_PACK(each_allocation_of_a_plan_can_fail_without_a_leak),
        WITH_PACK(a_window_can_move_while_its_images_are_being_decoded),
    };
    return cmocka_run_group_tests(tests, serve_song, remove_song);
}
