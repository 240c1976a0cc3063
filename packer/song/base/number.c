#include "packer/song/base/number.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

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
