#include "packer/song/text/name_key.h"

#include "packer/song/base/text.h"

#include <stdlib.h>
#include <utf8proc.h>

/* A name that utf8proc refuses stays as it is. */
static char *normalise(const char *name, int options) {
    utf8proc_uint8_t *result = NULL;
    if (!is_ascii(name)) {
        options |= UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE;
        if (utf8proc_map((const utf8proc_uint8_t *)name, 0, &result, (utf8proc_option_t)options) ==
            UTF8PROC_ERROR_NOMEM) {
            return NULL;
        }
    }
    return result ? (char *)result : bpki_copy_text(name);
}

char *bpki_name_nfc(const char *name) {
    return normalise(name, 0);
}

/* Shift-JIS characters that converters turn into either of two. The second is never the longer. */
static const char *const disputed[][2] = {
    {"\u301C", "\uFF5E"}, /* wave dash */
    {"\u2212", "\uFF0D"}, /* minus */
    {"\u2016", "\u2225"}, /* double bar */
    {"\u2014", "\u2015"}, /* dash */
    {"\uFFE0", "\u00A2"}, /* cent */
    {"\uFFE1", "\u00A3"}, /* pound */
    {"\uFFE2", "\u00AC"}, /* not */
};

/* The row for the character that starts the text, or the count of rows. */
static size_t find_disputed(const char *text) {
    size_t pair = 0;
    for (; pair < COUNT_OF(disputed); pair++) {
        const char *wanted = disputed[pair][0];
        if (*text == *wanted && strncmp(text, wanted, strlen(wanted)) == 0) {
            break;
        }
    }
    return pair;
}

/* Rewrites the text in place, and returns it. */
static char *settle_disputed(char *text) {
    if (!text || is_ascii(text)) {
        return text;
    }
    char *kept = text;
    for (const char *at = text; *at;) {
        size_t pair = find_disputed(at);
        if (pair == COUNT_OF(disputed)) {
            *kept++ = *at++;
            continue;
        }
        at += strlen(disputed[pair][0]);
        for (const char *byte = disputed[pair][1]; *byte; byte++) {
            *kept++ = *byte;
        }
    }
    *kept = '\0';
    return text;
}

char *bpki_name_cased_key(const char *name) {
    return settle_disputed(normalise(name, 0));
}

char *bpki_name_key(const char *name) {
    char *key = settle_disputed(normalise(name, UTF8PROC_CASEFOLD));
    for (char *at = key; at && *at; at++) {
        *at = (char)(*at == '\\' ? '/' : ascii_lower(*at));
    }
    return key;
}

#define SEARCH_FOLDING (UTF8PROC_CASEFOLD | UTF8PROC_COMPAT)
#define NO_SIMPLE_KEY (-1)

static bool is_kana_kanji_or_hangul(utf8proc_int32_t character) {
    return (character >= 0x3041 && character <= 0x3096) || (character >= 0x30A1 && character <= 0x30FE) ||
           (character >= 0x4E00 && character <= 0x9FFF) || (character >= 0xAC00 && character <= 0xD7A3);
}

/* The one character that stands for another in a search key, if that cannot join the one before it. */
static utf8proc_int32_t simple_key_of(utf8proc_int32_t character) {
    if (is_kana_kanji_or_hangul(character)) {
        return character;
    }
    utf8proc_int32_t key;
    if (utf8proc_decompose_char(character, &key, 1, SEARCH_FOLDING | UTF8PROC_DECOMPOSE, NULL) != 1) {
        return NO_SIMPLE_KEY;
    }
    bool is_latin_or_symbol = key < 0x300 || (key >= 0x2000 && key < 0x3100);
    return is_latin_or_symbol && utf8proc_get_property(key)->combining_class == 0 ? key : NO_SIMPLE_KEY;
}

/* Nearly every title goes a character at a time. Normalising them all would take longer than reading them does. */
static bool put_simple_key(byte_buffer *key, const char *text) {
    size_t length = strlen(text), size = 0;
    /* No character is more than twice as long in a key. */
    uint8_t *room = bpki_buffer_reserve(key, 2 * (uint64_t)length + 1);
    for (size_t at = 0; room && at < length;) {
        if ((unsigned char)text[at] < 0x80) {
            room[size++] = (uint8_t)ascii_lower(text[at++]);
            continue;
        }
        utf8proc_int32_t character;
        utf8proc_ssize_t taken =
            utf8proc_iterate((const utf8proc_uint8_t *)text + at, (utf8proc_ssize_t)(length - at), &character);
        if (taken < 0 || find_disputed(text + at) < COUNT_OF(disputed)) {
            return false;
        }
        character = simple_key_of(character);
        if (character == NO_SIMPLE_KEY) {
            return false;
        }
        size += (size_t)utf8proc_encode_char(character, room + size);
        at += (size_t)taken;
    }
    key->size += size;
    return true;
}

void bpki_put_search_key(byte_buffer *key, const char *text) {
    if (put_simple_key(key, text)) {
        return;
    }
    char *settled = settle_disputed(bpki_copy_text(text));
    char *plain = settled ? normalise(settled, SEARCH_FOLDING) : NULL;
    key->failed |= !plain;
    for (const char *at = plain; at && *at; at++) {
        put_u8(key, (uint8_t)ascii_lower(*at));
    }
    free(plain);
    free(settled);
}

char *bpki_name_upper(const char *name) {
    byte_buffer upper = {0};
    for (byte_cursor rest = text_cursor(name); rest.left > 0;) {
        utf8proc_int32_t character;
        utf8proc_ssize_t size = utf8proc_iterate(rest.at, (utf8proc_ssize_t)rest.left, &character);
        if (size < 0) {
            put_u8(&upper, take_u8(&rest));
        } else {
            uint8_t utf8[4];
            put_bytes(&upper, utf8, (size_t)utf8proc_encode_char(utf8proc_toupper(character), utf8));
            take_bytes(&rest, (uint64_t)size);
        }
    }
    return bpki_finish_text(&upper);
}
