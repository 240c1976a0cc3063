/* The host's TextDecoder does not say where a text goes wrong, so it is given one character at a time. The other side
 * is src/song/charsets.ts of the web package. */
#include "packer/song/os/charset.h"

#include "runtime/bindings/web/wasm/host.h"

#include <utf8proc.h>

#define MAX_CHARACTER_SIZE 4u
/* Set in the number of an encoding in which a byte below 0x80 is not always ASCII. */
#define IS_WIDE 1u

/* Gives 0 if there is no such encoding. */
FROM_HOST("findEncoding") unsigned host_find_encoding(const char *name);
/* Each gives the number of bytes, or 0 if there is no such character. */
FROM_HOST("readCharacter")
size_t host_read_character(unsigned encoding, const uint8_t *bytes, size_t size, int32_t *character);
FROM_HOST("spellCharacter") size_t host_spell_character(unsigned encoding, int32_t character, uint8_t *bytes);

os_error bpki_os_decoder_open(os_decoder *decoder, const char *encoding) {
    decoder->code_page = host_find_encoding(encoding);
    return decoder->code_page ? 0 : EINVAL;
}

void bpki_os_decoder_close(os_decoder *decoder) {
    (void)decoder;
}

void bpki_os_decode(os_decoder *decoder, byte_cursor *bytes, byte_buffer *out) {
    while (bytes->left > 0) {
        int32_t character = *bytes->at;
        bool is_ascii = character < 0x80 && !(decoder->code_page & IS_WIDE);
        size_t most = bytes->left < MAX_CHARACTER_SIZE ? bytes->left : MAX_CHARACTER_SIZE;
        size_t size = is_ascii ? 1 : host_read_character(decoder->code_page, bytes->at, most, &character);
        if (size == 0) {
            return;
        }
        take_bytes(bytes, size);
        if (out) {
            uint8_t utf8[MAX_CHARACTER_SIZE];
            put_bytes(out, utf8, (size_t)utf8proc_encode_char(character, utf8));
        }
    }
}

bool bpki_os_encode(const char *encoding, byte_cursor text, byte_buffer *out) {
    unsigned number = host_find_encoding(encoding);
    while (number && text.left > 0) {
        utf8proc_int32_t character;
        utf8proc_ssize_t length = utf8proc_iterate(text.at, (utf8proc_ssize_t)text.left, &character);
        uint8_t bytes[MAX_CHARACTER_SIZE] = {*text.at};
        size_t size = length <= 0 ? 0 : length == 1 ? 1 : host_spell_character(number, character, bytes);
        if (size == 0) {
            return false;
        }
        take_bytes(&text, (uint64_t)length);
        put_bytes(out, bytes, size);
    }
    return number && !out->failed;
}
