/* The packing library's public calls, as a program that is not the command sees them. */
#include "tests/support/support.h"

#include <bmspack/library.h>
#include <bmspack/review.h>

#include "packer/input/packed_file.h"
#include "packer/song/base/path.h"

#include <pthread.h>

#define FLAG_OF_THE_FUTURE (1u << 30)
#define MISSING_COUNT 25u

typedef struct listener {
    pthread_t thread;
    uint64_t counts[BPK_FINDING_ADVICE + 1], call_count, warning_count;
    uint32_t statuses[BPK_SONG_FAILED + 1];
    int steps_left;
    bool was_called_elsewhere;
} listener;

static listener *called(void *user) {
    listener *heard = user;
    heard->was_called_elsewhere |= !pthread_equal(heard->thread, pthread_self());
    return heard;
}

static void hear(void *user, const bpk_finding *finding) {
    listener *heard = called(user);
    heard->counts[finding->kind] += finding->count;
    heard->warning_count += finding->is_warning ? finding->count : 0;
    heard->call_count++;
}

static bool count_down(void *user, uint64_t done, uint64_t total) {
    assert_true(done <= total);
    return called(user)->steps_left-- != 0;
}

static void note_song(void *user, const bpk_song_outcome *outcome) {
    called(user)->statuses[outcome->status]++;
    assert_int_equal(outcome->error != NULL, outcome->status == BPK_SONG_FAILED);
    if (!outcome->error) {
        assert_ok(bpk_packer_verify(outcome->pack, NULL, &error));
    }
}

static bpk_packer_options listening(listener *heard) {
    *heard = (listener){.thread = pthread_self(), .steps_left = -1};
    return (bpk_packer_options){
        .struct_size = sizeof(bpk_packer_options), .threads = 3, .progress = count_down, .user = heard, .hear = hear};
}

static int set_up(void **state) {
    test_song *song = *state = malloc(sizeof *song);
    require(song);
    *song = song_create();
    byte_buffer text = {0};
    for (uint32_t i = 0; i < MISSING_COUNT; i++) {
        char *line = bpki_format("#WAV%02u gone%u.wav\n", 10 + i, i);
        put_bytes(&text, line, strlen(line));
        free(line);
    }
    put_text(&text, "#TITLE Tune\n#BPM 120\n#WAV01 KICK.wav\n#00011:01\n");
    song_add_text(song, "a.bms", (const char *)text.data);
    song_add_sound(song, "kick.wav", 500, 1, 1);
    song_add_text(song, "spare.txt", "spare");
    bpki_buffer_free(&text);
    return 0;
}

static int tear_down(void **state) {
    song_remove(*state);
    free(*state);
    return 0;
}

static void packing_holds_repeats_back_but_counts_them(void **state) {
    const test_song *song = *state;
    listener heard;
    bpk_packer_options options = listening(&heard);
    assert_ok(bpk_packer_pack(song->folder, song->pack_path, &options, &error));
    assert_int_equal(heard.counts[BPK_FINDING_MISSING], MISSING_COUNT);
    assert_int_equal(heard.warning_count, MISSING_COUNT);
    assert_true(heard.call_count < MISSING_COUNT);
}

static void a_check_gives_each_finding_and_the_summary(void **state) {
    const test_song *song = *state;
    listener heard;
    bpk_packer_options options = listening(&heard);
    options.flags = BPK_PACKER_STRICT;
    bpk_summary *summary;
    assert_ok(bpk_packer_check(song->folder, &options, &summary, &error));
    assert_int_equal(heard.call_count, MISSING_COUNT + 2);
    assert_int_equal(heard.counts[BPK_FINDING_OTHER_CASE], 1);
    assert_int_equal(heard.counts[BPK_FINDING_UNUSED], 1);
    assert_int_equal(heard.warning_count, MISSING_COUNT + 1);
    assert_int_equal(summary->decoded_size, 500 * sizeof(int16_t));
    assert_int_equal(summary->profile, BPK_PROFILE_COMPACT);
    assert_string_equal(bpk_summary_chart(summary, 0)->title, "Tune");
    bpk_summary_close(summary);
    assert_ok(bpk_packer_check(song->folder, NULL, NULL, &error));
}

static bool count_pack(void *count, const char *path, const bpk_error *failure) {
    assert_null(failure);
    assert_string_equal(bpki_extension(path), ".ck");
    ++*(int *)count;
    return true;
}

