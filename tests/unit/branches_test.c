/* #RANDOM and #SWITCH. */
#include "tests/unit/charts.h"

/* Turns each lower-case letter of `script` into a header of that name, and gives those that come out live. */
static const char *live(const char *script, uint32_t first_draw, uint32_t later_draws) {
    static char letters[64];
    byte_buffer text = {0};
    for (; *script; script++) {
        bool is_mark = *script >= 'a' && *script <= 'z';
        put_bytes(&text, "\n#MARK ", is_mark ? 7 : 0);
        put_bytes(&text, "\n", *script == '#');
        put_u8(&text, (uint8_t)*script);
    }
    put_u8(&text, 0);
    bpk_chart_options options = {
        .struct_size = sizeof options, .draws = (uint32_t[]){first_draw, later_draws}, .draw_count = 2};
    const bpk_chart *chart = load_named("a.bms", (char *)text.data, &options);
    bpki_buffer_free(&text);
    memset(letters, 0, sizeof letters);
    for (uint32_t i = 0; bpk_chart_header(chart, i); i++) {
        letters[i] = *bpk_chart_header(chart, i)->value;
    }
    return letters;
}

static void else_takes_what_no_earlier_branch_did(void **state) {
    (void)state;
    const char *script = "#RANDOM 3 a #IF 1 b #ELSEIF 1 c #ELSEIF 2 d #ELSE e #ENDIF f #ENDRANDOM g";
    assert_string_equal(live(script, 1, 1), "abfg");
    assert_string_equal(live(script, 2, 1), "adfg");
    assert_string_equal(live(script, 3, 1), "aefg");
    assert_quiet();
}

static void a_true_branch_in_a_dead_one_is_dead_and_still_takes_a_draw(void **state) {
    (void)state;
    const char *script = "#RANDOM 2 #IF 1 #RANDOM 2 #IF 2 a #ENDIF b #ENDIF #IF 2 c #ENDIF #RANDOM 2 #IF 2 d #ENDIF";
    assert_string_equal(live(script, 1, 2), "abd");
    assert_string_equal(live(script, 2, 2), "cd");
}

static void sloppy_forms_are_taken(void **state) {
    (void)state;
    assert_string_equal(live("#RONDAM2 #IF1 a #END IF #IF 2 X b #ELSE  IF 1 c #IFEND d #IF 2 e #IF 1 f #ENDFI g", 1, 1),
                        "acdfg");
    assert_warned("#RONDAM2 is read as #RANDOM");
    assert_warned("has no #ENDIF");
    assert_notes("#SETRANDOM 1\n#IF 2\n#00011:01\n＃ENDIF\n#00012:01\n#DEFEXRANK 100", "12:1@0");
}

static void stray_control_lines_are_ignored_with_a_warning(void **state) {
    (void)state;
    assert_string_equal(live("#IF 2 a #ELSE b #ENDIF #ENDRANDOM #CASE 1 c #ENDSW", 1, 1), "abc");
    assert_warned("outside any #RANDOM");
    assert_warned("outside any #SWITCH");
    assert_string_equal(live("#RANDOM 0 #IF 0 a #ELSEIF 1 b #ENDIF #SETRANDOM 7 #ELSE c #ENDIF #IF 7 d", 1, 1), "bcd");
    assert_warned("always draws 1");
}

static void a_case_falls_through_until_a_skip(void **state) {
    (void)state;
    const char *script = "#SWITCH 4 z #CASE 1 a #CASE 2 b #SKIP #CASE 3 c #SKIP #DEF d #ENDSW e";
    assert_string_equal(live(script, 1, 1), "abe");
    assert_string_equal(live(script, 2, 1), "be");
    assert_string_equal(live(script, 3, 1), "ce");
    assert_string_equal(live(script, 4, 1), "de");
}

static void a_skip_inside_a_branch_ends_the_whole_case(void **state) {
    (void)state;
    const char *script = "#SETSWITCH 1 #CASE 1 #RANDOM 2 #IF 1 a #SKIP b #ENDIF c #CASE 2 d #ENDSW e";
    assert_string_equal(live(script, 1, 1), "ae");
    assert_string_equal(live(script, 2, 1), "cde");
}

static void an_if_in_a_switch_borrows_the_nearest_random(void **state) {
    (void)state;
    const char *script = "#RANDOM 2 #IF 2 #SETSWITCH 1 #CASE 1 #IF 1 a #ENDIF #IF 2 b #ENDIF c #ENDSW #ENDIF d";
    assert_string_equal(live(script, 2, 1), "bcd");
    assert_string_equal(live(script, 1, 1), "d");
}

static const char branching_chart[] =
    "#RANDOM 6\n#IF 2\n#BPM 240\n#WAV01 b.wav\n#00002:0.5\n#00018:0001\n#ELSE\n#BPM 120\n#WAV01 a.wav\n"
    "#00011:0001\n#ENDIF\n#RANDOM 1000\n#SWITCH 2000000000";

static void branches_change_headers_slots_and_the_mode(void **state) {
    (void)state;
    const bpk_chart *chart = load_named(
        "a.bms", branching_chart,
        &(bpk_chart_options){.struct_size = sizeof(bpk_chart_options), .draws = (uint32_t[]){2}, .draw_count = 1});
    assert_string_equal(notes_of(chart), "18:1@250");
    assert_string_equal(last_file_name(bpk_chart_sound_slot(chart, 1)->file), "b.wav");
    assert_int_equal(bpk_chart_get_info(chart)->mode, BPK_MODE_7K);
    chart = load_named("a.bms", branching_chart,
                       &(bpk_chart_options){sizeof(bpk_chart_options), .draws = (uint32_t[]){1}, .draw_count = 1});
    assert_string_equal(notes_of(chart), "11:1@1000");
    assert_string_equal(last_file_name(bpk_chart_sound_slot(chart, 1)->file), "a.wav");
}

