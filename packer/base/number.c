#include "packer/base/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_DIGITS 80

static const char *parse_exponent(const char *text, long *exponent) {
    const char *digits = text + 1 + (*text && (text[1] == '+' || text[1] == '-'));
    if ((*text != 'e' && *text != 'E') || !is_digit(*digits)) {
        return text;
    }
    long value = 0;
    for (; is_digit(*digits); digits++) {
        value = value < 100000000 ? value * 10 + (*digits - '0') : value;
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
    for (;; text++) {
        if (!has_point && (*text == '.' || (*text == ',' && has_digit && is_digit(text[1])))) {
            has_point = true;
        } else if (!is_digit(*text)) {
            break;
        } else if (length < MAX_DIGITS) {
            plain[length] = *text;
            length += length > 2 || *text != '0';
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
