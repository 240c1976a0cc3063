#include "packer/codecs/ogg_reader.h"

/* libogg works on a copy, so it is fed a piece at a time. */
#define PIECE_SIZE (1u << 14)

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
