/* Names that an unzip outside Japan or Korea has garbled, by reading their bytes in a DOS code page. */
#ifndef BPKI_GARBLED_H
#define BPKI_GARBLED_H

#include "chunkspec/base/buffer.h"

/* CP932 or CP949, read as CP437 or CP850. */
#define GARBLING_COUNT 4u

/* Fills an empty buffer with the path as it was meant, and a NUL. Returns false if that garbling cannot have made it,
 * or memory ran out, which the buffer then tells. */
bool bpki_ungarble(byte_cursor path, unsigned garbling, byte_buffer *meant);

#endif
