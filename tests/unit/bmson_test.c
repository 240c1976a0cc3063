#include "packer/song/base/path.h"
#include "tests/unit/charts.h"

/* The JSON is written with ' for ". At 120 BPM, 240 pulses last 500 ms. */
static const bpk_chart *load_json(char *json) {
    require(json);
    for (char *quote = json; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    const bpk_chart *chart = load_named("a.bmson", json, NULL);
    free(json);
    return chart;
}

static const bpk_chart *load_bmson(const char *info, const char *rest) {
    return load_json(bpki_format("{'version':'1.0.0','info':{'init_bpm':120%s}%s}", info, rest));
}

static void assert_slice(const bpk_chart *chart, uint32_t id, const char *file, int64_t start_ms, int64_t length_ms) {
    const bpk_sound_slot *slot = bpk_chart_sound_slot(chart, id);
    assert_string_equal(last_file_name(slot->file), file);
    assert_int_equal(slot->start_us, start_ms * 1000);
    assert_int_equal(slot->length_us, length_ms * 1000);
}

static void slices_resume_at_the_time_since_the_last_restart(void **state) {
    (void)state;
    const bpk_chart *chart = load_bmson(
        "", ",'bpm_events':[{'y':480,'bpm':240}],'stop_events':[{'y':240,'duration':120},{'y':240,'duration':120}],"
            "'sound_channels':[{'name':'a.ogg','notes':[{'x':2,'y':720,'c':true},{'x':1,'y':0,'c':true},{'x':0,'y':240,"
            "'c':true},"
            "{'x':3,'y':240,'c':true},{'x':1,'y':960,'c':false},{'x':1,'y':1200,'c':false}]}]");
    assert_string_equal(notes_of(chart), "11:1@0 01:2@500 13:2@500 12:3@1750 11:4@2000 11:4@2250");
    assert_slice(chart, 1, "a.wav", 0, 500);
    assert_slice(chart, 2, "a.wav", 500, 1250);
    assert_slice(chart, 3, "a.wav", 1750, 0);
    assert_slice(chart, 4, "a.wav", 0, 0);
    assert_quiet();
}

static void slot_numbers_go_past_16_bits(void **state) {
    (void)state;
    byte_buffer notes = {0};
    for (int y = 0; y < 70000; y++) {
        char *note =
            bpki_format("%s{'y':%d,'c':true}", y ? "," : ",'sound_channels':[{'name':'a.wav','notes':[", 12 * y);
        put_bytes(&notes, note, strlen(note));
        free(note);
    }
    put_text(&notes, "]}]");
    assert_slice(load_bmson("", (char *)notes.data), 69999, "a.wav", 69998 * 25, 25);
    bpki_buffer_free(&notes);
}

static void equal_notes_are_one_note_with_layered_sounds(void **state) {
    (void)state;
    const bpk_chart *chart = load_bmson(
        "", ",'sound_channels':[{'name':'a.wav','notes':[{'x':1,'y':0},{'x':2,'y':0,'l':240}]},"
            "{'name':'b.wav','notes':[{'x':1,'y':0},{'x':2,'y':0,'l':240}]},{'name':'a.wav','notes':[{'x':1,'y':0}]}]");
    assert_string_equal(notes_of(chart), "11:1+2+3@0 12:1+2@0-500");
    assert_int_equal(bpk_chart_get_info(chart)->total_notes, 2);
}

static void of_two_notes_that_clash_the_one_read_first_stays(void **state) {
    (void)state;
    const bpk_chart *chart = load_bmson(
        "", ",'sound_channels':[{'name':'a.wav','notes':[{'x':1,'y':0,'l':480},{'x':2,'y':240}]},"
            "{'name':'b.wav','notes':[{'x':1,'y':240},{'x':1,'y':480},{'x':1,'y':720},{'x':2,'y':0,'l':240}]}]");
    assert_string_equal(notes_of(chart), "01:2@0 11:1@0-1000 01:2@500 12:1@500 01:2@1000 11:2@1500");
    assert_warned("moved to the background");
}

static void the_extras_of_beatoraja_are_read(void **state) {
    (void)state;
    const bpk_chart *chart =
        load_bmson(",'ln_type':1",
                   ",'sound_channels':[{'name':'a.wav','notes':[{'x':1,'y':0,'l':240,'t':2},{'x':2,'y':0,'l':240}]},"
                   "{'name':'b.wav','notes':[{'x':1,'y':240,'up':true}]}],"
                   "'mine_channels':[{'name':'b.wav','notes':[{'x':3,'y':0,'damage':2.5},{'x':1,'y':120,'damage':1}]}],"
                   "'key_channels':[{'name':'a.wav','notes':[{'x':8,'y':240}]}]");
    assert_string_equal(notes_of(chart), "11:1@0-500/2 12:1@0-500 D3:2.5@0 36:4@500");
    assert_int_equal(bpk_chart_get_info(chart)->total_notes, 3);
    assert_int_equal(bpk_chart_channel_object(chart, BPK_CHANNEL('1', '2'), 0)->long_mode, BPK_LONG_LN);
}

static void assert_lane(const char *hint, int x, bpk_mode mode, const char *notes) {
    const bpk_chart *chart = load_json(bpki_format("{'version':'1','info':{'init_bpm':120,'mode_hint':'%s'},"
                                                   "'sound_channels':[{'notes':[{'x':%d,'y':0}]}]}",
                                                   hint, x));
    assert_int_equal(bpk_chart_get_info(chart)->mode, mode);
    assert_string_equal(notes_of(chart), notes);
}

static void the_mode_hint_maps_x_to_lanes(void **state) {
    (void)state;
    assert_lane("beat-7k", 6, BPK_MODE_7K, "18:1@0");
    assert_lane("beat-7k", 9, BPK_MODE_7K, "01:1@0");
    assert_lane("beat-5k", 6, BPK_MODE_5K, "01:1@0");
    assert_lane("beat-5k", 8, BPK_MODE_5K, "16:1@0");
    assert_lane("beat-10k", 9, BPK_MODE_10K, "21:1@0");
    assert_lane("beat-10k", 16, BPK_MODE_10K, "26:1@0");
    assert_lane("beat-14k", 15, BPK_MODE_14K, "29:1@0");
    assert_lane("popn-9k", 6, BPK_MODE_9K, "22:1@0");
    assert_lane("popn-5k", 6, BPK_MODE_9K, "01:1@0");
    assert_lane("keyboard-24k", 26, BPK_MODE_24K, "1Q:1@0");
    assert_lane("keyboard-24k-double", 52, BPK_MODE_48K, "2Q:1@0");
}

static void bar_lines_are_a_list_of_their_own(void **state) {
    (void)state;
    const char *note = ",'sound_channels':[{'notes':[{'x':1,'y':1000}]}]";
    assert_int_equal(bpk_chart_get_info(load_bmson("", note))->bar_count, 3);
    const bpk_chart *chart = load_bmson(",'resolution':480", ",'lines':[{'y':1440},{'y':0},{'y':0}]");
    assert_memory_equal(bpk_chart_bar(chart, 0), (&(bpk_bar){0, 0, 7200, 0.75}), sizeof(bpk_bar));
    assert_memory_equal(bpk_chart_bar(chart, 2), (&(bpk_bar){3500000, 16800, 0, 0}), sizeof(bpk_bar));
    const bpk_chart_info *info =
        bpk_chart_get_info(load_bmson("", ",'lines':[],'sound_channels':[{'notes':[{'x':1,'y':1000}]}]"));
    assert_int_equal(info->bar_count, 1);
    assert_int_equal(info->length_us, 4000000);
}

static void info_images_and_scroll_are_read(void **state) {
    (void)state;
    const bpk_chart *chart =
        load_bmson(",'title':'T','subartists':['a','b'],'level':9,'total':50,'judge_rank':70,'chart_name':'X','"
                   "eyecatch_image':'i.png'",
                   ",'bga':{'bga_header':[{'id':0,'name':'i.bmp'}],'layer_events':[{'y':240,'id':0},{'y':480,'id':7}]},"
                   "'scroll_events':[{'y':240,'rate':2}],'bpm_events':[{'y':0,'bpm':0},{'y':-1,'bpm':5}],'stop_events':"
                   "[{'y':0,'duration':-1}]");
    const bpk_chart_info *info = bpk_chart_get_info(chart);
    assert_string_equal(info->subartist, "a, b");
    assert_string_equal(info->level, "9");
    assert_true(info->total == 130 && info->judge_percent == 70 && info->min_bpm == 120);
    assert_string_equal(last_file_name(info->stage_image), "i.bmp");
    assert_string_equal(bpk_chart_find_header(chart, "CHART_NAME"), "X");
    assert_string_equal(last_file_name(bpk_chart_image_at(chart, BPK_LAYER_1, 500000, NULL)->file), "i.bmp");
    assert_null(bpk_chart_image_at(chart, BPK_LAYER_1, 1000000, NULL));
    assert_near(bpk_chart_position_at(chart, 1500000), 5, 1e-12);
    assert_warned("no valid \"bpm\"");
    assert_warned("a stop that is negative");
}

static void a_file_with_no_version_has_the_old_layout(void **state) {
    (void)state;
    const bpk_chart *chart =
        load_json(strdup("{'info':{'initBPM':120},'bpmNotes':[{'y':240,'v':60}],'stopNotes':[{'y':240,'v':240}],"
                         "'soundChannel':[{'name':'a.wav','notes':[{'x':1,'y':480}]}]}"));
    assert_string_equal(notes_of(chart), "11:1@2500");
}

static void old_and_new_names_mix_under_any_version(void **state) {
    (void)state;
    const bpk_chart *chart =
        load_json(strdup("{'version':'0.21','info':{'init_bpm':0,'initBPM':120,'judge_rank':70,'judgeRank':50,"
                         "'resolution':120},'bpm_events':[{'y':120,'v':60}],'stopNotes':[{'y':120,'duration':120}],"
                         "'sound_channels':[],'soundChannel':[{'name':'a.wav','notes':[{'x':1,'y':240}]}],"
                         "'bga':{'bgaHeader':[{'ID':4,'name':'i.bmp'}],'bga_events':[{'y':0,'id':4}]}}"));
    assert_string_equal(notes_of(chart), "11:1@2500");
    assert_near(bpk_chart_get_info(chart)->judge_percent, 70, 0);
    assert_string_equal(last_file_name(bpk_chart_image_at(chart, BPK_LAYER_BASE, 0, NULL)->file), "i.bmp");
}

static void numbers_and_truth_values_may_be_strings(void **state) {
    (void)state;
    const bpk_chart *chart =
        load_json(strdup("{'info':{'init_bpm':'120','total':' 50','resolution':'480','level':'7'},"
                         "'bpm_events':[{'y':'480','bpm':'6e1'}],'stop_events':[{'y':'480','duration':'480'}],"
                         "'sound_channels':[{'name':'a.wav','notes':[{'x':'1','y':'0','c':'false'},"
                         "{'x':'2','y':'960','l':'480','c':'true'}]}]}"));
    assert_string_equal(notes_of(chart), "11:1@0 12:2@2500-3500");
    assert_slice(chart, 2, "a.wav", 2500, 0);
    assert_near(bpk_chart_get_info(chart)->total, 130, 0);
    assert_quiet();
    assert_string_equal(notes_of(load_bmson("", ",'sound_channels':[{'notes':[{'x':1,'y':'1,000'},{'x':'A','y':0}]}]")),
                        "01:1@0");
    assert_warned("\"y\" holds no number");
    assert_warned("\"x\" holds no number");
}

static void text_after_the_end_and_escaped_nuls_are_dropped(void **state) {
    (void)state;
    const bpk_chart *chart = load_json(
        strdup("{'info':{'init_bpm':120,'title':'a\\u0000b\\\\u0000','\\u0000':1,'banner_image':'i.bmp\\u0000'}}\n]}"));
    assert_string_equal(bpk_chart_get_info(chart)->title, "ab\\u0000");
    assert_string_equal(last_file_name(bpk_chart_get_info(chart)->banner_image), "i.bmp");
    assert_warned("\\u0000 in a string is dropped");
    assert_warned("after the closing brace");
    load_json(strdup("{'info':{'init_bpm':120,'title':'é\\\\u0000'}}\r\n\x1A"));
    assert_quiet();
}

static void any_resolution_gives_the_same_times(void **state) {
    (void)state;
    const double resolutions[] = {3, 10083, 3 << 24, 3e9, 3e15};
    for (size_t i = 0; i < COUNT_OF(resolutions); i++) {
        double beat = resolutions[i];
        const bpk_chart *chart = load_json(
            bpki_format("{'info':{'init_bpm':120,'resolution':%.0f},'stop_events':[{'y':%.0f,'duration':%.0f}],"
                        "'sound_channels':[{'notes':[{'x':1,'y':%.0f},{'x':2,'y':%.0f,'l':%.0f}]}]}",
                        beat, beat, beat, beat / 3, 1000 * beat, 2 * beat));
        assert_string_equal(notes_of(chart), "11:1@166.667 12:1@500500-501500");
        assert_quiet();
    }
}

static void a_judge_rank_under_5_is_a_rank(void **state) {
    (void)state;
    const bpk_chart_info *info = bpk_chart_get_info(load_bmson(",'judge_rank':0", ""));
    assert_true(info->rank == 0 && info->judge_percent == 0);
    info = bpk_chart_get_info(load_bmson(",'judgeRank':4", ""));
    assert_true(info->rank == 4 && info->judge_percent == 0);
    assert_warned("info.judgeRank is 4");
    info = bpk_chart_get_info(load_bmson(",'judge_rank':5", ""));
    assert_true(info->rank == 2 && info->judge_percent == 5);
    assert_quiet();
}

static void each_value_that_is_changed_earns_a_warning(void **state) {
    (void)state;
    const bpk_chart *chart = load_bmson(",'total':0,'judge_rank':-1,'resolution':0",
                                        ",'sound_channels':[{'notes':[{'x':1,'y':0,'l':-5},{'x':2,'y':239.6,'t':7}]}],"
                                        "'mine_channels':[{'notes':[{'x':3,'y':0,'damage':-1},"
                                        "{'x':3,'y':480,'damage':1e10}]}]");
    assert_string_equal(notes_of(chart), "11:1@0 D3:0@0 12:1@500 D3:4.29497e+06@1000");
    const char *const causes[] = {"info.total",    "info.judge_rank",     "info.resolution",      "negative \"l\"",
                                  "\"t\" outside", "negative \"damage\"", "\"y\" is not a whole", "\"damage\" above"};
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        assert_warned(causes[i]);
    }
}

