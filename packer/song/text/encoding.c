#include "packer/song/text/encoding.h"

#include "packer/song/base/text.h"
#include "packer/song/os/charset.h"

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

/* Whoever says Shift-JIS or EUC-KR means what Windows calls so. iconv's own Shift-JIS even turns '\' into a yen
 * sign. */
static const char *windows_form_of(const char *encoding) {
    static const char *const forms[][2] = {{"shift_jis", "CP932"}, {"shift-jis", "CP932"}, {"shiftjis", "CP932"},
                                           {"sjis", "CP932"},      {"euc-kr", "CP949"},    {"euckr", "CP949"}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (equals_in_any_case(encoding, forms[i][0])) {
            return forms[i][1];
        }
    }
    return encoding;
}

static bpk_result open_decoder(os_decoder *decoder, const char *encoding, bpk_error *error) {
    os_error failure = *encoding ? bpki_os_decoder_open(decoder, windows_form_of(encoding)) : EINVAL;
    if (failure == EINVAL) {
        return FAIL(error, BPK_ERROR_UNSUPPORTED,
                    "this system cannot convert text from %s: install its converters, or use another build of bmspack",
                    encoding);
    }
    return failure ? FAIL_MEMORY(error) : BPK_OK;
}

bool bpki_encoding_fits(byte_cursor bytes, const char *encoding, bool *failed) {
    os_decoder decoder;
    if (open_decoder(&decoder, encoding, NULL) != BPK_OK) {
        *failed = true;
        return false;
    }
    bpki_os_decode(&decoder, &bytes, NULL);
    bpki_os_decoder_close(&decoder);
    return bytes.left == 0;
}

bpk_result bpki_require_converter(const char *encoding, bpk_error *error) {
    os_decoder decoder;
    bpk_result result = open_decoder(&decoder, encoding, error);
    if (result == BPK_OK) {
        bpki_os_decoder_close(&decoder);
    }
    return result;
}

/* `unit` is how many bytes to pass over where there is no character. */
static bpk_result convert(byte_buffer *out, byte_cursor bytes, const char *encoding, size_t unit, bool *is_clean,
                          bpk_error *error) {
    os_decoder decoder;
    bpk_result result = open_decoder(&decoder, encoding, error);
    if (result != BPK_OK) {
        return result;
    }
    bpki_os_decode(&decoder, &bytes, out);
    *is_clean = bytes.left == 0;
    while (bytes.left > 0) {
        put_bytes(out, REPLACEMENT, 3);
        take_bytes(&bytes, unit < bytes.left ? unit : bytes.left);
        bpki_os_decode(&decoder, &bytes, out);
    }
    bpki_os_decoder_close(&decoder);
    return BPK_OK;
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

bpk_result bpki_encoding_detect(byte_cursor bytes, const char **encoding, bpk_error *error) {
    *encoding = "UTF-8";
    if (bpki_is_utf8(bytes)) {
        return BPK_OK;
    }
    /* With only one of the two, text in the other would pass for it. */
    static const char *const candidates[] = {"CP932", "CP949"};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        bpk_result result = bpki_require_converter(candidates[i], error);
        if (result != BPK_OK) {
            return result;
        }
    }
    /* The order matters: much Japanese text is also valid CP949, and much Korean text valid CP932. */
    bool failed = false;
    bool korean_first = bpki_is_shaped_like_euc_kr(bytes) || !bpki_encoding_fits(bytes, "CP932", &failed);
    *encoding = korean_first && bpki_encoding_fits(bytes, "CP949", &failed) ? "CP949" : "CP932";
    return failed ? FAIL_MEMORY(error) : BPK_OK;
}

typedef struct order_mark {
    const char *bytes, *encoding;
    size_t size, unit;
} order_mark;

/* Returns NULL if the bytes start with none. */
static const order_mark *take_order_mark(byte_cursor *bytes) {
    static const order_mark marks[] = {
        {"\xFF\xFE\0\0", "UTF-32LE", 4, 4}, {"\0\0\xFE\xFF", "UTF-32BE", 4, 4}, {"\xEF\xBB\xBF", "UTF-8", 3, 1},
        {"\xFF\xFE", "UTF-16LE", 2, 2},     {"\xFE\xFF", "UTF-16BE", 2, 2},
    };
    for (const order_mark *mark = marks; mark < marks + COUNT_OF(marks); mark++) {
        if (bytes->left >= mark->size && memcmp(bytes->at, mark->bytes, mark->size) == 0) {
            take_bytes(bytes, mark->size);
            return mark;
        }
    }
    return NULL;
}

