#include "packer/text/name_key.h"

#include "packer/base/ascii.h"
#include "packer/base/text.h"

#include <utf8proc.h>

static bool is_ascii(const char *text) {
    while (*text && (unsigned char)*text < 0x80) {
        text++;
    }
    return !*text;
}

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

char *bpki_name_key(const char *name) {
    /* One Shift-JIS character that converters turn into either. */
    static const char wave_dash[3] = "\xE3\x80\x9C", full_width_tilde[3] = "\xEF\xBD\x9E";
    char *key = normalise(name, UTF8PROC_CASEFOLD);
    for (char *at = key; at && *at; at++) {
        *at = (char)(*at == '\\' ? '/' : ascii_lower(*at));
        if (strncmp(at, wave_dash, sizeof wave_dash) == 0) {
            memcpy(at, full_width_tilde, sizeof full_width_tilde);
        }
    }
    return key;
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
