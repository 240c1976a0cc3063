/* What a library run leaves beside its packs: which source each was made from, and how both looked then. Packs cannot
 * hold that, since their bytes depend on a song alone. Without the record, a run reads every song and goes by contents.
 */
#ifndef BPKI_SOURCES_FILE_H
#define BPKI_SOURCES_FILE_H

#include "packer/library/run.h"
#include "packer/os/valid_names.h"
#include "packer/song/source/file_kinds.h"

/* A song's pack, the pack that an add-on went to, or a file that was left out. */
typedef struct record_row {
    const char *root;                    /* its real path */
    const char *item;                    /* the folder or archive, from the root */
    const char *inner;                   /* the song or the file, from the item */
    const char *stem;                    /* of the pack, from the output; "" for a file that was left out */
    const char *reason;                  /* why it has no pack of its own, or "" */
    uint64_t item_stamp, item_row_count; /* the stamp is 0 unless the whole item was done */
    uint64_t pack_stamp, source_size, pack_size;
} record_row;

static inline bool owns_its_pack(const record_row *row) {
    return *row->stem && !*row->reason;
}

void bpki_put_row(byte_buffer *out, const record_row *row);
record_row bpki_take_row(byte_cursor *in);

/* What this run has to record of an item. */
typedef struct item_record {
    uint64_t stamp; /* from before it was read */
    uint64_t row_count;
    uint64_t undone_count; /* of its parts; with any, it has to be read again next time */
} item_record;

typedef struct sources_file {
    const mapped_disk *disk;
    const char *output;
    char *real_root;
    name_rules rules;
    byte_buffer bytes;
    ARRAY(record_row) rows; /* the old ones, sorted, so an item's stand together */
    lookup_table by_item;   /* to the number of its first */
    lookup_table by_pack;   /* from the disk's key for a stem to its owner */
    item_record *items;     /* by site */
    byte_buffer new_rows;   /* each after the number of its site */
} sources_file;

/* Reads the one in `output`, which has no rows if it is missing or damaged. Close it after a failure too. */
bpk_result bpki_sources_open(sources_file *file, const mapped_disk *disk, const char *output, bpk_error *error);
void bpki_sources_close(sources_file *file);

/* Whether the file at `path` is a whole record. */
bool bpki_is_sources_file(const char *path);

/* Gives the first of a site's old rows, and their count. */
const record_row *bpki_rows_of_site(const sources_file *file, uint32_t site, uint32_t *count);

/* The old row of the pack whose stem has this disk key, or NULL. */
const record_row *bpki_owner_of_pack(const sources_file *file, const char *key);

/* Stamps the item by its names, sizes and dates and by the options that decide its packs. Returns whether it and its
 * packs are as recorded; the rows with that stamp then say all. Safe from many threads, for different items. */
bool bpki_stamp_item(sources_file *file, const library_item *item, const bpk_packer_options *options);

/* For the calling thread. The root, the item, the stamps and the pack's size are filled in. */
void bpki_add_row(sources_file *file, uint32_t site, record_row row);

/* Saves the new rows, with those old ones whose packs are still there and have not passed to another source. */
bpk_result bpki_sources_save(sources_file *file, bpk_error *error);

/* Returns malloc's memory, or NULL. */
char *bpki_path_of_pack(const char *library, const char *stem);

#endif
