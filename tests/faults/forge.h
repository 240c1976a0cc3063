/* Making checksums right again after damage, so that the damage reaches the validation behind them.
 *
 * A loose pack is one whose index is inflated and has no chunk header. Each byte_buffer that is returned is the
 * caller's to free. */
#ifndef FAULTS_FORGE_H
#define FAULTS_FORGE_H

#include "packer/song/media/stored_file.h"
#include "tests/support/support.h"

/* Where the head keeps its fields. */
enum head_offset {
    AT_PACK_SIZE = 28,
    AT_INDEX_OFFSET = 36,
    AT_INDEX_SIZE = 44,
    AT_INDEX_CRC = 48,
    AT_SUMMARY_SIZE = 52,
    AT_SUMMARY_CRC = 56,
    AT_HEAD_CRC = 60
};

/* `pack` is undamaged. With `inflate_blocks`, chart records and all other data lie open too. */
byte_buffer forge_loosen(byte_cursor pack, bool inflate_blocks);

/* Takes any bytes for a loose pack, and makes a pack of them in which every checksum that can be found is right. */
byte_buffer forge_seal(byte_cursor loose);

/* A pack of one file, whose record may claim anything. */
byte_buffer forge_pack_of(const stored_file *file);

void forge_head_checksum(uint8_t *pack);

/* Mends the checksums of the Ogg pages that `file` starts with, if any. */
void forge_ogg_pages(byte_buffer *file, bool clear_serial);

#endif
