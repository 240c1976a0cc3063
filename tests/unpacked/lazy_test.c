/* When the files of a song that is not packed are read, and what follows for a loader and a mixer. A file that has been
 * deleted shows whether it had been read by then. */
#include <bmspack/song.h>

#include "tests/support/counted_heap.h"
#include "tests/support/support.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define SECOND INT64_C(1000000)
#define RATE 44100u
#define SOUND_SIZE (RATE * 2u)
#define IMAGE_SIZE (64u * 64u * 4u)

/* A measure lasts 2 s. Each sound lasts 1 s. */
static const char chart_text[] = "#BPM 120\n#WAV01 early.wav\n#WAV02 late.ogg\n#WAV03 unplayed.wav\n#BMP01 early.png\n"
                                 "#BMP02 late.bmp\n#STAGEFILE cover.png\n#00001:01\n#00004:01\n#01001:02\n#01004:02\n";

typedef struct game {
    test_song song;
    byte_buffer findings; /* "file: message" lines */
    bpk_pack *pack;
    bpk_chart *chart;
    bpk_loader *loader;
} game;

static void hear(void *user, const bpk_finding *finding) {
    byte_buffer *findings = &((game *)user)->findings;
    put_bytes(findings, finding->file, strlen(finding->file));
    put_bytes(findings, ": ", 2);
    put_bytes(findings, finding->message, strlen(finding->message));
    put_u8(findings, '\n');
}

static bool has_heard(game *playing, const char *text) {
    return playing->findings.size > 0 && memmem(playing->findings.data, playing->findings.size, text, strlen(text));
}

static int make_song(void **state) {
    game *playing = *state = calloc(1, sizeof *playing);
    playing->song = song_create();
    song_add_text(&playing->song, "a.bms", chart_text);
    song_add_text(&playing->song, "b.bms", "#TITLE B\n#BMP01 picture.dat\n#WAV01 gone.wav\n#00104:01\n#00111:01\n");
    song_add_sound(&playing->song, "early.wav", RATE, 1, 1);
    song_add_sound(&playing->song, "late.ogg", RATE, 1, 2);
    song_add_sound(&playing->song, "unplayed.wav", RATE, 1, 3);
    song_add_image(&playing->song, "early.png", 64, 64, 4);
    song_add_image(&playing->song, "late.bmp", 64, 64, 5);
    song_add_image(&playing->song, "cover.png", 8, 8, 6);
    return 0;
}

static int remove_song(void **state) {
    game *playing = *state;
    bpk_loader_close(playing->loader);
    bpk_chart_close(playing->chart);
    bpk_pack_close(playing->pack);
    bpki_buffer_free(&playing->findings);
    song_remove(&playing->song);
    free(playing);
    return 0;
}

static const char *path_of(const game *playing, const char *name) {
    static char path[512];
    (void)snprintf(path, sizeof path, "%s/%s", playing->song.folder, name);
    return path;
}

static void delete_file(const game *playing, const char *name) {
    assert_int_equal(unlink(path_of(playing, name)), 0);
}

static game *open_song(void **state) {
    game *playing = *state;
    bpk_song_options options = {.struct_size = sizeof options, .hear = hear, .user = playing};
    assert_ok(bpk_song_open(playing->song.folder, &options, &playing->pack, &error));
    assert_ok(bpk_chart_load(playing->pack, NULL, NULL, &playing->chart, &error));
    return playing;
}

static bpk_result start(game *playing, bpk_loader_options options) {
    options.struct_size = sizeof options;
    options.flags |= options.threads ? 0 : BPK_LOADER_NO_THREADS;
    return bpk_loader_start(playing->pack, playing->chart, &options, &playing->loader, NULL);
}

static uint64_t frames_loaded(const game *playing, const char *name) {
    uint64_t count;
    bpk_loader_sound(playing->loader, bpk_file_find(playing->pack, name), &count);
    return count;
}

static bool has_image(const game *playing, const char *name) {
    return bpk_loader_image(playing->loader, bpk_file_find(playing->pack, name), 0) != NULL;
}

static void opening_reads_only_the_first_chart(void **state) {
    game *playing = open_song(state);
    assert_int_equal(playing->findings.size, 0);
    delete_file(playing, "b.bms");
    delete_file(playing, "early.wav");
    bpk_chart *other;
    assert_int_equal(bpk_chart_load(playing->pack, "b.bms", NULL, &other, NULL), BPK_ERROR_IO);
    assert_int_equal(bpk_file_get_info(playing->pack, bpk_file_find(playing->pack, "early.wav"))->kind, BPK_FILE_OTHER);
    assert_int_equal(bpk_pack_summary(playing->pack)->chart_count, 1);
    assert_true(has_heard(playing, "early.wav: cannot be read: the file vanished"));
    assert_true(has_heard(playing, "b.bms: cannot be read: the file vanished"));
}

