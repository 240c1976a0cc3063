/* Measure lengths, tempo, stops, scroll and speed. */
#include "tests/unit/charts.h"

static void the_bar_table_ends_with_a_closing_bar(void **state) {
    (void)state;
    const bpk_chart *chart = load_bms("#00211:00\n#00102:0.75");
    const bpk_bar expected[] = {
        {0, 0, 9600, 1}, {2000000, 9600, 7200, 0.75}, {3500000, 16800, 9600, 1}, {5500000, 26400, 0, 0}};
    for (uint32_t i = 0; i < COUNT_OF(expected); i++) {
        assert_memory_equal(bpk_chart_bar(chart, i), &expected[i], sizeof *expected);
    }
    assert_null(bpk_chart_bar(chart, 4));
    assert_int_equal(bpk_chart_get_info(chart)->length_us, 5500000);
    assert_int_equal(bpk_chart_get_info(chart)->end_us, 7500000);
}

static void lines_of_rests_still_lengthen_the_chart(void **state) {
    (void)state;
    assert_int_equal(bpk_chart_get_info(load_bms("#005ZZ:00\n#00111:01"))->bar_count, 7);
    assert_int_equal(bpk_chart_get_info(load_bms("#00302:-1\n#00111:01"))->bar_count, 5);
    assert_int_equal(bpk_chart_get_info(load_bms("#00308:00\n#STP 009.000 5"))->bar_count, 5);
    assert_int_equal(bpk_chart_get_info(load_bms("#00311:00\n#SETRANDOM 1\n#IF 2\n#00911:00"))->bar_count, 5);
}

static void a_stop_uses_the_new_tempo_and_notes_on_it_come_first(void **state) {
    (void)state;
    const bpk_chart *chart = load_bms("#STOP01 48\n#00109:01\n#00103:F0\n#00111:0102");
    assert_string_equal(notes_of(chart), "11:1@2000 11:2@2750");
    assert_memory_equal(bpk_chart_timing(chart, 1), (&(bpk_timing){2000000, 250000, 9600, 4, 240, 1}),
                        sizeof(bpk_timing));
    assert_null(bpk_chart_timing(chart, 2));
}

static void the_later_of_03_and_08_wins_unless_it_is_undefined(void **state) {
    (void)state;
    assert_notes("#EXBPM01 60\n#00003:F0\n#00008:01\n#00111:01", "11:1@4000");
    assert_notes("#BPM01 60\n#00008:01\n#00003:F0\n#00008:02\n#00111:01", "11:1@1000");
    assert_warned("a.bms:4: a tempo change");
}

static void the_range_of_tempo_includes_a_header_that_is_replaced_at_once(void **state) {
    (void)state;
    const bpk_chart_info *info = bpk_chart_get_info(load_bms("#BPM 300\n#00003:3C78"));
    assert_true(info->bpm == 300 && info->min_bpm == 60 && info->max_bpm == 300);
    info = bpk_chart_get_info(load_named("a.bms", "#00003:3C", NULL));
    assert_true(info->bpm == 60 && info->max_bpm == 60);
    assert_near(bpk_chart_get_info(load_named("a.bms", "#00103:3C", NULL))->bpm, 130, 0);
}

static void pauses_add_to_each_other_and_to_a_stop(void **state) {
    (void)state;
    assert_notes("#STP 000.500 100\n#STP 000.500 20\n#STOP01 48\n#00009:0001\n#00011:000102\n#00012:0003",
                 "11:1@666.667 12:3@1000 11:2@1953.333");
    assert_quiet();
    assert_notes("#STP 001.000 500\n#STP 007.250 1\n#STP x\n#00011:01", "11:1@0");
    assert_warned("a.bms:2: a #STP after the last measure");
    assert_warned("a.bms:3: #STP cannot be");
}

