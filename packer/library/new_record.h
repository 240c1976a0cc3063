/* The record of a library run while it grows. For the calling thread only. */
#ifndef BPKI_NEW_RECORD_H
#define BPKI_NEW_RECORD_H

#include "packer/library/import/pack_names.h"

/* Zeroed but for `names`, it is empty. */
typedef struct new_record {
    const pack_names *names;
    byte_buffer encoded;   /* the rows of the items that are done */
    byte_buffer in_hand;   /* and of the one that is not, without its stamp and count */
    uint64_t stamp, count; /* of that one */
    const char *item;
} new_record;

/* Ends the item in hand, if there is one. */
void bpki_begin_item(new_record *record, const char *item, uint64_t stamp);

/* Fills in the root and the item. */
void bpki_add_row(new_record *record, record_row row);

/* The item in hand has to be read again next time. */
static inline void mark_item_unfinished(new_record *record) {
    record->stamp = 0;
}

/* Saves the new rows, with those old ones whose packs are still there and have not passed to another source. Frees the
 * record. */
bpk_result bpki_finish_record(new_record *record, bpk_error *error);

#endif
