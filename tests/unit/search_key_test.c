/* Search keys take a short cut, which has to agree with Unicode's NFKC and case folding. */
#include "packer/song/text/name_key.h"
#include "tests/support/support.h"

#include <utf8proc.h>

static void assert_key_is_normal(const char *text) {
    /* A name's key first settles the characters that converters disagree on. */
    char *settled = bpki_name_key(text);
    utf8proc_uint8_t *expected;
    utf8proc_option_t options =
        UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD;
    assert_true(utf8proc_map((const utf8proc_uint8_t *)settled, 0, &expected, options) > 0);
    byte_buffer key = {0};
    bpki_put_search_key(&key, text);
    put_u8(&key, 0);
    assert_string_equal((const char *)key.data, (const char *)expected);
    bpki_buffer_free(&key);
    free(expected);
    free(settled);
}

static void each_character_gives_its_normal_form_after_a_letter_a_kana_and_a_syllable(void **state) {
    (void)state;
    static const char *const starts[] = {"E", "\u304B", "\uAC00"};
    for (utf8proc_int32_t character = 0x80; character < 0x20000; character++) {
        for (size_t i = 0; i < COUNT_OF(starts) && utf8proc_codepoint_valid(character); i++) {
            uint8_t text[8] = {0};
            size_t length = strlen(starts[i]);
            memcpy(text, starts[i], length);
            utf8proc_encode_char(character, text + length);
            assert_key_is_normal((const char *)text);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_character_gives_its_normal_form_after_a_letter_a_kana_and_a_syllable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
