#include "packer/song/media/ogg_reader.h"

/* libogg works on a copy, so it is fed a piece at a time. */
#define PIECE_SIZE (1u << 14)
#define AT_PAGE_FLAGS 5u
#define AT_SEGMENT_COUNT 26u
#define FIRST_PAGE 2u

void bpki_ogg_reader_open(ogg_reader *reader, byte_cursor bytes) {
    *reader = (ogg_reader){.rest = bytes, .unfed = bytes};
    ogg_sync_init(&reader->sync);
}

void bpki_ogg_reader_close(ogg_reader *reader) {
    ogg_sync_clear(&reader->sync);
}

/* Returns the size of the page that comes next, or the bytes passed over negated, or 0 if the data ends too soon. */
static long seek_page(ogg_reader *reader, ogg_page *page) {
    long found = ogg_sync_pageseek(&reader->sync, page);
    while (found == 0 && reader->unfed.left > 0) {
        size_t size = reader->unfed.left < PIECE_SIZE ? reader->unfed.left : PIECE_SIZE;
        char *room = ogg_sync_buffer(&reader->sync, (long)size);
        if (!room) {
            reader->out_of_memory = true;
            return 0;
        }
        take_copy(&reader->unfed, room, size);
        ogg_sync_wrote(&reader->sync, (long)size);
        found = ogg_sync_pageseek(&reader->sync, page);
    }
    return found;
}

bool bpki_ogg_take_page(ogg_reader *reader, ogg_page *page) {
    long found = seek_page(reader, page);
    if (found > 0) {
        take_bytes(&reader->rest, (uint64_t)found);
    }
    /* libogg passes over a capture pattern only when the page is whole and its checksum wrong. */
    reader->has_met_bad_page = found < 0 && memcmp(reader->rest.at, "OggS", 4) == 0;
    return found > 0;
}

bool bpki_ogg_is_stopped_by_damage(ogg_reader *reader) {
    if (reader->has_met_bad_page || reader->rest.left == 0) {
        return reader->has_met_bad_page;
    }
    /* A damaged length makes a page look cut short, so the search starts again inside it. */
    ogg_sync_reset(&reader->sync);
    reader->unfed = reader->rest;
    take_u8(&reader->unfed);
    ogg_page page;
    long found;
    do {
        found = seek_page(reader, &page);
    } while (found < 0);
    return found > 0;
}

/* A stream's first page holds one packet, which starts with the name of its codec. Gives no bytes if there is no such
 * page. libogg checks the pages later. */
static byte_cursor find_first_page(byte_cursor bytes, const char *codec) {
    for (;;) {
        byte_cursor from_page = bytes;
        const uint8_t *header = take_bytes(&bytes, AT_SEGMENT_COUNT + 1);
        if (!header || memcmp(header, "OggS", 4) != 0 || !(header[AT_PAGE_FLAGS] & FIRST_PAGE)) {
            return (byte_cursor){0};
        }
        size_t body_size = 0;
        for (unsigned segment = 0; segment < header[AT_SEGMENT_COUNT]; segment++) {
            body_size += take_u8(&bytes);
        }
        if (bytes.left >= strlen(codec) && memcmp(bytes.at, codec, strlen(codec)) == 0) {
            return from_page;
        }
        take_bytes(&bytes, body_size);
    }
}

byte_cursor bpki_ogg_skip_to_vorbis(byte_cursor bytes) {
    byte_cursor from_vorbis = find_first_page(bytes, "\1vorbis");
    return from_vorbis.left > 0 ? from_vorbis : bytes;
}

bool bpki_ogg_has_theora(byte_cursor bytes) {
    return find_first_page(bytes, "\x80theora").left > 0;
}