static void play_starts_before_later_files_are_read_and_one_that_vanishes_fails_alone(void **state) {
    game *playing = open_song(state);
    assert_int_equal(start(playing, (bpk_loader_options){0}), BPK_OK);
    assert_ok(bpk_loader_wait(playing->loader, 5 * SECOND, &error));
    assert_int_equal(frames_loaded(playing, "early.wav"), RATE);
    char aside[512];
    (void)snprintf(aside, sizeof aside, "%s/aside", playing->song.root);
    assert_int_equal(rename(path_of(playing, "late.ogg"), aside), 0);
    bpk_error failure;
    assert_int_equal(bpk_loader_wait(playing->loader, BPK_TIME_ALL, &failure), BPK_ERROR_IO);
    assert_non_null(strstr(failure.name, "late.ogg"));
    assert_true(has_image(playing, "late.bmp"));
    assert_int_equal(rename(aside, path_of(playing, "late.ogg")), 0);
    bpk_loader_retry(playing->loader);
    assert_ok(bpk_loader_wait(playing->loader, BPK_TIME_ALL, &error));
    assert_int_equal(frames_loaded(playing, "late.ogg"), RATE);
}

static void a_file_that_changes_unseen_does_not_outgrow_its_buffer(void **state) {
    game *playing = open_song(state);
    bpk_file_id id = bpk_file_find(playing->pack, "early.wav");
    static int16_t samples[RATE];
    assert_ok(bpk_sound_decode(playing->pack, id, BPK_SAMPLES_S16, samples, sizeof samples, &error));
    struct stat before;
    int file = open(path_of(playing, "early.wav"), O_WRONLY);
    assert_int_equal(fstat(file, &before), 0);
    assert_int_equal(pwrite(file, "\1\0\x08\0", 4, 32), 4); /* 8 bits, so twice the frames */
    assert_int_equal(futimens(file, (struct timespec[]){before.st_atim, before.st_mtim}) | close(file), 0);
    bpk_error failure;
    assert_int_equal(bpk_sound_decode(playing->pack, id, BPK_SAMPLES_S16, samples, sizeof samples, &failure),
                     BPK_ERROR_IO);
    assert_non_null(strstr(failure.message, "changed"));
}

static void a_link_that_takes_a_files_place_is_not_read(void **state) {
    game *playing = open_song(state);
    char outside[512], bytes[sizeof chart_text] = "";
    (void)snprintf(outside, sizeof outside, "%s/outside", playing->song.root);
    write_whole_file(outside, chart_text, sizeof chart_text - 1);
    assert_int_equal(utimensat(AT_FDCWD, outside, (struct timespec[]){{1, 0}, {1, 0}}, 0), 0);
    delete_file(playing, "a.bms");
    assert_int_equal(symlink(outside, path_of(playing, "a.bms")), 0);
    assert_int_equal(bpk_file_read(playing->pack, 0, bytes, sizeof bytes, NULL), BPK_ERROR_IO);
    assert_string_equal(bytes, "");
}

static void a_file_without_a_signature_is_what_a_later_chart_takes_it_for(void **state) {
    static const char tga[] = "\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x18\0abc";
    byte_buffer bytes = {0};
    put_bytes(&bytes, tga, sizeof tga - 1);
    song_add_file(&((game *)*state)->song, "picture.dat", bytes);
    game *playing = open_song(state);
    const bpk_file_info *info = bpk_file_get_info(playing->pack, bpk_file_find(playing->pack, "picture.dat"));
    assert_int_equal(info->kind, BPK_FILE_IMAGE);
    assert_non_null(strstr(info->path, "/picture.dat"));
}

