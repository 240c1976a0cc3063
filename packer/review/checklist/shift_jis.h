/* The characters that Shift-JIS has, as Windows extends it. */
#ifndef BPKI_SHIFT_JIS_H
#define BPKI_SHIFT_JIS_H

#include "chunkspec/base/buffer.h"

/* Zeroed at first, and filled from the system's converter once a text needs it. */
typedef struct shift_jis_repertoire {
    uint8_t has[0x10000 / 8]; /* a bit for each character; it has none past these */
    bool is_filled;
} shift_jis_repertoire;

/* The bytes of the first character of a UTF-8 text that Shift-JIS lacks; or none. */
byte_cursor bpki_first_outside_shift_jis(shift_jis_repertoire *repertoire, const char *text);

#endif