static void the_keyboard_modes_have_a_default_total_of_their_own(void **state) {
    (void)state;
    assert_near(bpk_chart_get_info(load_bmson(",'mode_hint':'keyboard-24k'", ""))->total, 300, 0);
    byte_buffer notes = {0};
    for (int y = 0; y < 1000; y++) {
        char *note = bpki_format("%s{'x':30,'y':%d}", y ? "," : ",'sound_channels':[{'notes':[", y);
        put_bytes(&notes, note, strlen(note));
        free(note);
    }
    put_text(&notes, "]}]");
    const bpk_chart *chart = load_bmson(",'mode_hint':'keyboard-24k-double','total':50", (char *)notes.data);
    assert_near(bpk_chart_get_info(chart)->total, 7.605 * 1100 / 16.5 / 2, 1e-9);
    assert_string_equal(bpk_chart_find_header(chart, "TOTAL"), "50");
    bpki_buffer_free(&notes);
}

static void the_chart_name_and_the_title_image_stand_in_for_what_is_not_given(void **state) {
    (void)state;
    const bpk_chart_info *info =
        bpk_chart_get_info(load_bmson(",'chart_name':'X','subtitle':'','title_image':'I.png'", ""));
    assert_string_equal(info->subtitle, "X");
    assert_string_equal(last_file_name(info->back_image), "i.bmp");
    info = bpk_chart_get_info(
        load_bmson(",'subtitle':'S','chart_name':'X','back_image':'i.bmp','title_image':'gone.png'", ""));
    assert_string_equal(info->subtitle, "S [X]");
    assert_string_equal(last_file_name(info->back_image), "i.bmp");
    assert_warned("gone.png is missing");
}