static void a_summary_reads_every_chart_and_no_media(void **state) {
    game *playing = *state;
    song_add_text(&playing->song, "cover.png", "no picture");
    song_add_text(&playing->song, "early.ogg", "a rival");
    song_add_text(&playing->song, "early.wav", "no sound");
    bpk_song_options options = {.struct_size = sizeof options, .hear = hear, .user = playing};
    bpk_summary *summary;
    assert_ok(bpk_song_summary(playing->song.folder, &options, &summary, &error));
    assert_string_equal(summary->cover, "cover.png");
    assert_int_equal(summary->chart_count, 2);
    assert_int_equal(summary->sound_count, 4);
    assert_string_equal(bpk_summary_chart(summary, 1)->title, "B");
    assert_int_equal(bpk_summary_chart(summary, 1)->missing_files, 2);
    assert_true(has_heard(playing, "b.bms: gone.wav is missing"));
    assert_false(has_heard(playing, "early"));
    bpk_summary_close(summary);
}

static void a_pack_opens_through_the_same_calls(void **state) {
    game *playing = *state;
    bpk_pack_close(song_pack(&playing->song, BPK_PROFILE_COMPACT, BPK_LAYOUT_NESTED));
    bpk_summary *summary;
    assert_ok(bpk_song_summary(playing->song.pack_path, NULL, &summary, &error));
    assert_ok(bpk_song_open(playing->song.pack_path, NULL, &playing->pack, &error));
    assert_true(summary->pack_size > 0 && summary->pack_size == bpk_pack_summary(playing->pack)->pack_size);
    assert_null(bpk_file_get_info(playing->pack, 0)->path);
    bpk_summary_close(summary);
}

static void a_relative_path_outlasts_a_change_of_folder(void **state) {
    game *playing = *state;
    int before = open(".", O_RDONLY);
    assert_int_equal(chdir(playing->song.folder), 0);
    assert_ok(bpk_song_open(".", NULL, &playing->pack, &error));
    assert_int_equal(fchdir(before) | close(before), 0);
    assert_int_equal(bpk_file_get_info(playing->pack, bpk_file_find(playing->pack, "late.ogg"))->frame_count, RATE);
}

static void it_has_no_chunks_and_no_ranges(void **state) {
    game *playing = open_song(state);
    const bpk_reader *reader = bpk_pack_reader(playing->pack);
    assert_null(bpk_reader_first(reader));
    assert_null(bpk_reader_find(reader, NULL, BPK_GAME_LEAF(1), "stage"));
    size_t count = 1;
    assert_ok(bpk_chart_ranges(playing->pack, playing->chart, NULL, NULL, 0, &count, &error));
    assert_int_equal(count, 0);
    const void *view;
    assert_int_equal(bpk_media_view(playing->pack, 3, &view, NULL), BPK_ERROR_UNSUPPORTED);
}

static void sounds_that_pass_the_limit_fail_the_start(void **state) {
    assert_int_equal(start(open_song(state), (bpk_loader_options){.memory_limit = 2 * SOUND_SIZE - 1}),
                     BPK_ERROR_LIMIT);
}

static void an_early_image_leaves_room_for_a_late_sound(void **state) {
    game *playing = open_song(state);
    assert_int_equal(start(playing, (bpk_loader_options){.memory_limit = 2 * SOUND_SIZE + IMAGE_SIZE}), BPK_OK);
    assert_ok(bpk_loader_wait(playing->loader, BPK_TIME_ALL, &error));
    assert_int_equal(frames_loaded(playing, "late.ogg"), RATE);
    assert_true(has_image(playing, "early.png"));
    assert_int_equal(bpk_loader_images_left_out(playing->loader), 1);
}

static void no_image_is_left_out_for_a_guess(void **state) {
    song_add_sound(&((game *)*state)->song, "late.wav", RATE, 1, 2);
    song_add_text(&((game *)*state)->song, "a.bms",
                  "#BPM 120\n#WAV01 late.wav\n#BMP01 large.png\n#00004:01\n#01001:01\n");
    song_add_image(&((game *)*state)->song, "large.png", 256, 256, 1);
    game *playing = open_song(state);
    assert_int_equal(start(playing, (bpk_loader_options){.memory_limit = SOUND_SIZE + 256 * 256 * 4}), BPK_OK);
    assert_ok(bpk_loader_wait(playing->loader, BPK_TIME_ALL, &error));
    assert_true(has_image(playing, "large.png"));
    assert_int_equal(frames_loaded(playing, "late.wav"), RATE);
}

