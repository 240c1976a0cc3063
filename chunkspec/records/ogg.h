/* Vorbis without its Ogg container: runs of packets, and the little that it takes to put the pages back. */
#ifndef BPKI_OGG_RECORD_H
#define BPKI_OGG_RECORD_H

#include "chunkspec/base/buffer.h"

/* A run of packets is all the sizes and then all the bytes, which deflates better than mixing them. */
typedef struct packet_writer {
    byte_buffer sizes, bytes;
} packet_writer;

typedef struct packet_reader {
    byte_cursor sizes, bytes;
} packet_reader;

static inline void put_packet(packet_writer *packets, const void *data, size_t size) {
    put_varint(&packets->sizes, size);
    put_bytes(&packets->bytes, data, size);
}

/* Appends the run to `out`, and leaves `packets` empty. */
static inline void move_packets(byte_buffer *out, packet_writer *packets) {
    move_blob(out, &packets->sizes);
    put_buffer(out, &packets->bytes);
    bpki_buffer_free(&packets->bytes);
}

static inline packet_reader packets_in(byte_cursor run) {
    byte_cursor sizes = take_blob(&run);
    return (packet_reader){sizes, run};
}

/* Returns false after the last packet, or where the run is damaged. */
static inline bool take_packet(packet_reader *packets, byte_cursor *packet) {
    *packet = take_part(&packets->bytes, take_varint32(&packets->sizes));
    return !packets->sizes.failed && !packets->bytes.failed;
}

/* The page list is the stream's serial number as a u32, then these. Sequence numbers count from 0. */
typedef struct ogg_page_record {
    uint64_t granule;
    uint8_t flags, segment_count;
} ogg_page_record;

static inline void put_ogg_page(byte_buffer *out, ogg_page_record page, uint64_t previous_granule) {
    put_u8(out, page.flags);
    put_u8(out, page.segment_count);
    put_signed(out, (int64_t)(page.granule - previous_granule));
}

static inline ogg_page_record take_ogg_page(byte_cursor *in, uint64_t previous_granule) {
    ogg_page_record page = {.flags = take_u8(in)};
    page.segment_count = take_u8(in);
    page.granule = previous_granule + (uint64_t)take_signed(in);
    return page;
}

#endif
