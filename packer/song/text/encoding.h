/* Turning the bytes of a chart or a name into UTF-8. */
#ifndef BPKI_ENCODING_H
#define BPKI_ENCODING_H

#include "chunkspec/base/buffer.h"

bool bpki_is_utf8(byte_cursor bytes);

/* Fails with BPK_ERROR_UNSUPPORTED if the system has no converter for it. */
bpk_result bpki_require_converter(const char *encoding, bpk_error *error);

/* Whether all of `bytes` is text in `encoding`. If its converter cannot be had, there is no telling, and `failed` is
 * set. For one that the system has, that means lack of memory. */
bool bpki_encoding_fits(byte_cursor bytes, const char *encoding, bool *failed);

/* Whether every high byte is half of a pair of bytes from A1 to FE. */
bool bpki_is_shaped_like_euc_kr(byte_cursor bytes);

/* Much text is valid as Japanese, as Korean and as Chinese, and only the files that it names can tell which it is. */
#define READING_COUNT 3u

/* Given "CP932" or "CP949" in `readings[0]`, adds the other and then "GBK" if the bytes are text in those too. Returns
 * how many there are then. */
size_t bpki_list_readings(byte_cursor bytes, const char *readings[READING_COUNT], bool *failed);

/* Whether decoded text looks like the Japanese or the Korean that its encoding is for, and not like another's bytes. */
bool bpki_reads_naturally(byte_cursor text, const char *encoding);

/* Whether neither a byte order mark nor valid UTF-8 tells the encoding. */
bool bpki_encoding_needs_guess(byte_cursor bytes);

/* Both fail with BPK_ERROR_UNSUPPORTED if the system lacks a converter that they need. */

/* For bytes without a byte order mark. Gives "UTF-8", "CP932" or "CP949". */
bpk_result bpki_encoding_detect(byte_cursor bytes, const char **encoding, bpk_error *error);

/* Appends the text, without a NUL. A byte order mark decides the encoding, or else `encoding`, or for NULL or ""
 * detection. `is_clean` becomes false if it had to put U+FFFD for bytes that are no character. */
bpk_result bpki_decode_text(byte_buffer *out, byte_cursor bytes, const char *encoding, bool *is_clean,
                            bpk_error *error);

/* ---- Names that a foreign unzip has garbled, by reading their bytes in its own code page. */

/* CP932 or CP949, read as CP437, CP850, GBK or the other of the two. */
#define GARBLING_COUNT 8u

/* Fills an empty buffer with the path as it was meant, and a NUL. Returns false if that garbling cannot have made it,
 * or memory ran out, which the buffer then tells. */
bool bpki_ungarble(byte_cursor path, unsigned garbling, byte_buffer *meant);

#endif