static void assert_draws(const bpk_chart_options *options, uint32_t first, uint32_t second, uint32_t third) {
    const bpk_chart_info *info = bpk_chart_get_info(load_named("a.bms", branching_chart, options));
    assert_int_equal(info->draw_count, 3);
    assert_memory_equal(info->draws, ((uint32_t[]){first, second, third}), 3 * sizeof(uint32_t));
}

static void listed_draws_are_clamped_and_the_last_repeats(void **state) {
    (void)state;
    assert_draws(
        &(bpk_chart_options){.struct_size = sizeof(bpk_chart_options), .draws = (uint32_t[]){0, 5000}, .draw_count = 2},
        1, 1000, 5000);
}

/* From 0, SplitMix64 gives E220A839..., 6E789E6A... and 06C45D18..., of which the top 32 bits are scaled to the range.
 */
static void a_seed_gives_the_documented_draws(void **state) {
    (void)state;
    assert_draws(&(bpk_chart_options){.struct_size = sizeof(bpk_chart_options), .seed = &(uint64_t){0}},
                 1 + (0xE220A839ull * 6 >> 32), 1 + (0x6E789E6Aull * 1000 >> 32),
                 1 + (0x06C45D18ull * 2000000000 >> 32));
}

static void without_options_each_load_draws_afresh_and_can_be_replayed(void **state) {
    (void)state;
    uint32_t first[3];
    memcpy(first, bpk_chart_get_info(load_named("a.bms", branching_chart, NULL))->draws, sizeof first);
    const bpk_chart *again = load_named("a.bms", branching_chart, &(bpk_chart_options){0});
    assert_memory_not_equal(bpk_chart_get_info(again)->draws, first, sizeof first);
    assert_draws(&(bpk_chart_options){sizeof(bpk_chart_options), .draws = first, .draw_count = 3}, first[0], first[1],
                 first[2]);
}

static void nesting_is_limited_to_256(void **state) {
    (void)state;
    byte_buffer text = {0};
    for (int depth = 1; depth <= 257; depth++) {
        put_text(&text, "#RANDOM 1\n#IF 1\n#00011:01\n");
        text.size--;
        if (depth == 256) {
            assert_notes((char *)text.data, "11:1@0");
        }
    }
    assert_non_null(strstr(refusal_of("a.bms", (char *)text.data), "control nesting passes the limit of 256"));
    bpki_buffer_free(&text);
}

static void an_unclosed_block_is_a_warning_if_some_draw_hides_data(void **state) {
    (void)state;
    static const char *const hiding[][2] = {
        {"#RANDOM 2\n#IF 1\n#00111:01", "a.bms:2: this #IF has no #ENDIF"},
        {"#SETRANDOM 1\n#IF 1\n#ELSE\n#00102:2", "a.bms:2: this #IF has no #ENDIF"},
        {"#RANDOM 2\n#IF 1\n#RANDOM 2\n#IF 1\n#ENDIF\n#ENDRANDOM\n#00103:78", "a.bms:2: this #IF has no #ENDIF"},
        {"#SWITCH 2\n#CASE 1\n#00111:01", "a.bms:1: this #SWITCH has no #ENDSW"},
        {"#SWITCH 1\n#CASE 1\n#SKIP\n#00111:01", "a.bms:1: this #SWITCH has no #ENDSW"},
    };
    for (size_t i = 0; i < COUNT_OF(hiding); i++) {
        load_bms(hiding[i][0]);
        assert_warned(hiding[i][1]);
    }
    static const char *const harmless[] = {
        "#RANDOM 2\n#IF 1\n#00111:01\n#ENDIF\n#00211:01\n#IF 2",
        "#RANDOM 1\n#IF 1\n#00111:01",
        "#SETRANDOM 2\n#IF 1\n#ELSE\n#00111:01",
        "#SWITCH 2\n#DEF\n#00111:01",
        "#SWITCH 2\n#CASE 1\n#00111:01\n#ENDSW\n#00211:01",
    };
    for (size_t i = 0; i < COUNT_OF(harmless); i++) {
        load_bms(harmless[i]);
        assert_quiet();
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unclosed_block_is_a_warning_if_some_draw_hides_data),
        cmocka_unit_test(else_takes_what_no_earlier_branch_did),
        cmocka_unit_test(a_true_branch_in_a_dead_one_is_dead_and_still_takes_a_draw),
        cmocka_unit_test(sloppy_forms_are_taken),
        cmocka_unit_test(stray_control_lines_are_ignored_with_a_warning),
        cmocka_unit_test(a_case_falls_through_until_a_skip),
        cmocka_unit_test(a_skip_inside_a_branch_ends_the_whole_case),
        cmocka_unit_test(an_if_in_a_switch_borrows_the_nearest_random),
        cmocka_unit_test(branches_change_headers_slots_and_the_mode),
        cmocka_unit_test(listed_draws_are_clamped_and_the_last_repeats),
        cmocka_unit_test(a_seed_gives_the_documented_draws),
        cmocka_unit_test(without_options_each_load_draws_afresh_and_can_be_replayed),
        cmocka_unit_test(nesting_is_limited_to_256),
    };
    return cmocka_run_group_tests(tests, NULL, forget_chart);
}