static void a_sound_far_larger_than_it_seems_stops_at_the_limit(void **state) {
    byte_buffer silence = {0};
    memset(buffer_extend(&silence, 100 * SOUND_SIZE), 0, 100 * SOUND_SIZE);
    song_add_file(&((game *)*state)->song, "late.ogg", make_sound_file(&silence, RATE, 1, 0x200060));
    bpki_buffer_free(&silence);
    game *playing = open_song(state);
    assert_int_equal(start(playing, (bpk_loader_options){.memory_limit = 50 * SOUND_SIZE}), BPK_OK);
    assert_int_equal(bpk_loader_wait(playing->loader, BPK_TIME_ALL, NULL), BPK_ERROR_LIMIT);
    assert_int_equal(frames_loaded(playing, "late.ogg"), 0);
    assert_int_equal(frames_loaded(playing, "early.wav"), RATE);
}

static void an_image_window_reads_an_image_when_it_comes_near(void **state) {
    game *playing = open_song(state);
    assert_int_equal(start(playing, (bpk_loader_options){.image_window_us = SECOND}), BPK_OK);
    assert_ok(bpk_loader_wait(playing->loader, BPK_TIME_ALL, &error));
    assert_true(has_image(playing, "early.png") && !has_image(playing, "late.bmp"));
    for (int round = 0; round < 2; round++) {
        int64_t time_us = round ? 0 : 21 * SECOND;
        assert_ok(bpk_loader_set_time(playing->loader, time_us, &error));
        assert_ok(bpk_loader_wait(playing->loader, BPK_TIME_ALL, &error));
        assert_true(has_image(playing, "early.png") == round && has_image(playing, "late.bmp") == !round);
    }
}

static void a_stretch_loads_what_rings_in_it_and_progress_only_grows(void **state) {
    game *playing = open_song(state);
    bpk_loader_options stretch = {.start_us = 20 * SECOND + SECOND / 2, .end_us = 22 * SECOND};
    assert_int_equal(start(playing, stretch), BPK_OK);
    double progress = 0;
    while (bpk_loader_work(playing->loader)) {
        assert_true(bpk_loader_progress(playing->loader) >= progress);
        progress = bpk_loader_progress(playing->loader);
    }
    assert_true(progress == 1);
    assert_true(has_image(playing, "late.bmp") && !has_image(playing, "early.png"));
    assert_int_equal(frames_loaded(playing, "early.wav"), 0);
    bpk_loader_options all = {.struct_size = sizeof all, .flags = BPK_LOADER_NO_THREADS};
    assert_ok(bpk_loader_restart(playing->loader, playing->chart, &all, &error));
    assert_ok(bpk_loader_wait(playing->loader, BPK_TIME_ALL, &error));
    assert_int_equal(frames_loaded(playing, "early.wav") + frames_loaded(playing, "late.ogg"), 2 * RATE);
}

static bpk_mixer *open_mixer_at(const game *playing, int64_t time_us) {
    bpk_mixer *mixer;
    assert_ok(bpk_mixer_open(playing->chart, playing->loader, NULL, &mixer, &error));
    bpk_mixer_seek(mixer, time_us);
    return mixer;
}

static void a_sound_that_began_before_its_file_was_read_comes_in_at_its_place(void **state) {
    game *playing = open_song(state);
    assert_int_equal(start(playing, (bpk_loader_options){0}), BPK_OK);
    bpk_mixer *early = open_mixer_at(playing, 20 * SECOND + SECOND / 2);
    assert_ok(bpk_loader_wait(playing->loader, BPK_TIME_ALL, &error));
    bpk_mixer *late = open_mixer_at(playing, 20 * SECOND + SECOND / 2);
    static int16_t heard[2][2 * RATE], silence[2 * RATE];
    bpk_mixer_mix(early, heard[0], RATE);
    bpk_mixer_mix(late, heard[1], RATE);
    assert_memory_equal(heard[0], heard[1], sizeof *heard);
    assert_memory_not_equal(heard[0], silence, sizeof silence);
    bpk_mixer_close(early);
    bpk_mixer_close(late);
}

static void a_sound_that_is_never_read_does_not_keep_the_song_from_ending(void **state) {
    game *playing = open_song(state);
    assert_int_equal(start(playing, (bpk_loader_options){0}), BPK_OK);
    bpk_mixer *mixer = open_mixer_at(playing, 20 * SECOND);
    static int16_t frames[2 * RATE];
    for (int second = 0; second < 5; second++) {
        bpk_mixer_mix(mixer, frames, RATE);
    }
    assert_true(bpk_mixer_ended(mixer));
    bpk_mixer_close(mixer);
}

static void *look_at_everything(void *pack) {
    uint64_t size = 0;
    for (bpk_file_id id = bpk_pack_summary(pack)->file_count; id-- > 0;) {
        size += bpk_file_get_info(pack, id)->decoded_size;
    }
    return size == 3 * SOUND_SIZE + 2 * IMAGE_SIZE + 8 * 8 * 4 ? pack : NULL;
}

