#include "packer/text/encoding.h"

#include <errno.h>
#include <iconv.h>
#include <strings.h>
#include <utf8proc.h>

#define REPLACEMENT "\xEF\xBF\xBD"

/* How many bytes at the start are UTF-8. */
static size_t utf8_length(byte_cursor bytes) {
    size_t length = 0;
    while (length < bytes.left) {
        utf8proc_int32_t character;
        utf8proc_ssize_t size =
            bytes.at[length] < 0x80
                ? 1
                : utf8proc_iterate(bytes.at + length, (utf8proc_ssize_t)(bytes.left - length), &character);
        if (size < 0) {
            break;
        }
        length += (size_t)size;
    }
    return length;
}

bool bpki_is_utf8(byte_cursor bytes) {
    return utf8_length(bytes) == bytes.left;
}

static bool copy_utf8(byte_buffer *out, byte_cursor bytes) {
    for (bool clean = true;; clean = false) {
        size_t length = utf8_length(bytes);
        put_bytes(out, take_bytes(&bytes, length), length);
        if (!take_bytes(&bytes, 1)) {
            return clean;
        }
        put_bytes(out, REPLACEMENT, 3);
    }
}

/* Whoever says Shift-JIS or EUC-KR means what Windows calls so. iconv's own Shift-JIS even turns '\' into a yen sign.
 */
static const char *windows_form_of(const char *encoding) {
    static const char *const forms[][2] = {{"shift_jis", "CP932"}, {"shift-jis", "CP932"}, {"shiftjis", "CP932"},
                                           {"sjis", "CP932"},      {"euc-kr", "CP949"},    {"euckr", "CP949"}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (strcasecmp(encoding, forms[i][0]) == 0) {
            return forms[i][1];
        }
    }
    return encoding;
}

static bool open_converter(const char *encoding, iconv_t *converter) {
    *converter = iconv_open("UTF-8", windows_form_of(encoding));
    return (intptr_t)*converter != -1;
}

/* With no `out`, stops at the first bad byte. `unit` is how many bytes to pass over there. */
static bool convert(byte_buffer *out, byte_cursor bytes, const char *encoding, size_t unit) {
    iconv_t converter;
    if (!open_converter(encoding, &converter)) {
        return out && copy_utf8(out, bytes);
    }
    char *in = (char *)bytes.at, piece[4096];
    bool clean = true;
    for (size_t left = bytes.left; left > 0 && (out || clean);) {
        char *end = piece;
        size_t room = sizeof piece - 3;
        if (iconv(converter, &in, &left, &end, &room) == (size_t)-1 && errno != E2BIG) {
            size_t skipped = unit < left ? unit : left;
            end = mempcpy(end, REPLACEMENT, 3);
            in += skipped;
            left -= skipped;
            clean = false;
        }
        if (out) {
            put_bytes(out, piece, (size_t)(end - piece));
        }
    }
    iconv_close(converter);
    return clean;
}

bool bpki_encoding_is_known(const char *encoding) {
    return *encoding && convert(NULL, (byte_cursor){0}, encoding, 1);
}

bool bpki_encoding_fits(byte_cursor bytes, const char *encoding) {
    return convert(NULL, bytes, encoding, 1);
}

bool bpki_is_shaped_like_euc_kr(byte_cursor bytes) {
    while (bytes.left > 0) {
        uint8_t first = take_u8(&bytes), second = first >= 0x80 ? take_u8(&bytes) : 0;
        if (first >= 0x80 && (first < 0xA1 || first == 0xFF || second < 0xA1 || second == 0xFF)) {
            return false;
        }
    }
    return true;
}

/* The order matters: much Japanese text is also valid CP949, and much Korean text valid CP932. */
const char *bpki_encoding_detect(byte_cursor bytes) {
    if (bpki_is_utf8(bytes)) {
        return "UTF-8";
    }
    bool korean_first = bpki_is_shaped_like_euc_kr(bytes) || !bpki_encoding_fits(bytes, "CP932");
    return korean_first && bpki_encoding_fits(bytes, "CP949") ? "CP949" : "CP932";
}

bool bpki_decode_text(byte_buffer *out, byte_cursor bytes, const char *encoding) {
    static const struct {
        const char *mark, *encoding;
        size_t size, unit;
    } marks[] = {
        {"\xFF\xFE\0\0", "UTF-32LE", 4, 4}, {"\0\0\xFE\xFF", "UTF-32BE", 4, 4}, {"\xEF\xBB\xBF", "UTF-8", 3, 1},
        {"\xFF\xFE", "UTF-16LE", 2, 2},     {"\xFE\xFF", "UTF-16BE", 2, 2},
    };
    size_t unit = 0;
    for (size_t i = 0; i < COUNT_OF(marks) && !unit; i++) {
        if (bytes.left >= marks[i].size && memcmp(bytes.at, marks[i].mark, marks[i].size) == 0) {
            take_bytes(&bytes, marks[i].size);
            encoding = marks[i].encoding;
            unit = marks[i].unit;
        }
    }
    encoding = encoding && *encoding ? encoding : bpki_encoding_detect(bytes);
    bool clean =
        strcmp(encoding, "UTF-8") == 0 ? copy_utf8(out, bytes) : convert(out, bytes, encoding, unit ? unit : 1);
    put_u8(out, 0);
    return clean;
}