static void a_library_run_calls_back_on_the_calling_thread_and_can_be_cancelled_at_any_step(void **state) {
    const test_song *song = *state;
    char *output = bpki_path_join(song->root, "out"), *other = bpki_path_join(song->root, "bad.zip");
    write_whole_file(other, "PK", 2);
    listener heard;
    bpk_result result = BPK_ERROR_CANCELLED;
    for (int steps = 0; result == BPK_ERROR_CANCELLED; steps++) {
        bpk_packer_options options = listening(&heard);
        options.flags = BPK_PACKER_REPACK;
        heard.steps_left = steps;
        result = bpk_packer_pack_library(song->root, output, &options, note_song, NULL);
        assert_false(heard.was_called_elsewhere);
        assert_int_equal(result == BPK_ERROR_CANCELLED, heard.steps_left < 0);
    }
    assert_int_equal(result, BPK_OK);
    assert_int_equal(heard.statuses[BPK_SONG_PACKED], 1);
    assert_int_equal(heard.statuses[BPK_SONG_FAILED], 1);
    assert_int_equal(heard.counts[BPK_FINDING_LEFT_OUT], 1);
    assert_int_equal(heard.warning_count, MISSING_COUNT);
    int pack_count = 0;
    assert_ok(bpk_packer_find_packs(song->root, count_pack, &pack_count, &error));
    assert_int_equal(pack_count, 1);
    free(output);
    free(other);
}

static void verifying_can_be_cancelled(void **state) {
    test_song *song = *state;
    bpk_pack_close(song_pack(song, BPK_PROFILE_COMPACT, BPK_LAYOUT_NESTED));
    listener heard;
    bpk_packer_options options = listening(&heard);
    options.flags = BPK_PACKER_DECODE;
    heard.steps_left = 2;
    assert_int_equal(bpk_packer_verify(song->pack_path, &options, NULL), BPK_ERROR_CANCELLED);
}

static void a_chart_renders_into_a_callback(void **state) {
    bpk_pack *pack = song_pack(*state, BPK_PROFILE_COMPACT, BPK_LAYOUT_NESTED);
    bpk_chart *chart;
    assert_ok(bpk_chart_load(pack, NULL, NULL, &chart, &error));
    byte_buffer wav = {0};
    bpk_send_fn send = bpki_buffer_sink(&wav).take;
    bpk_render_options options = {.struct_size = sizeof options, .length_us = 500000, .sample_rate = 8000};
    bpk_render_report report = {.struct_size = sizeof report};
    assert_ok(bpk_export_render(pack, chart, &options, send, &wav, &report, &error));
    assert_memory_equal(wav.data + wav.size - 16000 - 8, "data\x80\x3E\0\0", 8); /* 4000 frames of 4 bytes */
    assert_int_equal(report.length_us, 500000);
    options.length_us = INT64_MAX;
    assert_ok(bpk_export_render(pack, chart, &options, send, &wav, NULL, &error));
    options.start_us = -1;
    assert_int_equal(bpk_export_render(pack, chart, &options, send, &wav, NULL, NULL), BPK_ERROR_ARGUMENT);
    options = (bpk_render_options){.struct_size = sizeof options, .flags = FLAG_OF_THE_FUTURE};
    assert_int_equal(bpk_export_render(pack, chart, &options, send, &wav, NULL, NULL), BPK_ERROR_ARGUMENT);
    assert_int_equal(bpk_export_file(pack, 0, FLAG_OF_THE_FUTURE, send, &wav, NULL), BPK_ERROR_ARGUMENT);
    assert_int_equal(bpk_export_file(pack, BPK_NO_FILE, 0, send, &wav, NULL), BPK_ERROR_NOT_FOUND);
    assert_null(bpk_export_extension(pack, BPK_NO_FILE));
    bpki_buffer_free(&wav);
    bpk_chart_close(chart);
    bpk_pack_close(pack);
}

#define ASSERT_TAKES(own_flags, call)                                                                                  \
    do {                                                                                                               \
        bool is_refused = (call) == BPK_ERROR_ARGUMENT && strstr(error.message, name);                                 \
        assert_int_equal(is_refused, !(flag & (own_flags)));                                                           \
    } while (0)