const char *bpki_encoding_rival(byte_cursor bytes, const char *encoding, bool *failed) {
    const char *other = strcmp(encoding, "CP932") == 0 ? "CP949" : "CP932";
    return bpki_encoding_fits(bytes, other, failed) ? other : NULL;
}

bool bpki_encoding_needs_guess(byte_cursor bytes) {
    return !take_order_mark(&bytes) && !bpki_is_utf8(bytes);
}

bpk_result bpki_decode_text(byte_buffer *out, byte_cursor bytes, const char *encoding, bool *is_clean,
                            bpk_error *error) {
    const order_mark *mark = take_order_mark(&bytes);
    bpk_result result = BPK_OK;
    if (mark) {
        encoding = mark->encoding;
    } else if (!encoding || !*encoding) {
        result = bpki_encoding_detect(bytes, &encoding, error);
    }
    if (result != BPK_OK) {
        return result;
    }
    if (strcmp(encoding, "UTF-8") == 0) {
        *is_clean = copy_utf8(out, bytes);
    } else {
        result = convert(out, bytes, encoding, mark ? mark->unit : 1, is_clean, error);
    }
    return result == BPK_OK ? buffer_result(out, error) : result;
}

#define HIGH_BYTE_COUNT 128u

static const struct {
    const char *meant, *read_as;
    bool has_backslash_trails;
} garblings[GARBLING_COUNT] = {
    {"CP932", "CP437", true}, {"CP932", "CP850", true}, {"CP949", "CP437", false}, {"CP949", "CP850", false}};

static bool decode_whole(byte_cursor bytes, const char *encoding, byte_buffer *out) {
    os_decoder decoder;
    os_error failure = bpki_os_decoder_open(&decoder, encoding);
    if (failure) {
        out->failed |= failure == ENOMEM;
        return false;
    }
    bpki_os_decode(&decoder, &bytes, out);
    bpki_os_decoder_close(&decoder);
    return bytes.left == 0 && !out->failed;
}

/* Negative if there is none. */
static int32_t take_character(byte_cursor *text) {
    utf8proc_int32_t character = -1;
    utf8proc_ssize_t size = text->left ? utf8proc_iterate(text->at, (utf8proc_ssize_t)text->left, &character) : 0;
    take_bytes(text, size > 0 ? (uint64_t)size : text->left);
    return size > 0 ? character : -1;
}

/* What the code page has at 0x80 to 0xFF, as text. */
static bool list_high_characters(const char *code_page, byte_buffer *characters) {
    uint8_t bytes[HIGH_BYTE_COUNT];
    for (unsigned i = 0; i < HIGH_BYTE_COUNT; i++) {
        bytes[i] = (uint8_t)(0x80 + i);
    }
    return decode_whole(cursor_over(bytes, sizeof bytes), code_page, characters);
}

/* Negative if the code page lacks the character. */
static int byte_of(int32_t character, byte_cursor high_characters) {
    if (character < 0x80) {
        return character;
    }
    for (int byte = 0x80; high_characters.left > 0; byte++) {
        if (take_character(&high_characters) == character) {
            return byte;
        }
    }
    return -1;
}

static bool is_shift_jis_lead(int byte) {
    return (byte >= 0x81 && byte <= 0x9F) || (byte >= 0xE0 && byte <= 0xFC);
}

static bool recover_bytes(byte_cursor path, byte_cursor high_characters, bool has_backslash_trails,
                          byte_buffer *bytes) {
    for (bool is_trail = false; path.left > 0;) {
        int byte = byte_of(take_character(&path), high_characters);
        if (byte < 0) {
            return false;
        }
        /* The unzip took the second half of a character for a separator, and made a folder. */
        put_u8(bytes, (uint8_t)(is_trail && byte == '/' ? '\\' : byte));
        is_trail = has_backslash_trails && !is_trail && is_shift_jis_lead(byte);
    }
    return !bytes->failed;
}

bool bpki_ungarble(byte_cursor path, unsigned garbling, byte_buffer *meant) {
    byte_buffer high_characters = {0}, bytes = {0};
    bool is_recovered =
        list_high_characters(garblings[garbling].read_as, &high_characters) &&
        recover_bytes(path, buffer_cursor(&high_characters), garblings[garbling].has_backslash_trails, &bytes) &&
        decode_whole(buffer_cursor(&bytes), garblings[garbling].meant, meant);
    put_u8(meant, 0);
    meant->failed |= high_characters.failed || bytes.failed;
    bpki_buffer_free(&high_characters);
    bpki_buffer_free(&bytes);
    return is_recovered && !meant->failed;
}
