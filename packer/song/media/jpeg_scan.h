/* Following a JPEG's scans code by code (ITU-T T.81, annexes F and G), only to learn which bytes belong to them. */
#ifndef BPKI_JPEG_SCAN_H
#define BPKI_JPEG_SCAN_H

#include "chunkspec/base/buffer.h"

#define BLOCK_COEFFICIENTS 64u
#define MAX_JPEG_COMPONENTS 4u

enum jpeg_marker {
    TEMPORARY = 0x01,
    BASELINE_FRAME = 0xC0,
    PROGRESSIVE_FRAME = 0xC2,
    HUFFMAN_TABLES = 0xC4,
    FIRST_RESTART = 0xD0,
    LAST_RESTART = 0xD7,
    END_OF_IMAGE = 0xD9,
    START_OF_SCAN = 0xDA,
    RESTART_INTERVAL = 0xDD,
    ESCAPE = 0xFF
};

static inline bool is_frame(uint8_t marker) {
    return marker >= BASELINE_FRAME && marker <= PROGRESSIVE_FRAME;
}

static inline bool is_restart(uint8_t marker) {
    return marker >= FIRST_RESTART && marker <= LAST_RESTART;
}

/* Moves past the next marker and all before it. Returns 0 at the end. */
uint8_t bpki_take_jpeg_marker(byte_cursor *in);

typedef struct huffman_table {
    const uint8_t *counts; /* of the codes of each length, or NULL if it is not defined */
    const uint8_t *symbols;
} huffman_table;

typedef struct jpeg_component {
    uint32_t id, across, down; /* the last two: its blocks in a unit of an interleaved scan */
    uint64_t *nonzero;         /* of a progressive picture: for each block, a bit for each coefficient */
} jpeg_component;

/* It starts zeroed, but for `copy`, whose `failed` also tells of its own lack of memory. */
typedef struct jpeg_reader {
    byte_buffer *copy;
    huffman_table tables[32]; /* by the byte that names them */
    jpeg_component components[MAX_JPEG_COMPONENTS];
    uint32_t component_count, width, height, most_across, most_down, restart_interval;
    bool is_progressive, is_damaged;
} jpeg_reader;

/* Takes note of a segment, which has to stay in place. For a scan's, moves `in` past the scan's data, and appends that
 * to the copy. Returns whether it has left out stray bytes. */
bool bpki_read_jpeg_segment(jpeg_reader *reader, uint8_t marker, byte_cursor body, byte_cursor *in);

void bpki_jpeg_reader_free(jpeg_reader *reader);

#endif
