/* What only a caller of review.h can do, and that the manual lists the library's rules. */
#include "tests/support/support.h"

#include <bmspack/review.h>

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define CHART_START "#TITLE t\n#ARTIST a\n#PLAYLEVEL 1\n#DIFFICULTY 1\n#RANK 2\n#BPM 120\n#WAV01 a.wav\n"

/* One chart lacks its total, and the other plays the sound a measure later. */
static int set_up(void **state) {
    test_song *song = *state = malloc(sizeof *song);
    require(song);
    *song = song_create();
    song_add_text(song, "early.bms", CHART_START "#00111:01\n");
    song_add_text(song, "late.bms", CHART_START "#TOTAL 260\n#00211:01\n");
    song_add_sound(song, "a.wav", 500, 1, 1);
    return 0;
}

static int tear_down(void **state) {
    song_remove(*state);
    free(*state);
    return 0;
}

static void the_manual_has_the_table_of_rules(void **state) {
    (void)state;
    byte_buffer table = {0};
    const char start[] = "| Rule | Finds | What to do |\n|---|---|---|\n";
    put_bytes(&table, start, strlen(start));
    const bpk_rule *rule;
    for (uint32_t i = 0; (rule = bpk_review_rule(i)); i++) {
        char row[512];
        snprintf(row, sizeof row, "| `%s` | %s | %s |\n", rule->name, rule->finds, rule->remedy);
        put_bytes(&table, row, strlen(row));
    }
    put_text(&table, "\n");
    byte_buffer manual = read_whole_file(MANUAL_PATH);
    put_u8(&manual, 0);
    if (!strstr((const char *)manual.data, (const char *)table.data)) {
        printf("%s", (const char *)table.data);
        fail_msg("%s should have that table", MANUAL_PATH);
    }
    bpki_buffer_free(&manual);
    bpki_buffer_free(&table);
}

typedef struct heard {
    pthread_t caller;
    int advice_count, song_count, steps_left;
} heard;

static void expect_no_total(void *user, const bpk_finding *advice) {
    heard *so_far = user;
    assert_int_equal(advice->kind, BPK_FINDING_ADVICE);
    assert_false(advice->is_warning);
    assert_true(pthread_equal(pthread_self(), so_far->caller));
    assert_string_equal(advice->rule->name, "no-total");
    assert_string_equal(advice->file, "early.bms");
    assert_non_null(strstr(advice->message, advice->rule->remedy));
    so_far->advice_count++;
}

static void advice_is_no_failure_under_strict(void **state) {
    const test_song *song = *state;
    heard so_far = {.caller = pthread_self()};
    bpk_packer_options options = {
        .struct_size = sizeof options, .flags = BPK_PACKER_STRICT, .hear = expect_no_total, .user = &so_far};
    bpk_summary *summary;
    assert_ok(bpk_review_check(song->folder, &options, &summary, &error));
    assert_int_equal(so_far.advice_count, 1);
    assert_int_equal(summary->chart_count, 2);
    bpk_summary_close(summary);
}

static void expect_advice_first(void *user, const bpk_checked_song *song) {
    heard *so_far = user;
    assert_true(pthread_equal(pthread_self(), so_far->caller));
    assert_null(song->error);
    assert_int_equal(++so_far->song_count, so_far->advice_count);
}

static bool count_down(void *user, uint64_t done, uint64_t total) {
    assert_true(done <= total);
    return ((heard *)user)->steps_left-- > 0;
}

