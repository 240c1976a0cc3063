#include "tests/unit/charts.h"

#include <stdio.h>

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
    bpk_cursor_options options = {.struct_size = sizeof options,
                                  .channels = (uint16_t[]){BPK_CHANNEL('1', '2'), BPK_CHANNEL('0', '1')},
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

static void a_press_means_the_nearest_note_in_reach_and_else_the_lane_s_sound(void **state) {
    (void)state;
    /* Notes at 2, 2.125 and 2.25 s, an invisible one at 2.375 s, a mine at 3 s, and a long note from 4 to 6 s. */
    const bpk_chart *chart =
        load_bms("#00111:01020300000000000000000000000000\n#00131:00000004000000000000000000000000\n"
                 "#001D1:0009\n#00251:05\n#00351:05");
    static const struct {
        int64_t time_us;
        uint32_t id;
    } presses[] = {{INT64_MIN, 1}, {2000000, 1}, {2062500, 1}, {2062501, 2}, {2125000, 2}, {2250000, 3},  {2500000, 3},
                   {2500001, 4},   {3000000, 4}, {3749999, 4}, {3750000, 5}, {5000000, 5}, {INT64_MAX, 5}};
    for (size_t i = 0; i < COUNT_OF(presses); i++) {
        assert_int_equal(bpk_chart_pressed_note(chart, 0, presses[i].time_us)->id, presses[i].id);
    }
    assert_true(!bpk_chart_pressed_note(chart, 1, 0) && !bpk_chart_pressed_note(chart, 99, 0));
    static const uint32_t listed[] = {1, 2, 3, 5};
    for (uint32_t i = 0; i < COUNT_OF(listed); i++) {
        assert_int_equal(bpk_chart_lane_note(chart, 0, i)->id, listed[i]);
    }
    assert_true(!bpk_chart_lane_note(chart, 0, 4) && !bpk_chart_lane_note(chart, 99, 0));
}

static const bpk_chart *load_choosing(const char *name, const char *text, bpk_long_mode mode) {
    return load_named(name, text, &(bpk_chart_options){.struct_size = sizeof(bpk_chart_options), .long_mode = mode});
}

static void the_player_s_long_note_mode_counts_only_where_the_chart_leaves_it_open(void **state) {
    (void)state;
    char text[4096] = "#LNMODE 0\n#BPM 120\n#00012:01\n#00051:";
    for (int mark = 0; mark < 1000; mark++) {
        memcpy(text + strlen(text), "01", 3);
    }
    for (bpk_long_mode mode = BPK_LONG_PLAYER_CHOOSES; mode <= BPK_LONG_HCN; mode++) {
        const bpk_chart *chart = load_choosing("a.bms", text, mode);
        const bpk_chart_info *info = bpk_chart_get_info(chart);
        assert_true(info->long_mode == mode && bpk_chart_lane_note(chart, 0, 0)->long_mode == mode);
        assert_int_equal(info->total_notes, mode >= BPK_LONG_CN ? 1001 : 501);
        assert_near(info->total, mode >= BPK_LONG_CN ? 7.605 * 1001 / 16.51 : 7.605 * 501 / 11.51, 1e-9);
    }
    text[strlen("#LNMODE ")] = '1';
    const bpk_chart_info *info = bpk_chart_get_info(load_choosing("a.bms", text, BPK_LONG_HCN));
    assert_true(info->long_mode == BPK_LONG_LN && info->total_notes == 501);
    assert_true(bpk_chart_get_info(load_choosing("a.bms", "#BPM 9\n#TOTAL 77\n#00051:0101", BPK_LONG_CN))->total == 77);
}

static void a_keyboard_chart_s_share_of_the_default_total_follows_the_long_note_mode(void **state) {
    (void)state;
    static char text[20000] =
        "{\"version\":\"1\",\"info\":{\"init_bpm\":120,\"mode_hint\":\"keyboard-24k\",\"total\":50},"
        "\"sound_channels\":[{\"notes\":[{\"x\":2,\"y\":0,\"l\":1,\"t\":1}";
    for (int y = 0; y < 1000; y += 2) {
        (void)snprintf(text + strlen(text), 40, ",{\"x\":1,\"y\":%d,\"l\":1}%s", y, y == 998 ? "]}]}" : "");
    }
    const bpk_chart_info *info = bpk_chart_get_info(load_choosing("a.bmson", text, BPK_LONG_CN));
    assert_int_equal(info->total_notes, 1001);
    assert_near(info->total, 7.605 * 1101 / 16.51 / 2, 1e-9);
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
        cmocka_unit_test(a_press_means_the_nearest_note_in_reach_and_else_the_lane_s_sound),
        cmocka_unit_test(the_player_s_long_note_mode_counts_only_where_the_chart_leaves_it_open),
        cmocka_unit_test(a_keyboard_chart_s_share_of_the_default_total_follows_the_long_note_mode),
        cmocka_unit_test(each_layer_has_its_image_and_opacity),
    };
    return cmocka_run_group_tests(tests, NULL, forget_chart);
}
