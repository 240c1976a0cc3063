#include "packer/os/valid_names.h"

#include "chunkspec/base/deflate.h"
#include "packer/song/base/text.h"

#include <inttypes.h>
#include <stdio.h>

#define STAND_IN '_'
/* What ends a shortened name: a '~', eight digits, and the extension. */
#define MAX_EXTENSION_SIZE 8u
#define MAX_ENDING_SIZE (9u + MAX_EXTENSION_SIZE)

/* What follows a device's name at the start of `name`, or NULL. */
static const char *after_device(const char *name) {
    static const char *const plain[] = {"CONIN$", "CONOUT$", "CON", "PRN", "AUX", "NUL"};
    static const char *const superscripts[] = {"\xC2\xB9", "\xC2\xB2", "\xC2\xB3"};
    const char *rest = NULL;
    for (size_t i = 0; i < COUNT_OF(plain) && !rest; i++) {
        rest = after_word(name, plain[i]);
    }
    const char *port = after_word(name, "COM") ? after_word(name, "COM") : after_word(name, "LPT");
    if (port && is_digit(*port)) {
        return port + 1;
    }
    for (size_t i = 0; port && i < COUNT_OF(superscripts) && !rest; i++) {
        rest = after_word(port, superscripts[i]);
    }
    return rest;
}

/* Blanks and an extension make no difference: "aux .wav" is a device too. */
static bool is_device(const char *name) {
    const char *rest = after_device(name);
    if (!rest) {
        return false;
    }
    rest += strspn(rest, " ");
    return *rest == '\0' || *rest == '.' || *rest == '/';
}

static void put_windows_name(byte_buffer *out, const char *name, size_t length) {
    if (is_device(name)) {
        put_u8(out, STAND_IN);
    }
    for (size_t i = 0; i < length; i++) {
        uint8_t byte = (uint8_t)name[i];
        bool is_refused = byte < ' ' || strchr("<>:\"\\|?*", byte);
        bool is_dropped = i + 1 == length && (byte == '.' || byte == ' ');
        put_u8(out, is_refused || is_dropped ? STAND_IN : byte);
    }
}

/* How many of the name's bytes make up at most `length`, without splitting a character of UTF-8. */
static size_t bytes_within(const char *name, size_t size, size_t length, name_rules rules) {
    size_t used = 0;
    for (size_t at = 0; at < size;) {
        size_t character_size = 1;
        while (character_size < 4 && at + character_size < size && (name[at + character_size] & 0xC0) == 0x80) {
            character_size++;
        }
        used += rules.counts_utf16 ? 1u + (character_size == 4) : character_size;
        if (used > length) {
            return at;
        }
        at += character_size;
    }
    return size;
}

/* Shortens the name that ends the buffer from `start` on. A checksum keeps it apart from others that start alike. */
static void shorten_name(byte_buffer *out, size_t start, name_rules rules) {
    if (out->failed || out->size == start || rules.max_length < 2 * MAX_ENDING_SIZE) {
        return;
    }
    const char *name = (const char *)out->data + start;
    size_t size = out->size - start;
    if (bytes_within(name, size, rules.max_length, rules) == size) {
        return;
    }
    size_t extension_size = 1;
    while (extension_size <= MAX_EXTENSION_SIZE && name[size - extension_size] != '.') {
        extension_size++;
    }
    extension_size = extension_size <= MAX_EXTENSION_SIZE ? extension_size : 0;
    char ending[MAX_ENDING_SIZE + 1];
    (void)snprintf(ending, sizeof ending, "~%08" PRIX32 "%.*s", bpki_crc32(0, name, size), (int)extension_size,
                   name + size - extension_size);
    out->size = start + bytes_within(name, size, rules.max_length - MAX_ENDING_SIZE, rules);
    put_bytes(out, ending, strlen(ending));
}

char *bpki_valid_path(const char *path, name_rules rules) {
    byte_buffer valid = {0};
    while (*path) {
        size_t length = strcspn(path, "/"), start = valid.size;
        if (rules.is_like_windows) {
            put_windows_name(&valid, path, length);
        } else {
            put_bytes(&valid, path, length);
        }
        shorten_name(&valid, start, rules);
        path += length;
        if (*path) {
            put_u8(&valid, (uint8_t)*path++);
        }
    }
    return bpki_finish_text(&valid);
}
