#include "tests/unit/charts.h"

static void the_clock_stands_still_during_a_stop(void **state) {
    (void)state;
    const bpk_chart *chart = load_bms("#STOP01 96\n#00109:01\n#00103:003C");
    assert_near(bpk_chart_count_at(chart, -1000000), -4800, 1e-9);
    assert_near(bpk_chart_count_at(chart, 2000000), 9600, 0);
    assert_near(bpk_chart_count_at(chart, 2999999), 9600, 0);
    assert_near(bpk_chart_count_at(chart, 3500000), 12000, 1e-9);
    assert_near(bpk_chart_position_at(chart, 2500000), 4, 0);
    assert_near(bpk_chart_count_at(chart, 8000000), 24000, 1e-9);
    assert_int_equal(bpk_chart_time_at(chart, -4800), -1000000);
    assert_int_equal(bpk_chart_time_at(chart, 9600), 2000000);
    assert_int_equal(bpk_chart_time_at(chart, 9612), 3002500);
    assert_int_equal(bpk_chart_time_at(chart, 24000), 8000000);
    assert_near(bpk_chart_bpm_at(chart, 3999999), 120, 0);
    assert_near(bpk_chart_bpm_at(chart, 4000000), 60, 0);
    assert_int_equal(bpk_chart_bar_at(chart, -5), 0);
    assert_int_equal(bpk_chart_bar_at(chart, 2500000), 1);
    assert_int_equal(bpk_chart_bar_at(chart, INT64_MAX), 2);
}

static void a_cursor_follows_its_channels_seeks_and_ends(void **state) {
    (void)state;
    const bpk_chart *chart = load_bms("#00011:0102\n#00012:0304\n#00001:05");
    bpk_cursor *cursor, *other;
    bpk_cursor_options options = {.channels = (uint16_t[]){BPK_CHANNEL('1', '2'), BPK_CHANNEL('0', '1')},
                                  .channel_count = 2};
    assert_ok(bpk_cursor_open(chart, &options, &cursor, &error));
    assert_ok(bpk_cursor_open(chart, NULL, &other, &error));
    assert_null(bpk_cursor_next(cursor, -1));
    assert_int_equal(bpk_cursor_next(cursor, 0)->id, 3);
    assert_int_equal(bpk_cursor_next(cursor, 0)->id, 5);
    assert_null(bpk_cursor_next(cursor, 999999));
    assert_int_equal(bpk_cursor_next(other, 0)->id, 1);
    bpk_cursor_seek(cursor, 1000000);
    assert_int_equal(bpk_cursor_next(cursor, 3999999)->id, 4);
    assert_null(bpk_cursor_next(cursor, 3999999));
    assert_false(bpk_cursor_ended(cursor));
    assert_null(bpk_cursor_next(cursor, 4000000));
    assert_true(bpk_cursor_ended(cursor));
    bpk_cursor_seek(cursor, 0);
    assert_false(bpk_cursor_ended(cursor));
    assert_int_equal(bpk_cursor_next(cursor, 0)->id, 3);
    bpk_cursor_close(cursor);
    bpk_cursor_close(other);
    options.channels = (uint16_t[]){1, 1296};
    assert_int_equal(bpk_cursor_open(chart, &options, &cursor, NULL), BPK_ERROR_ARGUMENT);
}

static void the_window_has_long_notes_that_began_earlier_and_notes_that_scroll_back(void **state) {
    (void)state;
    const bpk_chart *chart =
        load_bms("#00051:01\n#00251:01\n#00112:0002\n#00101:0009\n#SCROLL01 -1\n#002SC:01\n#00213:0003");
    const bpk_object *found[4];
    assert_int_equal(bpk_chart_window(chart, 5, 7, found, 4), 3);
    assert_true(found[0]->id == 1 && found[1]->id == 2 && found[2]->id == 3);
    assert_int_equal(bpk_chart_window(chart, 4.5, 3.5, found, 2), 3);
    assert_int_equal(found[1]->kind, BPK_OBJECT_BAR);
    assert_int_equal(bpk_chart_window(chart, 8.5, 100, NULL, 0), 0);
}

static void a_lane_plays_its_latest_sound(void **state) {
    (void)state;
    const bpk_chart *chart = load_bms("#00011:0001\n#00131:0203\n#00111:0004\n#002D1:09\n#00132:05");
    const int64_t times[] = {0, 1999999, 2000000, 3000000, 9000000};
    const uint32_t ids[] = {1, 1, 2, 4, 4};
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        assert_int_equal(bpk_chart_lane_sound(chart, 0, times[i])->id, ids[i]);
    }
    assert_int_equal(bpk_chart_lane_sound(chart, 1, 0)->id, 5);
    assert_null(bpk_chart_lane_sound(chart, 2, 0));
    assert_null(bpk_chart_lane_sound(chart, 99, 0));
}

static void each_layer_has_its_image_and_opacity(void **state) {
    (void)state;
    const bpk_chart *chart =
        load_bms("#BMP00 i.bmp\n#BMP01 i.bmp\n#BMP02 i.bmp\n#00004:0001\n#00104:09\n#0010A:02\n#00106:02\n#0010D:0080");
    int64_t since_us;
    assert_null(bpk_chart_image_at(chart, BPK_LAYER_BASE, 0, NULL));
    assert_ptr_equal(bpk_chart_image_at(chart, BPK_LAYER_BASE, 1500000, &since_us), bpk_chart_image_slot(chart, 1));
    assert_int_equal(since_us, 1000000);
    assert_null(bpk_chart_image_at(chart, BPK_LAYER_BASE, 2000000, NULL));
    assert_null(bpk_chart_image_at(chart, BPK_LAYER_1, 2000000, NULL));
    assert_ptr_equal(bpk_chart_image_at(chart, BPK_LAYER_2, 2000000, NULL), bpk_chart_image_slot(chart, 2));
    assert_ptr_equal(bpk_chart_image_at(chart, BPK_LAYER_MISS, 0, NULL), bpk_chart_image_slot(chart, 0));
    assert_ptr_equal(bpk_chart_image_at(chart, BPK_LAYER_MISS, 2000000, NULL), bpk_chart_image_slot(chart, 2));
    assert_int_equal(bpk_chart_opacity_at(chart, BPK_LAYER_2, 2999999), 255);
    assert_int_equal(bpk_chart_opacity_at(chart, BPK_LAYER_2, 3000000), 128);
    assert_int_equal(bpk_chart_opacity_at(chart, BPK_LAYER_BASE, 3000000), 255);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_clock_stands_still_during_a_stop),
        cmocka_unit_test(a_cursor_follows_its_channels_seeks_and_ends),
        cmocka_unit_test(the_window_has_long_notes_that_began_earlier_and_notes_that_scroll_back),
        cmocka_unit_test(a_lane_plays_its_latest_sound),
        cmocka_unit_test(each_layer_has_its_image_and_opacity),
    };
    return cmocka_run_group_tests(tests, NULL, forget_chart);
}
