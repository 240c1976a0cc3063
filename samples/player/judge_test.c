/* Presses keys against the sample song's hyper.bme. */
#include "judge.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static bpk_chart *chart;

static int load_chart(void **state) {
    (void)state;
    bpk_pack *pack;
    bool loaded = bpk_pack_open_file(SAMPLE_PACK, NULL, &pack, NULL) == BPK_OK &&
                  bpk_chart_load(pack, "hyper.bme", NULL, &chart, NULL) == BPK_OK;
    bpk_pack_close(pack);
    return loaded ? 0 : -1;
}

static int close_chart(void **state) {
    (void)state;
    bpk_chart_close(chart);
    return 0;
}

static const bpk_object *first_of(bpk_object_kind kind) {
    uint32_t index = 0;
    while (bpk_chart_object(chart, index)->kind != kind) {
        index++;
    }
    return bpk_chart_object(chart, index);
}

static void a_press_is_graded_by_its_distance_from_the_note(void **state) {
    (void)state;
    const bpk_object *note = first_of(BPK_OBJECT_NOTE);
    const struct {
        int64_t late_us;
        uint32_t great, good, missed;
    } cases[] = {
        {-GOOD_WINDOW_US - 1, 0, 0, 0}, {-GOOD_WINDOW_US, 0, 1, 0},     {-GREAT_WINDOW_US, 1, 0, 0},
        {GREAT_WINDOW_US, 1, 0, 0},     {GREAT_WINDOW_US + 1, 0, 1, 0}, {GOOD_WINDOW_US + 1, 0, 0, 1},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        judge score = {.chart = chart};
        const bpk_object *hit = judge_press(&score, (uint32_t)note->lane, note->time_us + cases[i].late_us);
        assert_ptr_equal(hit, cases[i].great + cases[i].good ? note : NULL);
        assert_int_equal(score.counts[GREAT], cases[i].great);
        assert_int_equal(score.counts[GOOD], cases[i].good);
        assert_int_equal(score.counts[MISS], cases[i].missed);
    }
}

static grade grade_of_a_long_note_let_go(int64_t early_us) {
    const bpk_object *note = first_of(BPK_OBJECT_LONG);
    judge score = {.chart = chart};
    assert_ptr_equal(judge_press(&score, (uint32_t)note->lane, note->time_us), note);
    assert_int_equal(score.counts[GREAT], 0);
    judge_release(&score, (uint32_t)note->lane, note->end_us - early_us);
    return score.last_grade;
}

static void a_long_note_must_be_held_to_its_end(void **state) {
    (void)state;
    assert_int_equal(grade_of_a_long_note_let_go(GOOD_WINDOW_US), GREAT);
    assert_int_equal(grade_of_a_long_note_let_go(GOOD_WINDOW_US + 1), MISS);
}

static void a_mine_hurts_only_while_its_key_is_down(void **state) {
    (void)state;
    const bpk_object *mine = first_of(BPK_OBJECT_MINE);
    judge score = {.chart = chart, .gauge = 100};
    judge_mine(&score, mine);
    assert_int_equal(score.counts[MINE], 0);
    score.lanes[mine->lane].key_down = true;
    judge_mine(&score, mine);
    assert_int_equal(score.counts[MINE], 1);
    assert_true(mine->value > 0 && score.gauge == 100 - mine->value);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_press_is_graded_by_its_distance_from_the_note),
        cmocka_unit_test(a_long_note_must_be_held_to_its_end),
        cmocka_unit_test(a_mine_hurts_only_while_its_key_is_down),
    };
    return cmocka_run_group_tests(tests, load_chart, close_chart);
}
