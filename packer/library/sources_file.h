/* What a library run leaves beside its packs: which source each was made from, and how both looked then. Packs cannot
 * hold that, since their bytes depend on a song alone. Without the record, a run reads every song and goes by titles.
 */
#ifndef BPKI_SOURCES_FILE_H
#define BPKI_SOURCES_FILE_H

#include "packer/song/base/table.h"

#define RECORD_NAME ".bmspack-sources"

/* A song's pack, or a file that was left out. */
typedef struct record_row {
    const char *root;                    /* its real path */
    const char *item;                    /* the folder or archive, from the root */
    const char *inner;                   /* the song or the file, from the item */
    const char *stem;                    /* of the pack, from the output; "" for a file that was left out */
    const char *reason;                  /* why it was */
    uint64_t item_stamp, item_row_count; /* the stamp is 0 unless the whole item was done */
    uint64_t pack_stamp, source_size, pack_size;
} record_row;

typedef struct library_record {
    byte_buffer bytes;
    byte_buffer rows;     /* sorted, so an item's stand together */
    lookup_table by_item; /* to the number of its first */
} library_record;

static inline uint32_t row_count(const library_record *record) {
    return (uint32_t)ITEM_COUNT(record->rows, record_row);
}

static inline const record_row *row_at(const library_record *record, uint32_t number) {
    return &ITEMS(record->rows, record_row)[number];
}

/* Fills a zeroed record from the one in the folder. One that is missing or damaged has no rows. */
bpk_result bpki_record_load(library_record *record, const char *folder, bpk_error *error);
void bpki_record_free(library_record *record);

/* Gives the first of an item's rows, and their count. */
const record_row *bpki_rows_of_item(const library_record *record, const char *root, const char *item, uint32_t *count);

void bpki_put_row(byte_buffer *out, const record_row *row);
record_row bpki_take_row(byte_cursor *in);

/* Sorts an array of rows, and puts them in place of the record in the folder unless they are the same as `old`. */
bpk_result bpki_record_save(const library_record *old, byte_buffer *rows, const char *folder, bpk_error *error);

#endif
