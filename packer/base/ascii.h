/* Case folding for keywords and extensions. Unlike the C library's, it is the same in every locale. */
#ifndef BPKI_ASCII_H
#define BPKI_ASCII_H

#include <stdbool.h>
#include <stddef.h>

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

#endif
