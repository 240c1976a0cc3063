/* Merging, long notes, mines and lanes. */
#include "tests/unit/charts.h"

static void later_lines_replace_notes_but_never_background_sounds(void **state) {
    (void)state;
    assert_notes("#00011:0102\n#00011:00000300\n#00001:05\n#00001:05", "11:1@0 01:5@0 01:5@0 11:3@1000");
    assert_quiet();
}

static void marks_pair_by_position_whatever_the_line_order(void **state) {
    (void)state;
    assert_notes("#00251:02\n#00051:0101\n#00151:03", "11:1@0-1000 11:3@2000-4000/2");
}

static void notes_within_a_long_note_move_to_the_background(void **state) {
    (void)state;
    assert_notes("#00051:01000100\n#00011:00020304", "11:1@0-1000 01:2@500 01:3@1000 11:4@1500");
    assert_warned("a.bms:2: a note within a long note");
}

static void the_later_line_wins_on_a_head(void **state) {
    (void)state;
    assert_notes("#00011:02\n#00051:0101", "01:2@0 11:1@0-1000");
    assert_notes("#00011:01\n#00051:0101", "11:1@0-1000");
    assert_notes("#00051:0101\n#00011:02030400\n#000D1:0000000500000000", "11:2@0 11:3@500 D1:5@750 11:4@1000");
    assert_warned("a.bms:1: a long note is deleted");
}

static void an_unclosed_head_covers_nothing(void **state) {
    (void)state;
    assert_notes("#00051:01\n#00011:0002\n#001D1:03", "01:1@0 11:2@1000 D1:3@2000");
    assert_warned("never ends");
}

static void lnobj_lengthens_the_previous_note_once(void **state) {
    (void)state;
    assert_notes("#LNOBJ ZZ\n#00011:ZZ01ZZZZ\n#00001:ZZ\n#00031:ZZ", "01:1295@0 31:1295@0 11:1@500-1000");
    assert_warned("a.bms:2: an #LNOBJ");
    assert_notes("#LNOBJ ZZ\n#00051:01\n#00011:0002ZZ03", "11:1@0-1000 01:2@500 11:3@1500");
    assert_notes("#LNOBJ ZZ\n#00011:ZZ\n#00051:01", "11:1@0-0");
}

static void mines_on_notes_and_within_long_notes_are_dropped(void **state) {
    (void)state;
    assert_notes("#000D1:01020304\n#00051:0101\n#000D2:0ZZZ\n#00012:01", "11:1@0-1000 12:1@0 D2:1295@1000 D1:4@1500");
    assert_notes("#LNOBJ ZZ\n#000D1:0102030405\n#00011:000100ZZ00", "D1:1@0 11:1@400-1200 D1:5@1600");
}

static void a_run_of_lntype_2_ends_with_its_last_slot(void **state) {
    (void)state;
    assert_notes("#LNTYPE 2\n#00051:01020003\n#00151:0400\n#00251:000005",
                 "11:1@0-1000 11:3@1500-3000 11:5@5333.333-6000");
    assert_notes("#LNTYPE 2\n#00051:01\n#00051:02000000\n#00011:0003", "11:2@0-500 11:3@1000");
    assert_notes("#LNTYPE 2\n#00051:0100\n#00051:00020000\n#00011:0003", "11:1@0-1000 01:3@1000");
    assert_notes("#LNTYPE 2\n#00051:0001\n#00102:0\n#00251:0200", "11:1@1000-3000");
    assert_notes("#LNTYPE 2\n#LNOBJ ZZ\n#00051:01\n#00011:00ZZ\n#00251:02", "11:1@0-1000 11:2@4000-6000");
}

static void charge_notes_count_twice(void **state) {
    (void)state;
    assert_int_equal(
        bpk_chart_get_info(load_bms("#LNMODE 1\n#00051:0101\n#00012:01\n#00033:01\n#000D4:01"))->total_notes, 2);
    const bpk_chart *chart = load_bms("#LNMODE 3\n#00051:0101\n#00012:01");
    assert_int_equal(bpk_chart_get_info(chart)->total_notes, 3);
    assert_int_equal(bpk_chart_channel_object(chart, BPK_CHANNEL('1', '1'), 0)->long_mode, BPK_LONG_HCN);
}

static void assert_lane(const char *name, const char *text, bpk_mode mode, int lane, uint64_t scratch_lanes) {
    const bpk_chart *chart = load_named(name, text, NULL);
    assert_int_equal(bpk_chart_get_info(chart)->mode, mode);
    assert_int_equal(bpk_chart_object(chart, 0)->lane, lane);
    assert_int_equal(bpk_chart_get_info(chart)->scratch_lanes, scratch_lanes);
}

static void the_channels_used_decide_the_mode(void **state) {
    (void)state;
    assert_lane("a.bms", "#PLAYER 3\n#00016:01\n#00029:00", BPK_MODE_5K, 5, 0x20);
    assert_lane("a.bms", "#00016:01\n#00138:01", BPK_MODE_7K, 7, 0x80);
    assert_lane("a.bme", "#00026:01", BPK_MODE_10K, 11, 0x820);
    assert_lane("a.bml", "#000E8:01", BPK_MODE_14K, 13, 0x8080);
    assert_lane("a.PMS", "#00022:01\n#00116:01", BPK_MODE_9K, 5, 0);
    assert_lane("a.pms", "#00017:01", BPK_MODE_9K, 8, 0);
}

static void a_channel_with_no_lane_plays_in_the_background(void **state) {
    (void)state;
    assert_notes("#00017:01\n#0005A:0203\n#000D7:0004\n#00037:05", "01:1@0 01:2@0");
    assert_warned("no lane");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(later_lines_replace_notes_but_never_background_sounds),
        cmocka_unit_test(marks_pair_by_position_whatever_the_line_order),
        cmocka_unit_test(notes_within_a_long_note_move_to_the_background),
        cmocka_unit_test(the_later_line_wins_on_a_head),
        cmocka_unit_test(an_unclosed_head_covers_nothing),
        cmocka_unit_test(lnobj_lengthens_the_previous_note_once),
        cmocka_unit_test(mines_on_notes_and_within_long_notes_are_dropped),
        cmocka_unit_test(a_run_of_lntype_2_ends_with_its_last_slot),
        cmocka_unit_test(charge_notes_count_twice),
        cmocka_unit_test(the_channels_used_decide_the_mode),
        cmocka_unit_test(a_channel_with_no_lane_plays_in_the_background),
    };
    return cmocka_run_group_tests(tests, NULL, forget_chart);
}
