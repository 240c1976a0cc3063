/* The names that files get on a disk with Windows' rules, whatever the disk that the test runs on. */
#include "tests/support/support.h"

#include "packer/encode/encode.h"
#include "packer/pack/unpack/names.h"
#include "packer/song/base/text.h"

static const name_rules windows = {.is_like_windows = true, .ignores_case = true, .needs_unicode = true};

typedef struct renaming {
    const char *from, *to;
} renaming;

static void assert_renamed(name_rules rules, const renaming *names, size_t count) {
    bpk_packer_options options = {0};
    song_source source = empty_source("song.ck", &options);
    song_reporter reporter = {.listener = listener_of(&options), .source = source.label};
    uint64_t change_count = 0;
    for (size_t i = 0; i < count; i++) {
        assert_ok(bpki_source_add(&source, (source_file){.disk_name = bpki_copy_text(names[i].from)}, &error));
        change_count += strcmp(names[i].from, names[i].to) != 0;
    }
    assert_ok(bpki_fit_names_to_disk(&source, rules, &reporter, &error));
    for (uint32_t i = 0; i < count; i++) {
        assert_string_equal(source_at(&source, i)->disk_name, names[i].to);
    }
    assert_int_equal(reporter.warning_count, change_count);
    bpki_source_close(&source);
}

static void what_windows_would_refuse_or_obey_is_replaced(void **state) {
    (void)state;
    const renaming names[] = {
        {"..\\up.wav", ".._up.wav"},
        {"C:drive.wav", "C_drive.wav"},
        {"a.wav:stream", "a.wav_stream"},
        {"what?*.wav", "what__.wav"},
        {"<\"|>\n", "_____"},
        {"dot.", "dot_"},
        {"blank ", "blank_"},
        {".. /x", ".._/x"},
        {"NUL", "_NUL"},
        {"sub/aux.wav", "sub/_aux.wav"},
        {"Con /a", "_Con_/a"},
        {"com1.tar.gz", "_com1.tar.gz"},
        {"LPT\xC2\xB2", "_LPT\xC2\xB2"},
        {"conout$", "_conout$"},
    };
    assert_renamed(windows, names, COUNT_OF(names));
}

static void names_that_only_resemble_those_stay(void **state) {
    (void)state;
    const renaming names[] = {{"null.wav", "null.wav"}, {"com10", "com10"}, {"com.wav", "com.wav"}, {"a.nul", "a.nul"},
                              {".hidden", ".hidden"},   {"Sub/a", "Sub/a"}, {"sub/b", "sub/b"}};
    assert_renamed(windows, names, COUNT_OF(names));
}

static void no_two_files_end_up_with_one_name(void **state) {
    (void)state;
    const renaming names[] = {
        {"A.wav", "A.wav"},
        {"a.wav", "a~3.wav"},
        {"a~2.wav", "a~2.wav"},
        {"b?", "b_~2"},
        {"b_", "b_"},
        {"sub", "sub~2"},
        {"SUB/x", "SUB/x"},
        {"\xC3\x89", "\xC3\x89"},
        {"\xC3\xA9", "\xC3\xA9~2"},
    };
    assert_renamed(windows, names, COUNT_OF(names));
}

static void other_disks_change_only_what_they_must(void **state) {
    (void)state;
    assert_renamed((name_rules){0}, (const renaming[]){{"A", "A"}, {"a", "a"}, {"..\\NUL.", "..\\NUL."}}, 3);
    assert_renamed((name_rules){.ignores_case = true}, (const renaming[]){{"A?", "A?"}, {"a?", "a?~2"}}, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_windows_would_refuse_or_obey_is_replaced),
        cmocka_unit_test(names_that_only_resemble_those_stay),
        cmocka_unit_test(no_two_files_end_up_with_one_name),
        cmocka_unit_test(other_disks_change_only_what_they_must),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
