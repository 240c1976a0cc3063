#include "packer/base/path.h"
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
    assert_string_equal(notes_of(chart), "11:1@0 01:2@500 13:2@500 12:3@1750 11:4@2000 11:5@2250");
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
    assert_string_equal(notes_of(chart), "01:3@0 11:1@0-1000 01:4@500 12:2@500 01:5@1000 11:6@1500");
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
    assert_string_equal(notes_of(chart), "11:1@0-500/2 12:1@0-500 D3:2.5@0 36:5@500");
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
        cmocka_unit_test(a_bad_file_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, forget_chart);
}