static void a_measure_of_length_0_moves_its_objects_on_as_earlier_lines(void **state) {
    (void)state;
    const bpk_chart *chart =
        load_bms("#00311:09\n#00102:0\n#00202:0\n#00211:0007\n#00212:0304\n#00112:05\n#00101:0102");
    assert_string_equal(notes_of(chart), "01:1@2000 01:2@2000 12:4@2000 11:9@2000");
    assert_int_equal(bpk_chart_bar(chart, 2)->time_us, 2000000);
    assert_near(bpk_chart_bar(chart, 2)->length, 0, 0);
    assert_int_equal(bpk_chart_bar_at(chart, 1999999), 0);
    assert_int_equal(bpk_chart_bar_at(chart, 2000000), 3);
    assert_notes("#00002:0\n#00003:00F0\n#00102:0\n#00111:01\n#00211:0002", "11:1@0 11:2@500");
    assert_notes("#99902:0\n#99911:0001", "11:1@1998000");
}

static void positions_closer_than_a_microsecond_stay_apart(void **state) {
    (void)state;
    assert_notes("#BPM 1e12\n#00011:0102\n#00011:000304", "11:1@0 11:3@0 11:2@0 11:4@0");
    assert_notes("#00011:000100\n#00011:000002000000", "11:2@666.667");
}

static void scroll_moves_positions_and_not_time(void **state) {
    (void)state;
    const bpk_chart *chart = load_bms("#SCROLL01 2\n#SCROLL02 -1\n#SCROLL03 0\n#000SC:0001\n#001SC:0203\n#00211:01");
    assert_string_equal(notes_of(chart), "11:1@4000");
    const double positions[] = {0, 2, 6, 4, 4, 4};
    for (size_t second = 0; second < COUNT_OF(positions); second++) {
        assert_near(bpk_chart_position_at(chart, (int64_t)second * 1000000), positions[second], 1e-12);
    }
    assert_near(bpk_chart_channel_object(chart, BPK_CHANNEL('1', '1'), 0)->position, 4, 1e-12);
}

static void speed_is_interpolated_in_beats(void **state) {
    (void)state;
    const bpk_chart *chart = load_bms("#SPEED01 2\n#SPEED02 4\n#001SP:01\n#002SP:02\n#00103:00F0");
    assert_near(bpk_chart_speed_at(chart, 0), 2, 0);
    assert_near(bpk_chart_speed_at(chart, 3000000), 3, 1e-12);
    assert_near(bpk_chart_speed_at(chart, 3250000), 3.5, 1e-12);
    assert_near(bpk_chart_speed_at(chart, 9000000), 4, 0);
    assert_near(bpk_chart_speed_at(load_bms("#00111:01"), 5), 1, 0);
}

static void a_chart_whose_time_overflows_is_refused(void **state) {
    (void)state;
    assert_non_null(strstr(refusal_of("a.bms", "#BPM 1e-300\n#00111:01"), "overflows"));
    assert_non_null(strstr(refusal_of("a.bms", "#BPM 1e308\n#00002:1e308\n#00111:01"), "overflows"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bar_table_ends_with_a_closing_bar),
        cmocka_unit_test(lines_of_rests_still_lengthen_the_chart),
        cmocka_unit_test(a_stop_uses_the_new_tempo_and_notes_on_it_come_first),
        cmocka_unit_test(the_later_of_03_and_08_wins_unless_it_is_undefined),
        cmocka_unit_test(the_range_of_tempo_includes_a_header_that_is_replaced_at_once),
        cmocka_unit_test(pauses_add_to_each_other_and_to_a_stop),
        cmocka_unit_test(a_measure_of_length_0_moves_its_objects_on_as_earlier_lines),
        cmocka_unit_test(positions_closer_than_a_microsecond_stay_apart),
        cmocka_unit_test(scroll_moves_positions_and_not_time),
        cmocka_unit_test(speed_is_interpolated_in_beats),
        cmocka_unit_test(a_chart_whose_time_overflows_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, forget_chart);
}
