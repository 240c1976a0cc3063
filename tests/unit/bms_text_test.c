/* Bytes, lines, ids and headers. */
#include "tests/unit/charts.h"

static const char *title_of(const char *text) {
    return bpk_chart_get_info(load_named("a.bms", text, NULL))->title;
}

static void encodings_are_told_apart(void **state) {
    (void)state;
    assert_string_equal(title_of("#TITLE \x83\x5C\x83\x8D\x95\x5C"), "ソロ表");
    assert_string_equal(title_of("#TITLE \xC0\xDB\xC0\xBA \xB3\xEB\xB7\xA1"), "작은 노래");
    assert_string_equal(title_of("#TITLE \x8C\x63\xB9\xE6\xB0\xFB"), "똠방곽");
    assert_string_equal(title_of("\xEF\xBB\xBF#TITLE é"), "é");
    assert_quiet();
    assert_string_equal(title_of("#TITLE \x83\x5C\xFF"), "ソ\xEF\xBF\xBD");
    assert_warned("no characters in the chart's encoding");
}

static void lines_end_three_ways_and_may_be_indented(void **state) {
    (void)state;
    assert_notes("  #00111:01\r\t#00112:02\r\n\xE3\x80\x80#00113:03 \n#0011", "11:1@2000 12:2@2000 13:3@2000");
    assert_warned("a.bms:4:");
}

static void the_later_valid_header_wins(void **state) {
    (void)state;
    const bpk_chart_info *info =
        bpk_chart_get_info(load_bms("#title\tone\n#TITLE:two: b\n#TITLE\n#BPM 100\n#BPM 1,5e2\n#BPM -3\n#BPM "
                                    "0x10\n#BPM inf\n#TOTAL .5\n#PLAYLEVEL ??\n"
                                    "#DEFEXRANK 80\n#RANK 1\n#RANK 9\n#DIFFICULTY 4\n#VOLWAV 50\n#STAGEFILE "
                                    "I.PNG\n#PREVIEW a.ogg\n#BANNER no.png"));
    assert_string_equal(info->title, "two: b");
    assert_string_equal(info->level, "??");
    assert_near(info->bpm, 150, 0);
    assert_near(info->total, 0.5, 0);
    assert_near(info->volume, 0.5, 0);
    assert_near(info->judge_percent, 0, 0);
    assert_int_equal(info->rank, 1);
    assert_int_equal(info->difficulty, 4);
    assert_string_equal(last_file_name(info->stage_image), "i.bmp");
    assert_string_equal(last_file_name(info->preview_sound), "a.wav");
    assert_int_equal(info->banner_image, BPK_NO_FILE);
    assert_warned("a.bms:6: #BPM cannot be \"-3\"");
    assert_warned("a.bms:18: no.png is missing");
}

static void an_equals_sign_may_stand_between_name_and_value(void **state) {
    (void)state;
    const bpk_chart *chart = load_named("a.bms",
                                        "#TITLE=a=b c\n#ARTIST =x=\n#BPM=120\n#BASE=62\n#WAV0a=a.wav\n#BPM01=240\n"
                                        "#SETRANDOM=2\n#IF=2\n#00008:01\n#ENDIF\n#00111:0a",
                                        NULL);
    assert_string_equal(bpk_chart_get_info(chart)->title, "a=b c");
    assert_string_equal(bpk_chart_get_info(chart)->artist, "=x=");
    assert_string_equal(notes_of(chart), "11:36@1000");
    assert_string_equal(last_file_name(bpk_chart_sound_slot(chart, 36)->file), "a.wav");
    assert_quiet();
}

static void full_width_digits_are_digits(void **state) {
    (void)state;
    const bpk_chart *chart = load_bms("#BPM １２0\n#TOTAL ３.５e２\n#SETRANDOM ２\n#IF２\n#00002:０.５\n#ENDIF\n"
                                      "#STP ００１.０００ ２５０\n#EXWAV01 v -６００ a.wav\n#00111:0001");
    assert_string_equal(notes_of(chart), "11:1@2250");
    assert_near(bpk_chart_get_info(chart)->total, 350, 0);
    assert_int_equal(bpk_chart_sound_slot(chart, 1)->volume, -600);
    assert_quiet();
}

static void a_volume_outside_1_to_199_is_ignored(void **state) {
    (void)state;
    assert_near(bpk_chart_get_info(load_bms("#VOLWAV 199\n#VOLWAV 200"))->volume, 1.99, 0);
    assert_warned("a.bms:2: #VOLWAV cannot be \"200\"");
    assert_near(bpk_chart_get_info(load_bms("#VOLWAV 1\n#VOLWAV 0"))->volume, 0.01, 0);
    assert_warned("a.bms:2: #VOLWAV cannot be \"0\"");
}

static void total_defaults_to_the_formula_of_beatoraja(void **state) {
    (void)state;
    assert_near(bpk_chart_get_info(load_bms("#00111:01"))->total, 260, 0);
    byte_buffer text = {0};
    put_bytes(&text, "#00111:", 7);
    for (int i = 0; i < 1000; i++) {
        put_bytes(&text, "01", 2);
    }
    put_u8(&text, 0);
    assert_near(bpk_chart_get_info(load_bms((char *)text.data))->total, 7605 / 16.5, 1e-9);
    bpki_buffer_free(&text);
}

