#ifndef BPKI_NUMBER_H
#define BPKI_NUMBER_H

#include <stdbool.h>

/* Reads the longest decimal number at the start of `text`, in any locale, with a comma taken for the point. Returns
 * where it ends, or NULL if there is none, or it is hexadecimal or too large. */
const char *bpki_parse_number(const char *text, double *number);

/* Moves past a plain or full-width digit and returns its value, or stays and returns -1. */
int bpki_take_digit(const char **text);

static inline bool starts_with_digit(const char *text) {
    return bpki_take_digit(&text) >= 0;
}

static inline bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

#endif