static void a_loader_a_mixer_and_the_game_may_all_meet_a_file_first(void **state) {
    game *playing = open_song(state);
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, look_at_everything, playing->pack), 0);
    assert_int_equal(start(playing, (bpk_loader_options){.threads = 3}), BPK_OK);
    bpk_mixer *mixer = open_mixer_at(playing, 20 * SECOND);
    do {
        int16_t frames[2 * 16];
        uint8_t pixels[4];
        bpk_mixer_mix(mixer, frames, 16);
        assert_ok(bpk_animation_draw(playing->chart, playing->loader, 20 * SECOND, 0, pixels, 1, 1, &error));
    } while (bpk_loader_ready_us(playing->loader) != BPK_TIME_ALL);
    bpk_mixer_close(mixer);
    void *seen;
    assert_int_equal(pthread_join(other, &seen), 0);
    assert_non_null(seen);
    assert_int_equal(frames_loaded(playing, "late.ogg"), RATE);
}

static bpk_result play_with(game *playing, counted_heap *heap) {
    bpk_allocator allocator = allocator_of(heap);
    bpk_open_options counted = {.struct_size = sizeof counted, .allocator = &allocator};
    bpk_song_options options = {.struct_size = sizeof options, .open = &counted};
    bpk_result result = bpk_song_open(playing->song.folder, &options, &playing->pack, NULL);
    result = result == BPK_OK ? bpk_chart_load(playing->pack, NULL, NULL, &playing->chart, NULL) : result;
    result = result == BPK_OK ? start(playing, (bpk_loader_options){0}) : result;
    result = result == BPK_OK ? bpk_loader_wait(playing->loader, BPK_TIME_ALL, NULL) : result;
    assert_true(result != BPK_OK || (frames_loaded(playing, "late.ogg") == RATE && has_image(playing, "late.bmp")));
    bpk_loader_close(playing->loader);
    bpk_chart_close(playing->chart);
    bpk_pack_close(playing->pack);
    *playing = (game){.song = playing->song};
    assert_int_equal(heap->live, 0);
    return result;
}

static void each_failure_of_the_games_allocator_is_reported_and_leaks_nothing(void **state) {
    counted_heap whole = {0};
    assert_int_equal(play_with(*state, &whole), BPK_OK);
    assert_true(whole.calls > 0);
    for (uint32_t call = 1; call <= whole.calls; call += call < 40 || call + 20 > whole.calls ? 1 : 10) {
        assert_int_equal(play_with(*state, &(counted_heap){.failing_call = call}), BPK_ERROR_MEMORY);
    }
}

#define ON_A_SONG(test) cmocka_unit_test_setup_teardown(test, make_song, remove_song)

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_A_SONG(opening_reads_only_the_first_chart),
        ON_A_SONG(play_starts_before_later_files_are_read_and_one_that_vanishes_fails_alone),
        ON_A_SONG(a_file_that_changes_unseen_does_not_outgrow_its_buffer),
        ON_A_SONG(a_link_that_takes_a_files_place_is_not_read),
        ON_A_SONG(a_file_without_a_signature_is_what_a_later_chart_takes_it_for),
        ON_A_SONG(a_summary_reads_every_chart_and_no_media),
        ON_A_SONG(a_pack_opens_through_the_same_calls),
        ON_A_SONG(a_relative_path_outlasts_a_change_of_folder),
        ON_A_SONG(it_has_no_chunks_and_no_ranges),
        ON_A_SONG(sounds_that_pass_the_limit_fail_the_start),
        ON_A_SONG(an_early_image_leaves_room_for_a_late_sound),
        ON_A_SONG(no_image_is_left_out_for_a_guess),
        ON_A_SONG(a_sound_far_larger_than_it_seems_stops_at_the_limit),
        ON_A_SONG(an_image_window_reads_an_image_when_it_comes_near),
        ON_A_SONG(a_stretch_loads_what_rings_in_it_and_progress_only_grows),
        ON_A_SONG(a_sound_that_began_before_its_file_was_read_comes_in_at_its_place),
        ON_A_SONG(a_sound_that_is_never_read_does_not_keep_the_song_from_ending),
        ON_A_SONG(a_loader_a_mixer_and_the_game_may_all_meet_a_file_first),
        ON_A_SONG(each_failure_of_the_games_allocator_is_reported_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
