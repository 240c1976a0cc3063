/* What standard C lacks for text. A function that returns `char *` gives malloc's memory, or NULL if there is none. */
#ifndef BPKI_TEXT_H
#define BPKI_TEXT_H

#include "chunkspec/base/buffer.h"

#include <stdbool.h>
#include <stddef.h>

char *bpki_format(const char *format, ...) BPKI_PRINTF(1, 2);
char *bpki_copy_text(const char *text);

/* Copies the first `length` bytes, which the text has. */
char *bpki_copy_start(const char *text, size_t length);

/* Ends the bytes in a buffer with a NUL, and takes them over. */
char *bpki_finish_text(byte_buffer *bytes);

/* Where `wanted`, which is not empty, first occurs in `bytes`; or NULL. */
const uint8_t *bpki_find_bytes(byte_cursor bytes, byte_cursor wanted);

static inline byte_cursor text_cursor(const char *text) {
    return cursor_over(text, strlen(text));
}

static inline const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

/* ---- Case folding for keywords and extensions. Unlike the C library's, it is the same in every locale. */

static inline char ascii_upper(char character) {
    return (char)(character >= 'a' && character <= 'z' ? character - ('a' - 'A') : character);
}

static inline char ascii_lower(char character) {
    return (char)(character >= 'A' && character <= 'Z' ? character + ('a' - 'A') : character);
}

static inline bool is_ascii(const char *text) {
    while (*text && (unsigned char)*text < 0x80) {
        text++;
    }
    return !*text;
}

/* What follows `word` at the start of `text`, in any case; or NULL if it is not there. */
static inline char *after_word(const char *text, const char *word) {
    for (; *word; word++, text++) {
        if (ascii_upper(*text) != ascii_upper(*word)) {
            return NULL;
        }
    }
    return (char *)text;
}

static inline bool equals_in_any_case(const char *text, const char *word) {
    const char *rest = after_word(text, word);
    return rest && !*rest;
}

static inline bool contains_in_any_case(const char *text, const char *word) {
    while (*text && !after_word(text, word)) {
        text++;
    }
    return *text != '\0';
}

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
