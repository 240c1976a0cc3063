#include "runtime/codecs/vorbis/ogg_pages.h"

#include "runtime/codecs/vorbis/packets.h"

#include <ogg/ogg.h>

#define PAGE_HEADER_SIZE 27u
#define MAX_SEGMENT 255u
#define FAIL_PAGES(error) FAIL(error, BPK_ERROR_CORRUPT, "the Vorbis packets do not fit their Ogg pages")

typedef struct page_builder {
    byte_cursor pages;
    byte_sink sink;
    uint32_t serial, sequence;
    ogg_page_record page;
    bool has_page;
    uint32_t segments;
    size_t body_size;
    uint8_t header[PAGE_HEADER_SIZE + MAX_SEGMENT];
    uint8_t body[MAX_SEGMENT * MAX_SEGMENT];
} page_builder;

static bpk_result send_page(page_builder *builder, bpk_error *error) {
    uint8_t *header = builder->header;
    memcpy(header, "OggS", 5);
    header[5] = builder->page.flags;
    store_little_endian(header + 6, builder->page.granule, 8);
    store_little_endian(header + 14, builder->serial, 4);
    store_little_endian(header + 18, builder->sequence++, 4);
    header[26] = builder->page.segment_count;
    size_t header_size = PAGE_HEADER_SIZE + builder->segments;
    ogg_page page = {header, (long)header_size, builder->body, (long)builder->body_size};
    ogg_page_checksum_set(&page);
    bpk_result result = builder->sink.take(builder->sink.user, header, header_size, error);
    return result == BPK_OK ? builder->sink.take(builder->sink.user, builder->body, builder->body_size, error) : result;
}

/* Sends the current page if it is full, and moves on to one with room, if any is left. */
static bpk_result turn_full_pages(page_builder *builder, bpk_error *error) {
    bpk_result result = BPK_OK;
    while (result == BPK_OK &&
           (builder->has_page ? builder->segments == builder->page.segment_count : builder->pages.left)) {
        if (builder->has_page) {
            result = send_page(builder, error);
        } else {
            builder->page = take_ogg_page(&builder->pages, builder->page.granule);
        }
        builder->has_page = !builder->has_page;
        builder->segments = 0;
        builder->body_size = 0;
    }
    return result;
}

static bpk_result add_packet(page_builder *builder, byte_cursor packet, bpk_error *error) {
    bpk_result result = BPK_OK;
    for (size_t size = MAX_SEGMENT; size == MAX_SEGMENT && result == BPK_OK;) {
        if (!builder->has_page) {
            return FAIL_PAGES(error);
        }
        size = packet.left < MAX_SEGMENT ? packet.left : MAX_SEGMENT;
        builder->header[PAGE_HEADER_SIZE + builder->segments++] = (uint8_t)size;
        take_copy(&packet, builder->body + builder->body_size, size);
        builder->body_size += size;
        result = turn_full_pages(builder, error);
    }
    return result;
}

static bpk_result add_headers(const bpk_pack *pack, const file_record *record, page_builder *builder,
                              bpk_error *error) {
    if (record->parameters.vorbis.comment >= pack->shared[SHARED_COMMENT].count) {
        return FAIL_PAGES(error);
    }
    const index_entry *setup = pack->shared[SHARED_SETUP].items[record->parameters.vorbis.setup].entry;
    const index_entry *comment = pack->shared[SHARED_COMMENT].items[record->parameters.vorbis.comment].entry;
    byte_buffer setup_bytes = {.heap = &pack->heap}, comment_bytes = {.heap = &pack->heap};
    byte_cursor run, headers[3] = {0};
    bpk_result result = bpki_blocks_view(pack->reader, setup, 0, setup->block_count, &setup_bytes, &run, error);
    if (result == BPK_OK) {
        result = bpki_blocks_view(pack->reader, comment, 0, comment->block_count, &comment_bytes, &headers[1], error);
    }
    packet_reader packets = packets_in(run);
    if (result == BPK_OK && !(take_packet(&packets, &headers[0]) && take_packet(&packets, &headers[2]))) {
        result = FAIL_PAGES(error);
    }
    for (size_t i = 0; i < COUNT_OF(headers) && result == BPK_OK; i++) {
        result = add_packet(builder, headers[i], error);
    }
    bpki_buffer_free(&setup_bytes);
    bpki_buffer_free(&comment_bytes);
    return result;
}

/* A block that is damaged ends early, which shows in the size of the whole. */
static bpk_result add_audio(const bpk_pack *pack, const pack_file *file, page_builder *builder, bpk_error *error) {
    sound_source source = source_of(pack, file);
    vorbis_packets packets;
    bpk_result result = bpki_vorbis_packets_open(&source, &packets, error);
    for (uint32_t i = 0; i < file->record.media_blocks && result == BPK_OK; i++) {
        result = bpki_vorbis_packets_start(&source, &packets, i, error);
        for (byte_cursor packet; result == BPK_OK && restore_packet(&packets, &packet);) {
            result = add_packet(builder, packet, error);
        }
    }
    bpki_vorbis_packets_close(&packets);
    bpki_buffer_free(&source.scratch);
    return result;
}

bpk_result bpki_ogg_restore(const bpk_pack *pack, const pack_file *file, const file_wrapper *wrapper, byte_sink sink,
                            bpk_error *error) {
    page_builder *builder = bpki_allocate(&pack->heap, 1, sizeof *builder, error);
    if (!builder) {
        return BPK_ERROR_MEMORY;
    }
    memset(builder, 0, offsetof(page_builder, body)); /* The body is many times as large as most sounds. */
    builder->pages = wrapper->ogg_pages;
    builder->serial = take_u32(&builder->pages);
    builder->sink = sink;
    bpk_result result = turn_full_pages(builder, error);
    if (result == BPK_OK) {
        result = add_headers(pack, &file->record, builder, error);
    }
    if (result == BPK_OK) {
        result = add_audio(pack, media_holder(pack, file), builder, error);
    }
    bpki_release(&pack->heap, builder);
    return result;
}
