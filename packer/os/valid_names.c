#include "packer/os/valid_names.h"

#include "packer/base/ascii.h"
#include "packer/base/number.h"
#include "packer/base/text.h"

#define STAND_IN '_'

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

char *bpki_valid_path(const char *path, name_rules rules) {
    if (!rules.is_like_windows) {
        return bpki_copy_text(path);
    }
    byte_buffer valid = {0};
    while (*path) {
        size_t length = strcspn(path, "/");
        put_windows_name(&valid, path, length);
        path += length;
        if (*path) {
            put_u8(&valid, (uint8_t)*path++);
        }
    }
    return bpki_finish_text(&valid);
}