/* Nothing has this path, so a call that takes the flag fails on that instead. */
static void try_flag(const char *path, uint32_t flag, const char *name) {
    const bpk_packer_options options = {.struct_size = sizeof options, .flags = flag | BPK_PACKER_USED_ONLY};
    const uint32_t adding = BPK_PACKER_OVERWRITE | BPK_PACKER_DRY_RUN,
                   unpacking = BPK_PACKER_OVERWRITE | BPK_PACKER_ZIP;
    bpk_review *review;
    bpk_error error;
    ASSERT_TAKES(0, bpk_packer_pack(path, path, &options, &error));
    ASSERT_TAKES(adding, bpk_packer_add(path, &path, 1, &options, &error));
    ASSERT_TAKES(BPK_PACKER_DRY_RUN, bpk_packer_remove(path, &path, 1, &options, &error));
    ASSERT_TAKES(unpacking, bpk_packer_unpack(path, path, &options, &error));
    ASSERT_TAKES(0, bpk_packer_check(path, &options, NULL, &error));
    ASSERT_TAKES(BPK_PACKER_DECODE | BPK_PACKER_RESTORE, bpk_packer_verify(path, &options, &error));
    ASSERT_TAKES(BPK_PACKER_QUICK | BPK_PACKER_REPACK, bpk_packer_pack_library(path, path, &options, NULL, &error));
    ASSERT_TAKES(0, bpk_packer_verify_against(&path, 1, path, &options, NULL, &error));
    ASSERT_TAKES(0, bpk_library_find(path, NULL, &options, NULL, &error));
    ASSERT_TAKES(adding, bpk_library_add(path, &path, 1, &options, NULL, &error));
    ASSERT_TAKES(unpacking, bpk_library_unpack(path, path, &options, NULL, &error));
    ASSERT_TAKES(0, bpk_library_mount(path, path, &options, NULL, &error));
    ASSERT_TAKES(0, bpk_review_check_library(path, &options, NULL, &error));
    ASSERT_TAKES(0, bpk_review_open(path, &options, &review, &error));
}

static void a_call_refuses_each_flag_that_it_would_not_obey(void **state) {
    const char *absent = ((const test_song *)*state)->pack_path;
    try_flag(absent, BPK_PACKER_OVERWRITE, "BPK_PACKER_OVERWRITE");
    try_flag(absent, BPK_PACKER_DRY_RUN, "BPK_PACKER_DRY_RUN");
    try_flag(absent, BPK_PACKER_ZIP, "BPK_PACKER_ZIP");
    try_flag(absent, BPK_PACKER_DECODE, "BPK_PACKER_DECODE");
    try_flag(absent, BPK_PACKER_RESTORE, "BPK_PACKER_RESTORE");
    try_flag(absent, BPK_PACKER_QUICK, "BPK_PACKER_QUICK");
    try_flag(absent, BPK_PACKER_REPACK, "BPK_PACKER_REPACK");
    try_flag(absent, FLAG_OF_THE_FUTURE, "flag");
}

static void an_error_has_a_hint_in_place_of_the_commands_words(void **state) {
    const test_song *song = *state;
    bpk_packer_options options = {.struct_size = sizeof options, .flags = BPK_PACKER_STRICT};
    bpk_error error;
    assert_int_equal(bpk_packer_pack(song->folder, song->pack_path, &options, &error), BPK_ERROR_SOURCE);
    assert_int_equal(error.hint, BPK_HINT_STRICT);
    assert_int_equal(bpk_packer_pack(song->root, song->pack_path, NULL, &error), BPK_ERROR_SOURCE);
    assert_int_equal(error.hint, BPK_HINT_MANY_SONGS);
    assert_int_equal(bpk_packer_verify(song->pack_path, NULL, &error), BPK_ERROR_IO);
    assert_int_equal(error.hint, BPK_HINT_NONE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(packing_holds_repeats_back_but_counts_them, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_check_gives_each_finding_and_the_summary, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_library_run_calls_back_on_the_calling_thread_and_can_be_cancelled_at_any_step,
                                        set_up, tear_down),
        cmocka_unit_test_setup_teardown(verifying_can_be_cancelled, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_chart_renders_into_a_callback, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_call_refuses_each_flag_that_it_would_not_obey, set_up, tear_down),
        cmocka_unit_test_setup_teardown(an_error_has_a_hint_in_place_of_the_commands_words, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