static void a_library_check_calls_back_in_order_and_can_be_cancelled_at_any_step(void **state) {
    (void)state;
    enum { SONG_COUNT = 5 };
    test_song event = song_create();
    for (int i = 0; i < SONG_COUNT; i++) {
        char name[sizeof event.folder + 16];
        snprintf(name, sizeof name, "%s/%d", event.folder, i);
        assert_int_equal(mkdir(name, 0700), 0);
        snprintf(name, sizeof name, "%d/early.bms", i);
        song_add_text(&event, name, CHART_START "#00111:01\n");
        snprintf(name, sizeof name, "%d/a.wav", i);
        song_add_sound(&event, name, 500, 1, 1);
    }
    heard so_far;
    int steps = 0;
    for (bpk_result result = BPK_ERROR_CANCELLED; result != BPK_OK; steps++) {
        assert_int_equal(result, BPK_ERROR_CANCELLED);
        so_far = (heard){.caller = pthread_self(), .steps_left = steps};
        bpk_packer_options options = {.struct_size = sizeof options,
                                      .threads = 3,
                                      .hear = expect_no_total,
                                      .progress = count_down,
                                      .user = &so_far};
        result = bpk_review_check_library(event.folder, &options, expect_advice_first, NULL);
    }
    assert_true(steps > 1);
    assert_int_equal(so_far.song_count, SONG_COUNT);
    assert_ok(bpk_review_check_library(event.folder, NULL, NULL, &error));
    song_remove(&event);
}

static void expect_a_measure_later(void *count, const bpk_difference *difference) {
    assert_int_equal(difference->kind, BPK_DIFFERENCE_MOVED);
    assert_string_equal(difference->file, "a.wav");
    assert_int_equal(difference->time_us, 2000000);
    assert_int_equal(difference->to_time_us, 4000000);
    assert_int_equal(difference->to_measure, difference->measure + 1);
    ++*(int *)count;
}

static void a_review_serves_on_after_a_failed_call(void **state) {
    const test_song *song = *state;
    bpk_review *review;
    assert_ok(bpk_review_open(song->folder, NULL, &review, &error));
    bpk_chart *chart;
    int count = 0;
    assert_int_equal(bpk_review_load_chart(review, "late", NULL, 1u << 31, &chart, NULL, NULL), BPK_ERROR_ARGUMENT);
    assert_int_equal(bpk_review_load_chart(review, ".bms", NULL, 0, &chart, NULL, NULL), BPK_ERROR_NOT_FOUND);
    assert_int_equal(bpk_review_diff(review, "early", "absent", NULL, expect_a_measure_later, &count, NULL, NULL),
                     BPK_ERROR_NOT_FOUND);

    bpk_diff_report report = {.struct_size = sizeof report};
    assert_ok(bpk_review_diff(review, "early", "late", NULL, expect_a_measure_later, &count, &report, &error));
    assert_int_equal(count, 1);
    assert_string_equal(report.second, "late.bms");
    bpk_review_close(review);
}

static bpk_result refuse_bytes(void *count, const uint8_t *data, size_t size, bpk_error *error) {
    (void)data;
    (void)size;
    (void)error;
    ++*(int *)count;
    return BPK_ERROR_CANCELLED;
}

static void an_ogg_render_ends_when_its_bytes_are_refused(void **state) {
    const test_song *song = *state;
    bpk_review *review;
    bpk_chart *chart;
    assert_ok(bpk_review_open(song->folder, NULL, &review, &error));
    assert_ok(bpk_review_load_chart(review, NULL, NULL, 0, &chart, NULL, &error));
    bpk_render_options options = {.struct_size = sizeof options, .flags = BPK_RENDER_OGG};
    int count = 0;
    assert_int_equal(bpk_review_render(review, chart, &options, refuse_bytes, &count, NULL, NULL), BPK_ERROR_CANCELLED);
    assert_int_equal(count, 1);
    bpk_chart_close(chart);
    bpk_review_close(review);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_manual_has_the_table_of_rules),
        cmocka_unit_test(advice_is_no_failure_under_strict),
        cmocka_unit_test(a_library_check_calls_back_in_order_and_can_be_cancelled_at_any_step),
        cmocka_unit_test(a_review_serves_on_after_a_failed_call),
        cmocka_unit_test(an_ogg_render_ends_when_its_bytes_are_refused),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
