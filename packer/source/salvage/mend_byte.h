#ifndef BPKI_MEND_BYTE_H
#define BPKI_MEND_BYTE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* If changing one byte gives the bytes this CRC, changes it and returns true. Wider damage looks like that by chance,
 * once in 2^24 / size times, so the caller has to have further proof. */
bool bpki_mend_one_byte(uint8_t *bytes, size_t size, uint32_t crc);

#endif
