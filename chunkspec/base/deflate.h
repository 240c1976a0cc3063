/* Checksums and raw deflate, through libdeflate where the build has it and else through zlib. */
#ifndef BPKI_DEFLATE_H
#define BPKI_DEFLATE_H

#include "chunkspec/base/buffer.h"

/* No deflate stream grows by more than this when inflated. */
#define MAX_INFLATE_RATIO 1032u

uint32_t bpki_crc32(uint32_t crc, const void *data, size_t size);
uint32_t bpki_adler32(const void *data, size_t size);

/* Appends the deflated data and returns true if that takes at most `max_size` bytes. Levels run from 1 to 12. Sizes
 * are under 4 GiB. A lack of memory fails `out`. */
bool bpki_deflate(byte_buffer *out, const void *data, size_t size, size_t max_size, int level);

/* Fails unless the stream gives exactly `size` bytes. */
bpk_result bpki_inflate(const memory_heap *heap, const void *stored, size_t stored_size, void *out, size_t size,
                        bpk_error *error);

/* For a stream whose size is not known. Fails if it gives more than `capacity` bytes. */
bpk_result bpki_inflate_up_to(const memory_heap *heap, byte_cursor stored, void *out, size_t capacity, size_t *size,
                              bpk_error *error);

#endif
