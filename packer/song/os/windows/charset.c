/* Windows converts from code pages, but does not say where a text goes wrong, so it is given one character at a
 * time. */
#include "packer/song/os/charset.h"

#include "packer/song/base/text.h"
#include "packer/song/os/windows/system.h"

#include <stdlib.h>
#include <utf8proc.h>

#define MAX_CHARACTER_SIZE 4u
#define NO_CHARACTER (-1)

/* Windows numbers the wide encodings, but leaves converting them to us. */
enum code_page {
    SHIFT_JIS = 932,
    CHINESE = 936,
    KOREAN = 949,
    UTF_16LE = 1200,
    UTF_16BE = 1201,
    UTF_32LE = 12000,
    UTF_32BE = 12001,
    BEFORE_ISO_8859 = 28590
};

/* The number that is all that follows the prefix, or 0. */
static UINT number_after(const char *encoding, const char *prefix) {
    const char *digits = after_word(encoding, prefix);
    char *end = NULL;
    unsigned long number = digits && is_digit(*digits) ? strtoul(digits, &end, 10) : 0;
    return end && !*end && number <= UINT16_MAX ? number : 0;
}

static UINT code_page_of(const char *encoding) {
    static const struct {
        const char *name;
        UINT page;
    } names[] = {
        {"utf-8", CP_UTF8},   {"utf8", CP_UTF8},      {"utf-16le", UTF_16LE},     {"utf-16be", UTF_16BE},
        {"utf-16", UTF_16LE}, {"utf-32le", UTF_32LE}, {"utf-32be", UTF_32BE},     {"utf-32", UTF_32LE},
        {"ms932", SHIFT_JIS}, {"uhc", KOREAN},        {"windows-31j", SHIFT_JIS}, {"euc-jp", 20932},
        {"eucjp", 20932},     {"gbk", CHINESE},       {"gb2312", CHINESE},        {"gb18030", 54936},
        {"big5", 950},        {"koi8-r", 20866},      {"latin1", 28591},          {"ascii", 20127},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (equals_in_any_case(encoding, names[i].name)) {
            return names[i].page;
        }
    }
    UINT part = number_after(encoding, "iso-8859-");
    if (part) {
        return BEFORE_ISO_8859 + part;
    }
    UINT page = number_after(encoding, "cp");
    return page ? page : number_after(encoding, "windows-");
}

static bool is_wide(UINT page) {
    return page == UTF_16LE || page == UTF_16BE || page == UTF_32LE || page == UTF_32BE;
}

os_error bpki_os_decoder_open(os_decoder *decoder, const char *encoding) {
    decoder->code_page = code_page_of(encoding);
    return is_wide(decoder->code_page) || (decoder->code_page && IsValidCodePage(decoder->code_page)) ? 0 : EINVAL;
}

void bpki_os_decoder_close(os_decoder *decoder) {
    (void)decoder;
}

static int32_t join_surrogates(uint32_t high, uint32_t low) {
    return IS_SURROGATE_PAIR(high, low) ? (int32_t)(0x10000 + ((high & 0x3FF) << 10) + (low & 0x3FF)) : NO_CHARACTER;
}

static uint32_t take_unit(byte_cursor *in, UINT page) {
    unsigned size = page == UTF_16LE || page == UTF_16BE ? 2 : 4;
    const uint8_t *unit = take_bytes(in, size);
    if (!unit) {
        return UINT32_MAX;
    }
    bool is_big_endian = page == UTF_16BE || page == UTF_32BE;
    return (uint32_t)(is_big_endian ? load_big_endian(unit, size) : load_little_endian(unit, size));
}

static int32_t take_wide_character(byte_cursor *in, UINT page) {
    uint32_t unit = take_unit(in, page);
    if (IS_HIGH_SURROGATE(unit) && (page == UTF_16LE || page == UTF_16BE)) {
        return join_surrogates(unit, take_unit(in, page));
    }
    return utf8proc_codepoint_valid((int32_t)unit) ? (int32_t)unit : NO_CHARACTER;
}

/* Windows gives stand-ins for bytes that are no character to iconv. Taking those would change what is detected. */
static bool is_stand_in(UINT page, int32_t character) {
    bool is_private = character >= 0xE000 && character <= 0xF8FF;
    bool is_user_defined_kanji = page == SHIFT_JIS && character <= 0xE757;
    return (page == SHIFT_JIS || page == CHINESE || page == KOREAN) &&
           (character == 0x80 || (is_private && !is_user_defined_kanji));
}

static int32_t take_paged_character(byte_cursor *in, UINT page) {
    if (*in->at < 0x80) {
        return take_u8(in);
    }
    for (size_t size = 1; size <= MAX_CHARACTER_SIZE && size <= in->left; size++) {
        wchar_t units[2];
        int count = MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, (const char *)in->at, (int)size, units, 2);
        if (count > 0) {
            take_bytes(in, size);
            int32_t character = count == 1 ? units[0] : join_surrogates(units[0], units[1]);
            return is_stand_in(page, character) ? NO_CHARACTER : character;
        }
    }
    return NO_CHARACTER;
}

void bpki_os_decode(os_decoder *decoder, byte_cursor *bytes, byte_buffer *out) {
    UINT page = decoder->code_page;
    while (bytes->left > 0) {
        byte_cursor rest = *bytes;
        int32_t character = is_wide(page) ? take_wide_character(&rest, page) : take_paged_character(&rest, page);
        if (character == NO_CHARACTER) {
            return;
        }
        *bytes = rest;
        if (out) {
            uint8_t utf8[MAX_CHARACTER_SIZE];
            put_bytes(out, utf8, (size_t)utf8proc_encode_char(character, utf8));
        }
    }
}

bool bpki_os_encode(const char *encoding, byte_cursor text, byte_buffer *out) {
    UINT page = code_page_of(encoding);
    while (page && text.left > 0) {
        utf8proc_int32_t character;
        utf8proc_ssize_t length = utf8proc_iterate(text.at, (utf8proc_ssize_t)text.left, &character);
        if (length <= 0 || character > UINT16_MAX) {
            return false;
        }
        take_bytes(&text, (uint64_t)length);
        wchar_t unit = (wchar_t)character;
        char bytes[MAX_CHARACTER_SIZE];
        BOOL is_lacking = FALSE;
        int size = WideCharToMultiByte(page, WC_NO_BEST_FIT_CHARS, &unit, 1, bytes, sizeof bytes, NULL, &is_lacking);
        if (size <= 0 || is_lacking) {
            return false;
        }
        put_bytes(out, bytes, (size_t)size);
    }
    return page && !out->failed;
}
