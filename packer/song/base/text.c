#include "packer/song/base/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdint.h>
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

#define MAX_DIGITS 80

int bpki_take_digit(const char **text) {
    const uint8_t *bytes = (const uint8_t *)*text;
    if (is_digit(**text)) {
        *text += 1;
        return bytes[0] - '0';
    }
    /* U+FF10 to U+FF19, which is what a Japanese keyboard types unless it is switched. */
    if (bytes[0] == 0xEF && bytes[1] == 0xBC && bytes[2] >= 0x90 && bytes[2] <= 0x99) {
        *text += 3;
        return bytes[2] - 0x90;
    }
    return -1;
}

static const char *parse_exponent(const char *text, long *exponent) {
    const char *digits = text + 1 + (*text && (text[1] == '+' || text[1] == '-'));
    if ((*text != 'e' && *text != 'E') || !starts_with_digit(digits)) {
        return text;
    }
    long value = 0;
    for (int digit; (digit = bpki_take_digit(&digits)) >= 0;) {
        value = value < 100000000 ? value * 10 + digit : value;
    }
    *exponent += text[1] == '-' ? -value : value;
    return digits;
}

/* strtod does the rounding, on digits and an exponent alone: only its decimal point depends on the locale. */
const char *bpki_parse_number(const char *text, double *number) {
    char plain[MAX_DIGITS + 32] = "+0";
    size_t length = 2;
    if (*text == '+' || *text == '-') {
        plain[0] = *text++;
    }
    if (text[0] == '0' && (text[1] == 'x' || text[1] == 'X')) {
        return NULL;
    }
    long exponent = 0;
    bool has_digit = false, has_point = false;
    for (;;) {
        if (!has_point && (*text == '.' || (*text == ',' && has_digit && starts_with_digit(text + 1)))) {
            has_point = true;
            text++;
        }
        int digit = bpki_take_digit(&text);
        if (digit < 0) {
            break;
        }
        if (length < MAX_DIGITS) {
            plain[length] = (char)('0' + digit);
            length += length > 2 || digit != 0;
            exponent -= has_point;
            has_digit = true;
        } else {
            exponent += !has_point;
        }
    }
    text = parse_exponent(text, &exponent);
    (void)snprintf(plain + length, sizeof plain - length, "e%ld", exponent);
    *number = strtod(plain, NULL) + 0.0; /* The sum turns -0 into 0. */
    return has_digit && isfinite(*number) ? text : NULL;
}
