#include "packer/source/salvage/mend_byte.h"

#include "chunkspec/base/deflate.h"

#define CRC_POLYNOMIAL 0xEDB88320u

/* The CRC's register as it was before a zero byte went through it. */
static uint32_t step_back(uint32_t state) {
    for (int bit = 0; bit < 8; bit++) {
        state = state & 0x80000000u ? (state ^ CRC_POLYNOMIAL) << 1 | 1 : state << 1;
    }
    return state;
}

/* A CRC is linear: the two differ by what the register makes of the damage alone, followed by zeroes. Stepping that
 * back through the bytes, it is the damage itself at the byte where that went in. */
bool bpki_mend_one_byte(uint8_t *bytes, size_t size, uint32_t crc) {
    uint32_t difference = bpki_crc32(0, bytes, size) ^ crc;
    for (size_t at = size; at > 0 && difference != 0; at--) {
        difference = step_back(difference);
        if (difference <= UINT8_MAX) {
            bytes[at - 1] ^= (uint8_t)difference;
            return true;
        }
    }
    return false;
}
