#include "packer/song/text/garbled.h"

#include "packer/song/os/charset.h"

#include <utf8proc.h>

#define HIGH_BYTE_COUNT 128u

static const struct {
    const char *meant, *read_as;
    bool has_backslash_trails;
} garblings[GARBLING_COUNT] = {
    {"CP932", "CP437", true}, {"CP932", "CP850", true}, {"CP949", "CP437", false}, {"CP949", "CP850", false}};

static bool decode_whole(byte_cursor bytes, const char *encoding, byte_buffer *out) {
    os_decoder decoder;
    if (!bpki_os_decoder_open(&decoder, encoding)) {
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