static void unknown_headers_and_channels_are_kept(void **state) {
    (void)state;
    const bpk_chart *chart =
        load_bms("#Foo bar baz\n#OCT/FP\n#text0a hello\n%URL here\n#FOO again\n#001ZY:000A\n#00199:0A");
    assert_quiet();
    assert_string_equal(bpk_chart_header(chart, 0)->value, "bar baz");
    assert_string_equal(bpk_chart_find_header(chart, "FOO"), "again");
    assert_string_equal(bpk_chart_find_header(chart, "OCT/FP"), "");
    assert_string_equal(bpk_chart_find_header(chart, "TEXT0A"), "hello");
    assert_string_equal(bpk_chart_find_header(chart, "%URL"), "here");
    assert_null(bpk_chart_find_header(chart, "BAR"));
    const bpk_object *object = bpk_chart_channel_object(chart, BPK_CHANNEL('Z', 'Y'), 0);
    assert_int_equal(object->kind, BPK_OBJECT_OTHER);
    assert_int_equal(object->id, 10);
    assert_int_equal(object->time_us, 3000000);
    assert_null(bpk_chart_channel_object(chart, BPK_CHANNEL('Z', 'Y'), 1));
    assert_null(bpk_chart_channel_object(chart, 5000, 0));
}

static void base_62_covers_ids_but_not_tempo_or_damage(void **state) {
    (void)state;
    const bpk_chart *chart =
        load_bms("#BPM 120\n#WAV0A a.wav\n#WAV0a b.wav\n#00011:0A0a\n#000d2:0a\n#00103:f0\n#00213:zz\n"
                 "#LNOBJ zY\n#00313:zY\n#RANDOM 1\n#IF 2\n#BASE 62");
    assert_string_equal(notes_of(chart), "11:10@0 D2:10@0 11:36@1000 13:3843@3000-4000");
    assert_string_equal(last_file_name(bpk_chart_sound_slot(chart, 10)->file), "a.wav");
    assert_string_equal(last_file_name(bpk_chart_sound_slot(chart, 36)->file), "b.wav");
    assert_null(bpk_chart_sound_slot(chart, 11));
    assert_notes("#BASE 62\n#BASE 16\n#00011:0a", "11:10@0");
}

static void a_payload_is_repaired_with_warnings(void **state) {
    (void)state;
    assert_notes("#00011:01あい02-3X", "11:1@0 11:2@1000");
    assert_warned("odd last character");
    assert_warned("read as a rest");
    assert_notes("#00011 : 0102 0304\n#EXT #00112:05", "11:1@0 11:2@1000 12:5@2000");
    assert_warned("cut at its first blank");
}

static void repeats_of_a_repair_are_folded(void **state) {
    (void)state;
    byte_buffer text = {0};
    for (int i = 0; i < 5000; i++) {
        put_bytes(&text, "#00011 01\n", 10);
    }
    put_u8(&text, 0);
    load_bms((char *)text.data);
    assert_warned("a.bms:3:");
    assert_warned("and 4997 more");
    assert_in_range(strlen(last_warnings()), 1, 400);
    bpki_buffer_free(&text);
}

static void crops_and_extended_slots_reach_the_game(void **state) {
    (void)state;
    const bpk_chart *chart =
        load_bms("#BGA02 01 10 20 110 70 5 -6\n#@BGA03 1 1 2 3 4 5 6\n#BMP01 i.bmp\n#BGA04 01 1 2\n"
                 "#EXBMP05 255,1,2,3 i.bmp\n#EXWAV01 fvp 22050 -600 1000 a.wav\n#BGA06 09 0 0 1 1 0 0");
    const bpk_image_slot *crop = bpk_chart_image_slot(chart, 2);
    assert_string_equal(last_file_name(crop->file), "i.bmp");
    const int32_t rectangle[] = {crop->crop_x,      crop->crop_y, crop->crop_width,
                                 crop->crop_height, crop->draw_x, crop->draw_y};
    assert_memory_equal(rectangle, ((int32_t[]){10, 20, 100, 50, 5, -6}), sizeof rectangle);
    assert_int_equal(bpk_chart_image_slot(chart, 3)->crop_height, 4);
    assert_false(bpk_chart_image_slot(chart, 1)->cropped);
    assert_null(bpk_chart_image_slot(chart, 4));
    assert_warned("a.bms:4: #BGA04");
    assert_int_equal(bpk_chart_image_slot(chart, 5)->color_key, 0xFF010203);
    assert_int_equal(bpk_chart_image_slot(chart, 6)->file, BPK_NO_FILE);
    const bpk_sound_slot *sound = bpk_chart_sound_slot(chart, 1);
    assert_true(sound->sample_rate == 22050 && sound->volume == -600 && sound->pan == 1000);
    assert_string_equal(last_file_name(sound->file), "a.wav");
}

static void a_file_with_no_command_is_no_chart(void **state) {
    (void)state;
    assert_non_null(strstr(refusal_of("a.bms", "just words\n# and a remark\n"), "no # command"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(encodings_are_told_apart),
        cmocka_unit_test(lines_end_three_ways_and_may_be_indented),
        cmocka_unit_test(the_later_valid_header_wins),
        cmocka_unit_test(an_equals_sign_may_stand_between_name_and_value),
        cmocka_unit_test(full_width_digits_are_digits),
        cmocka_unit_test(a_volume_outside_1_to_199_is_ignored),
        cmocka_unit_test(total_defaults_to_the_formula_of_beatoraja),
        cmocka_unit_test(unknown_headers_and_channels_are_kept),
        cmocka_unit_test(base_62_covers_ids_but_not_tempo_or_damage),
        cmocka_unit_test(a_payload_is_repaired_with_warnings),
        cmocka_unit_test(repeats_of_a_repair_are_folded),
        cmocka_unit_test(crops_and_extended_slots_reach_the_game),
        cmocka_unit_test(a_file_with_no_command_is_no_chart),
    };
    return cmocka_run_group_tests(tests, NULL, forget_chart);
}
