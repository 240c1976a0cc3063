/* What standard C lacks for text. A function that returns `char *` gives malloc's memory, or NULL if there is none. */
#ifndef BPKI_TEXT_H
#define BPKI_TEXT_H

#include "chunkspec/base/buffer.h"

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

#endif
