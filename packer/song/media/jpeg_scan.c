#include "packer/song/media/jpeg_scan.h"

#include "chunkspec/format.h"

#include <stdlib.h>

#define MAX_CODE_LENGTH 16u
#define LONGEST_RUN 15u

uint8_t bpki_take_jpeg_marker(byte_cursor *in) {
    for (const uint8_t *escape; in->left > 1 && (escape = memchr(in->at, ESCAPE, in->left - 1));) {
        take_bytes(in, (size_t)(escape - in->at) + 1);
        if (in->at[0] != 0 && in->at[0] != ESCAPE) {
            return take_u8(in);
        }
    }
    take_bytes(in, in->left);
    return 0;
}

static uint32_t take_pair(byte_cursor *in) {
    uint32_t high = take_u8(in);
    return high << 8 | take_u8(in);
}

static void read_tables(jpeg_reader *reader, byte_cursor body) {
    while (body.left > 0 && !body.failed) {
        huffman_table *table = &reader->tables[take_u8(&body) % COUNT_OF(reader->tables)];
        table->counts = take_bytes(&body, MAX_CODE_LENGTH);
        uint32_t symbol_count = 0;
        for (size_t i = 0; table->counts && i < MAX_CODE_LENGTH; i++) {
            symbol_count += table->counts[i];
        }
        table->symbols = take_bytes(&body, symbol_count);
    }
    reader->is_damaged |= body.failed;
}

static void read_frame(jpeg_reader *reader, byte_cursor body) {
    take_u8(&body);
    reader->height = take_pair(&body);
    reader->width = take_pair(&body);
    uint32_t count = take_u8(&body);
    reader->is_damaged |= reader->component_count > 0 || count > MAX_JPEG_COMPONENTS ||
                          (uint64_t)reader->width * reader->height - 1 >= MAX_IMAGE_PIXELS;
    for (; !reader->is_damaged && reader->component_count < count; reader->component_count++) {
        uint32_t id = take_u8(&body), sampling = take_u8(&body), across = sampling >> 4, down = sampling & 15;
        take_u8(&body);
        reader->components[reader->component_count] = (jpeg_component){id, across, down, NULL};
        reader->most_across = across > reader->most_across ? across : reader->most_across;
        reader->most_down = down > reader->most_down ? down : reader->most_down;
        reader->is_damaged |= body.failed || across == 0 || down == 0;
    }
}

typedef struct scan_part {
    jpeg_component *component;
    const huffman_table *dc, *ac;
} scan_part;

typedef struct jpeg_scan {
    byte_cursor *in;
    uint32_t byte, bits_left;
    bool failed; /* sticks, and all bits are 0 from then on */
    scan_part parts[MAX_JPEG_COMPONENTS];
    uint32_t part_count;
    uint32_t first, last; /* of the coefficients that it has */
    bool is_progressive, refines;
    uint32_t empty_run; /* of blocks that have no new coefficient */
} jpeg_scan;

/* A byte is taken only when a bit of it is needed, so `in` stops right after the data. */
static uint32_t take_bits(jpeg_scan *scan, uint32_t count) {
    uint32_t value = 0;
    for (; count > 0 && !scan->failed; count--) {
        if (scan->bits_left == 0) {
            scan->byte = take_u8(scan->in);
            scan->bits_left = 8;
            uint32_t next = scan->byte == ESCAPE ? ESCAPE : 0;
            while (next == ESCAPE) {
                next = take_u8(scan->in);
            }
            scan->failed = scan->in->failed || next != 0;
        }
        value = value << 1 | (scan->byte >> --scan->bits_left & 1);
    }
    return scan->failed ? 0 : value;
}

static uint32_t take_symbol(jpeg_scan *scan, const huffman_table *table) {
    uint32_t code = 0, shorter_count = 0;
    for (size_t i = 0; table->counts && i < MAX_CODE_LENGTH; i++) {
        code = code << 1 | take_bits(scan, 1);
        if (code < table->counts[i]) {
            return table->symbols[shorter_count + code];
        }
        code -= table->counts[i];
        shorter_count += table->counts[i];
    }
    scan->failed = true;
    return 0;
}

static uint64_t bit_of(uint32_t coefficient) {
    return coefficient < BLOCK_COEFFICIENTS ? UINT64_C(1) << coefficient : 0;
}

static void read_new_coefficients(jpeg_scan *scan, const huffman_table *table, uint64_t *nonzero) {
    for (uint32_t at = scan->first ? scan->first : 1; at <= scan->last && scan->empty_run == 0; at++) {
        uint32_t symbol = take_symbol(scan, table), run = symbol >> 4, size = symbol & 15;
        if (size == 0 && run < LONGEST_RUN) {
            scan->empty_run = scan->is_progressive ? (1u << run) + take_bits(scan, run) : 1;
        }
        at += run;
        take_bits(scan, size);
        *nonzero |= size ? bit_of(at) : 0;
    }
    scan->empty_run -= scan->empty_run > 0;
}

/* Each coefficient that is not zero has a bit. Stops at the one that is zero after `run` such. */
static uint32_t take_corrections(jpeg_scan *scan, uint64_t nonzero, uint32_t at, uint32_t run) {
    for (; at <= scan->last; at++) {
        if (nonzero & bit_of(at)) {
            take_bits(scan, 1);
        } else if (run-- == 0) {
            break;
        }
    }
    return at;
}

