/* Packing on a system whose iconv lacks an encoding. The linker's --wrap takes it away. */
#include "tests/support/support.h"

#include <iconv.h>

#define SHIFT_JIS_KANA "\x83\x5C\x83\x8D"

static const char *lacking;

iconv_t real_open(const char *to, const char *from) __asm__("__real_iconv_open");
iconv_t open_unless_lacking(const char *to, const char *from) __asm__("__wrap_iconv_open");

iconv_t open_unless_lacking(const char *to, const char *from) {
    return real_open(to, strcmp(from, lacking) == 0 ? "no such encoding" : from);
}

static bpk_result try_packing(const char *other_name, const char *chart, bpk_error *error) {
    test_song song = song_create();
    song_add_text(&song, "a.bms", chart);
    song_add_text(&song, other_name, "");
    bpk_result result = bpk_packer_pack(song.folder, song.pack_path, NULL, error);
    song_remove(&song);
    return result;
}

static void text_that_needs_the_converter_is_an_error_that_names_it(void **state) {
    (void)state;
    const char *const encodings[] = {"CP932", "CP949"};
    for (size_t i = 0; i < COUNT_OF(encodings); i++) {
        lacking = encodings[i];
        bpk_error failure;
        assert_int_equal(try_packing("b.txt", "#BPM 120\n#TITLE " SHIFT_JIS_KANA, &failure), BPK_ERROR_UNSUPPORTED);
        assert_non_null(strstr(failure.message, lacking));
        assert_non_null(strstr(failure.name, "a.bms"));
        assert_int_equal(try_packing(SHIFT_JIS_KANA ".txt", "#BPM 120", &failure), BPK_ERROR_UNSUPPORTED);
        assert_false(bpk_packer_knows_encoding(lacking));
    }
}

static void a_song_in_utf8_needs_none(void **state) {
    (void)state;
    lacking = "CP932";
    assert_ok(try_packing("\xE3\x82\xBD.txt", "#BPM 120\n#TITLE \xE3\x82\xBD", &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_that_needs_the_converter_is_an_error_that_names_it),
        cmocka_unit_test(a_song_in_utf8_needs_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
