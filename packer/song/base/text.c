#include "packer/song/base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

char *bpki_format(const char *format, ...) {
    /* Most texts are paths that fit here, and are then formatted only once. */
    char short_text[256];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(short_text, sizeof short_text, format, arguments);
    va_end(arguments);
    if (length < 0) {
        return NULL;
    }
    if ((size_t)length < sizeof short_text) {
        return bpki_copy_text(short_text);
    }
    char *text = malloc((size_t)length + 1);
    if (text) {
        va_start(arguments, format);
        (void)vsnprintf(text, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
    return text;
}

char *bpki_copy_text(const char *text) {
    return bpki_copy_start(text, strlen(text));
}

char *bpki_copy_start(const char *text, size_t length) {
    char *copy = malloc(length + 1);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

char *bpki_finish_text(byte_buffer *bytes) {
    put_u8(bytes, 0);
    if (bytes->failed) {
        bpki_buffer_free(bytes);
    }
    return (char *)bytes->data;
}

const uint8_t *bpki_find_bytes(byte_cursor bytes, byte_cursor wanted) {
    while (bytes.left >= wanted.left) {
        const uint8_t *candidate = memchr(bytes.at, wanted.at[0], bytes.left - wanted.left + 1);
        if (!candidate || memcmp(candidate, wanted.at, wanted.left) == 0) {
            return candidate;
        }
        take_bytes(&bytes, (size_t)(candidate - bytes.at) + 1);
    }
    return NULL;
}