static void read_refinements(jpeg_scan *scan, const huffman_table *table, uint64_t *nonzero) {
    uint32_t at = scan->first;
    for (; at <= scan->last && scan->empty_run == 0; at++) {
        uint32_t symbol = take_symbol(scan, table), run = symbol >> 4, size = symbol & 15;
        if (size == 0 && run < LONGEST_RUN) {
            scan->empty_run = (1u << run) + take_bits(scan, run);
            break;
        }
        take_bits(scan, size > 0);
        at = take_corrections(scan, *nonzero, at, run);
        *nonzero |= size ? bit_of(at) : 0;
    }
    if (scan->empty_run > 0) {
        take_corrections(scan, *nonzero, *nonzero ? at : BLOCK_COEFFICIENTS, BLOCK_COEFFICIENTS);
        scan->empty_run--;
    }
}

/* A unit is one block, or in an interleaved scan a few of each component. */
static void read_unit(jpeg_scan *scan, uint32_t unit) {
    for (const scan_part *part = scan->parts; part < scan->parts + scan->part_count; part++) {
        uint64_t unused = 0, *nonzero = scan->first > 0 ? &part->component->nonzero[unit] : &unused;
        for (uint32_t left = scan->part_count > 1 ? part->component->across * part->component->down : 1; left > 0;
             left--) {
            if (scan->first == 0) {
                take_bits(scan, scan->refines ? 1 : take_symbol(scan, part->dc));
            }
            if (scan->last > 0) {
                (scan->refines ? read_refinements : read_new_coefficients)(scan, part->ac, nonzero);
            }
        }
    }
}

static bool read_scan_header(jpeg_reader *reader, byte_cursor body, jpeg_scan *scan) {
    scan->part_count = take_u8(&body);
    if (scan->part_count == 0 || scan->part_count > reader->component_count) {
        return false;
    }
    for (uint32_t i = 0; i < scan->part_count; i++) {
        uint32_t id = take_u8(&body), tables = take_u8(&body), number = 0;
        while (number < reader->component_count && reader->components[number].id != id) {
            number++;
        }
        if (number == reader->component_count) {
            return false;
        }
        scan->parts[i] = (scan_part){&reader->components[number], &reader->tables[tables >> 4],
                                     &reader->tables[0x10 | (tables & 15)]};
    }
    if (!reader->is_progressive) {
        return !body.failed;
    }
    scan->first = take_u8(&body);
    scan->last = take_u8(&body);
    scan->refines = take_u8(&body) >> 4;
    return !body.failed && scan->first <= scan->last && scan->last < BLOCK_COEFFICIENTS &&
           (scan->first == 0 ? scan->last == 0 : scan->part_count == 1);
}

static uint32_t count_units(const jpeg_reader *reader, const jpeg_scan *scan) {
    const jpeg_component *alone = scan->part_count == 1 ? scan->parts[0].component : NULL;
    uint32_t width = reader->width * (alone ? alone->across : 1), height = reader->height * (alone ? alone->down : 1);
    return ((width - 1) / (8 * reader->most_across) + 1) * ((height - 1) / (8 * reader->most_down) + 1);
}

static bool read_scan(jpeg_reader *reader, byte_cursor body, byte_cursor *in) {
    jpeg_scan scan = {.in = in, .last = BLOCK_COEFFICIENTS - 1, .is_progressive = reader->is_progressive};
    if (!read_scan_header(reader, body, &scan)) {
        reader->is_damaged = true;
        return false;
    }
    uint32_t unit_count = count_units(reader, &scan);
    uint64_t **nonzero = &scan.parts[0].component->nonzero;
    if (scan.first > 0 && !*nonzero) {
        *nonzero = calloc(unit_count, sizeof **nonzero);
        scan.failed = !*nonzero;
        reader->copy->failed |= scan.failed;
    }
    bool has_stray_bytes = false;
    const uint8_t *start = in->at;
    for (uint32_t unit = 0; unit < unit_count && !scan.failed; unit++) {
        if (unit > 0 && reader->restart_interval > 0 && unit % reader->restart_interval == 0) {
            put_bytes(reader->copy, start, (size_t)(in->at - start));
            size_t left = in->left;
            scan.failed = !is_restart(bpki_take_jpeg_marker(in));
            has_stray_bytes |= left - in->left > 2;
            start = scan.failed ? in->at : in->at - 2;
            scan.bits_left = scan.empty_run = 0;
        }
        read_unit(&scan, unit);
    }
    if (!scan.failed) {
        put_bytes(reader->copy, start, (size_t)(in->at - start));
    }
    reader->is_damaged = scan.failed;
    return has_stray_bytes;
}

bool bpki_read_jpeg_segment(jpeg_reader *reader, uint8_t marker, byte_cursor body, byte_cursor *in) {
    if (reader->is_damaged) {
        return false;
    }
    if (marker == HUFFMAN_TABLES) {
        read_tables(reader, body);
    } else if (marker == RESTART_INTERVAL) {
        reader->restart_interval = take_pair(&body);
    } else if (is_frame(marker)) {
        reader->is_progressive = marker == PROGRESSIVE_FRAME;
        read_frame(reader, body);
    }
    return marker == START_OF_SCAN && read_scan(reader, body, in);
}

void bpki_jpeg_reader_free(jpeg_reader *reader) {
    for (size_t i = 0; i < MAX_JPEG_COMPONENTS; i++) {
        free(reader->components[i].nonzero);
    }
}
