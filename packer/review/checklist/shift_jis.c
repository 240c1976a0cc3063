#include "packer/review/checklist/shift_jis.h"

#include "packer/song/base/text.h"
#include "packer/song/os/charset.h"

#include <utf8proc.h>

#define CHARACTER_COUNT 0x10000

static bool is_private(utf8proc_int32_t character) {
    return utf8proc_category(character) == UTF8PROC_CATEGORY_CO;
}

static void add_decoded(shift_jis_repertoire *repertoire, os_decoder *decoder, byte_cursor bytes, byte_buffer *text) {
    text->size = 0;
    bpki_os_decode(decoder, &bytes, text);
    utf8proc_int32_t character;
    bool is_character = text->size > 0 && utf8proc_iterate(text->data, (utf8proc_ssize_t)text->size, &character) > 0;
    if (is_character && character < CHARACTER_COUNT && !is_private(character)) {
        repertoire->has[character / 8] |= (uint8_t)(1u << character % 8);
    }
}

/* Without a converter there is no telling, and nothing is held against a name. */
static void fill(shift_jis_repertoire *repertoire) {
    repertoire->is_filled = true;
    os_decoder decoder;
    if (!bpki_os_decoder_open(&decoder, "CP932")) {
        memset(repertoire->has, 0xFF, sizeof repertoire->has);
        return;
    }
    byte_buffer text = {0};
    for (unsigned lead = 0x81; lead <= 0xFC; lead++) {
        for (unsigned trail = 0x40; trail <= 0xFC; trail++) {
            /* Where the first byte is a whole character, as half-width kana are, that is the one that is added. */
            add_decoded(repertoire, &decoder, cursor_over((uint8_t[]){(uint8_t)lead, (uint8_t)trail}, 2), &text);
        }
    }
    bpki_buffer_free(&text);
    bpki_os_decoder_close(&decoder);
}

byte_cursor bpki_first_outside_shift_jis(shift_jis_repertoire *repertoire, const char *text) {
    for (byte_cursor rest = text_cursor(text); rest.left > 0;) {
        utf8proc_int32_t character;
        utf8proc_ssize_t size = utf8proc_iterate(rest.at, (utf8proc_ssize_t)rest.left, &character);
        if (size <= 0) {
            return cursor_over(rest.at, 1);
        }
        if (character >= 0x80 && !repertoire->is_filled) {
            fill(repertoire);
        }
        bool is_known =
            character < 0x80 || (character < CHARACTER_COUNT && repertoire->has[character / 8] >> character % 8 & 1);
        if (!is_known) {
            return cursor_over(rest.at, (size_t)size);
        }
        take_bytes(&rest, (uint64_t)size);
    }
    return (byte_cursor){0};
}
