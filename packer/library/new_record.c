#include "packer/library/new_record.h"

#include "packer/os/valid_names.h"

#include <stdlib.h>

void bpki_begin_item(new_record *record, const char *item, uint64_t stamp) {
    record->encoded.failed |= record->in_hand.failed;
    for (byte_cursor rest = buffer_cursor(&record->in_hand); rest.left > 0 && !record->encoded.failed;) {
        record_row row = bpki_take_row(&rest);
        row.item_stamp = record->stamp;
        row.item_row_count = record->count;
        if (*row.stem || record->stamp != 0) {
            bpki_put_row(&record->encoded, &row);
        }
    }
    record->in_hand.size = 0;
    record->item = item;
    record->stamp = stamp;
    record->count = 0;
}

void bpki_add_row(new_record *record, record_row row) {
    row.root = record->names->real_root;
    row.item = record->item;
    bpki_put_row(&record->in_hand, &row);
    record->count++;
}

/* Notes a row's pack in `packs`, and returns whether it is the first to have that one. */
static bool is_first_owner(const pack_names *names, const record_row *row, lookup_table *packs) {
    char *key = disk_key(row->stem, names->stems.rules);
    packs->failed |= !key;
    bool is_first = key && table_add_is_new(packs, key);
    free(key);
    return is_first;
}

static bool still_holds(const pack_names *names, const record_row *old, lookup_table *packs) {
    if (!*old->stem) {
        /* This run has said anew what it left out. */
        return strcmp(old->root, names->real_root) != 0;
    }
    char *path = is_first_owner(names, old, packs) ? bpki_path_of_pack(names, old->stem) : NULL;
    bool is_there = path && kind_at(path) != OS_NOTHING;
    free(path);
    return is_there;
}

bpk_result bpki_finish_record(new_record *record, bpk_error *error) {
    const pack_names *names = record->names;
    bpki_begin_item(record, "", 0);
    byte_buffer rows = {.failed = record->encoded.failed};
    lookup_table packs = {0};
    for (byte_cursor rest = buffer_cursor(&record->encoded); rest.left > 0 && !rows.failed;) {
        record_row row = bpki_take_row(&rest);
        (void)is_first_owner(names, &row, &packs);
        put_bytes(&rows, &row, sizeof row);
    }
    for (uint32_t i = 0; i < row_count(&names->record); i++) {
        if (still_holds(names, row_at(&names->record, i), &packs)) {
            put_bytes(&rows, row_at(&names->record, i), sizeof(record_row));
        }
    }
    rows.failed |= packs.failed;
    bpk_result result = bpki_record_save(&names->record, &rows, names->output, error);
    bpki_table_free(&packs);
    bpki_buffer_free(&rows);
    bpki_buffer_free(&record->encoded);
    bpki_buffer_free(&record->in_hand);
    return result;
}