static void equal_slices_of_a_channel_share_a_slot(void **state) {
    (void)state;
    /* The tails start a third of a beat in, which is rounded to 166,667 and to 166,666 microseconds. */
    const bpk_chart *chart =
        load_bmson("", ",'sound_channels':[{'name':'a.wav','notes':[{'y':0},{'y':80,'c':true},{'y':320},"
                       "{'y':400,'c':true},{'y':480},{'y':560,'c':true}]},{'name':'a.wav','notes':[{'y':720}]},"
                       "{'name':'a.wav','notes':[{'x':1,'y':960,'l':240},{'x':1,'y':1200,'up':true}]}]");
    assert_string_equal(notes_of(chart), "01:1@0 01:2@166.667 01:3@666.667 01:2@833.333 01:1@1000 01:2@1166.667 "
                                         "01:4@1500 11:5@2000-2500/6");
}

static void a_bad_file_is_refused_with_its_cause(void **state) {
    (void)state;
    assert_non_null(strstr(refusal_of("a.bmson", "{\n\"info\": ]"), "not valid JSON at line 2"));
    assert_non_null(strstr(refusal_of("a.bmson", "{\"version\":\"1\",\"info\":{}}"), "init_bpm"));
    assert_non_null(strstr(
        refusal_of("a.bmson", "{\"info\":{\"init_bpm\":1,\"resolution\":1},\"bpm_events\":[{\"y\":2e9,\"bpm\":1}]}"),
        "limit"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slices_resume_at_the_time_since_the_last_restart),
        cmocka_unit_test(slot_numbers_go_past_16_bits),
        cmocka_unit_test(equal_notes_are_one_note_with_layered_sounds),
        cmocka_unit_test(of_two_notes_that_clash_the_one_read_first_stays),
        cmocka_unit_test(the_extras_of_beatoraja_are_read),
        cmocka_unit_test(the_mode_hint_maps_x_to_lanes),
        cmocka_unit_test(bar_lines_are_a_list_of_their_own),
        cmocka_unit_test(info_images_and_scroll_are_read),
        cmocka_unit_test(a_file_with_no_version_has_the_old_layout),
        cmocka_unit_test(old_and_new_names_mix_under_any_version),
        cmocka_unit_test(numbers_and_truth_values_may_be_strings),
        cmocka_unit_test(text_after_the_end_and_escaped_nuls_are_dropped),
        cmocka_unit_test(any_resolution_gives_the_same_times),
        cmocka_unit_test(a_judge_rank_under_5_is_a_rank),
        cmocka_unit_test(each_value_that_is_changed_earns_a_warning),
        cmocka_unit_test(the_keyboard_modes_have_a_default_total_of_their_own),
        cmocka_unit_test(the_chart_name_and_the_title_image_stand_in_for_what_is_not_given),
        cmocka_unit_test(equal_slices_of_a_channel_share_a_slot),
        cmocka_unit_test(a_bad_file_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, forget_chart);
}
