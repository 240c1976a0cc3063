/* Turning the bytes of a chart or a name into UTF-8. */
#ifndef BPKI_ENCODING_H
#define BPKI_ENCODING_H

#include "chunkspec/base/buffer.h"

bool bpki_is_utf8(byte_cursor bytes);
bool bpki_encoding_is_known(const char *encoding);

/* Whether all of `bytes` is text in `encoding`. */
bool bpki_encoding_fits(byte_cursor bytes, const char *encoding);

/* Whether every high byte is half of a pair of bytes from A1 to FE. */
bool bpki_is_shaped_like_euc_kr(byte_cursor bytes);

/* For bytes without a byte order mark. Returns "UTF-8", "CP932" or "CP949". */
const char *bpki_encoding_detect(byte_cursor bytes);

/* Appends the text and a NUL. A byte order mark decides the encoding, or else `encoding`, or for NULL or "" detection.
 * Returns false if it had to put U+FFFD for bytes that are no character. */
bool bpki_decode_text(byte_buffer *out, byte_cursor bytes, const char *encoding);

#endif
