/* What only a caller of the packing library can do: cancel at any step, and write a pack with names that no folder
 * has. */
#include "tests/support/support.h"

#include "packer/encode/encode.h"
#include "packer/input/open.h"
#include "packer/pack/create.h"

#include <dirent.h>
#include <stdio.h>
#include <string.h>

static int set_up(void **state) {
    test_song *song = *state = malloc(sizeof *song);
    require(song);
    *song = song_create();
    song_add_text(song, "a.bms", "#BPM 120\n#WAV01 a.wav\n#WAV02 b.ogg\n#00111:0102\n");
    song_add_sound(song, "a.wav", 500, 1, 1);
    song_add_sound(song, "b.ogg", 500, 1, 2);
    return 0;
}

static int tear_down(void **state) {
    song_remove(*state);
    free(*state);
    return 0;
}

static int count_entries(const char *path) {
    DIR *folder = opendir(path);
    require(folder);
    int count = 0;
    while (readdir(folder)) {
        count++;
    }
    closedir(folder);
    return count;
}

static bool count_down(void *steps_left, uint64_t done, uint64_t total) {
    assert_true(done <= total);
    return (*(int *)steps_left)-- > 0;
}

static void cancel_at_each_step(test_song *song, bool adds) {
    bpk_pack_close(song_pack(song, BPK_PROFILE_COMPACT, BPK_LAYOUT_NESTED));
    song_add_text(song, "b.bms", "#BPM 150\n");
    byte_buffer before = read_whole_file(song->pack_path);
    int entries = count_entries(song->root), descriptors = count_entries("/proc/self/fd"), steps = 0;
    for (;; steps++) {
        int steps_left = steps;
        bpk_packer_options options = {
            .struct_size = sizeof options, .threads = 3, .progress = count_down, .user = &steps_left};
        bpk_result result = adds ? bpk_packer_add(song->pack_path, &(const char *){song->folder}, 1, &options, NULL)
                                 : bpk_packer_pack(song->folder, song->pack_path, &options, NULL);
        assert_int_equal(count_entries(song->root), entries);
        assert_int_equal(count_entries("/proc/self/fd"), descriptors);
        if (result == BPK_OK) {
            break;
        }
        assert_int_equal(result, BPK_ERROR_CANCELLED);
        byte_buffer after = read_whole_file(song->pack_path);
        assert_int_equal(after.size, before.size);
        assert_memory_equal(after.data, before.data, before.size);
        bpki_buffer_free(&after);
    }
    assert_true(steps >= 4); /* one for each file, at least */
    bpki_buffer_free(&before);
}

static void cancelled_packing_leaves_no_trace(void **state) {
    cancel_at_each_step(*state, false);
}

static void cancelled_adding_leaves_no_trace(void **state) {
    cancel_at_each_step(*state, true);
}

static bool stop_within_sound(void *user, uint64_t done, uint64_t total) {
    int *calls_within = user;
    *calls_within += done > 0 && done < total / 2;
    return *calls_within < 12;
}

/* The three small files account for three calls. Reading and hashing the sound's 4 MiB account for at most eight. */
static void packing_can_be_cancelled_while_one_sound_is_encoded(void **state) {
    const test_song *song = *state;
    song_add_sound(song, "large.wav", 1u << 20, 2, 3);
    int calls_within = 0;
    bpk_packer_options options = {
        .struct_size = sizeof options, .threads = 1, .progress = stop_within_sound, .user = &calls_within};
    bpk_error error;
    assert_int_equal(bpk_packer_pack(song->folder, song->pack_path, &options, &error), BPK_ERROR_CANCELLED);
    assert_string_equal(error.message, "interrupted");
    assert_int_equal(calls_within, 12);
}

static void pack_with_disk_name(const test_song *song, const char *disk_name) {
    bpk_packer_options options = {0};
    song_reporter reporter = {.listener = listener_of(&options), .source = song->folder};
    song_source source = empty_source(song->folder, &options);
    assert_ok(bpki_source_open(&source, NULL, &reporter, &error));
    source_file *last = source_at(&source, source_count(&source) - 1);
    free(last->disk_name);
    last->disk_name = strdup(disk_name);
    assert_ok(bpki_write_pack(&source, song->pack_path, &reporter, &error));
    bpki_source_close(&source);
}

static void unpack_writes_nothing_if_a_name_leads_outside_or_repeats(void **state) {
    const test_song *song = *state;
    char folder[300], absolute[300];
    (void)snprintf(folder, sizeof folder, "%s/out", song->root);
    (void)snprintf(absolute, sizeof absolute, "%s/stray", song->root);
    const char *const names[] = {"../stray", "sub/../../stray", absolute, "..", "sub/", "a.bms"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        pack_with_disk_name(song, names[i]);
        int entries = count_entries(song->root);
        assert_int_equal(bpk_packer_unpack(song->pack_path, folder, NULL, NULL), BPK_ERROR_CORRUPT);
        assert_int_equal(count_entries(song->root), entries);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(cancelled_packing_leaves_no_trace, set_up, tear_down),
        cmocka_unit_test_setup_teardown(cancelled_adding_leaves_no_trace, set_up, tear_down),
        cmocka_unit_test_setup_teardown(packing_can_be_cancelled_while_one_sound_is_encoded, set_up, tear_down),
        cmocka_unit_test_setup_teardown(unpack_writes_nothing_if_a_name_leads_outside_or_repeats, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
