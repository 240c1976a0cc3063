#include "packer/text/name_key.h"

#include "packer/base/ascii.h"
#include "packer/base/text.h"

#include <stdlib.h>
#include <utf8proc.h>

/* A name that utf8proc refuses stays as it is. */
static char *normalise(const char *name, int options) {
    utf8proc_uint8_t *result = NULL;
    if (!is_ascii(name)) {
        options |= UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE;
        utf8proc_map((const utf8proc_uint8_t *)name, 0, &result, (utf8proc_option_t)options);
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

/* Rewrites the text in place, and returns it. */
static char *settle_disputed(char *text) {
    if (!text || is_ascii(text)) {
        return text;
    }
    char *kept = text;
    for (const char *at = text; *at;) {
        size_t pair = 0;
        while (pair < COUNT_OF(disputed) && strncmp(at, disputed[pair][0], strlen(disputed[pair][0])) != 0) {
            pair++;
        }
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

char *bpki_search_key(const char *text) {
    char *key = bpki_name_key(text);
    if (!key || is_ascii(key)) {
        return key;
    }
    char *plain = normalise(key, UTF8PROC_CASEFOLD | UTF8PROC_COMPAT);
    free(key);
    return plain;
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
