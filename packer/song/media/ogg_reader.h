/* The pages of an Ogg file in memory, as libogg finds and checks them. */
#ifndef BPKI_OGG_READER_H
#define BPKI_OGG_READER_H

#include "chunkspec/base/cursor.h"

#include <ogg/ogg.h>

typedef struct ogg_reader {
    ogg_sync_state sync;
    byte_cursor rest;  /* after the last page that was taken */
    byte_cursor unfed; /* what libogg has not been given yet */
    bool has_met_bad_page, out_of_memory;
} ogg_reader;

void bpki_ogg_reader_open(ogg_reader *reader, byte_cursor bytes);
void bpki_ogg_reader_close(ogg_reader *reader);

/* Returns false unless a whole page with the right checksum comes next. The page lasts until the next call. */
bool bpki_ogg_take_page(ogg_reader *reader, ogg_page *page);

/* Once no page could be taken: whether that is for a damaged page or a gap, and not because the pages end here. */
bool bpki_ogg_is_stopped_by_damage(ogg_reader *reader);

/* A file may hold several streams side by side, and opens with the first page of each. Returns the file from the Vorbis
 * stream's on, or all of it if there is none. */
byte_cursor bpki_ogg_skip_to_vorbis(byte_cursor bytes);
bool bpki_ogg_has_theora(byte_cursor bytes);

#endif
