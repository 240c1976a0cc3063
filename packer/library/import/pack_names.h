/* What a library's folders and archives would like their packs to be called. No two want the same, whatever the disk.
 */
#ifndef BPKI_PACK_NAMES_H
#define BPKI_PACK_NAMES_H

#include "packer/library/scan/disk_map.h"
#include "packer/library/sources_file.h"
#include "packer/os/valid_names.h"

typedef struct item_stems {
    name_rules rules;
    char **by_site; /* paths from the output; NULL for a site that is not taken */
    uint32_t count;
    lookup_table owners; /* from the disk's key for each stem, and for the folders above it, to its site */
} item_stems;

/* Free the stems after a failure too. */
bpk_result bpki_make_item_stems(item_stems *stems, const mapped_disk *disk, const char *output, bpk_error *error);
void bpki_item_stems_free(item_stems *stems);

/* ---- Which pack is a song's. A pack keeps its name for as long as its source exists, and no other source takes it. */

typedef struct pack_names {
    const sources_file *record;
    item_stems stems;
    os_mutex mutex;
    lookup_table claimed; /* the keys of the stems that songs have been given in this run */
} pack_names;

/* `output` exists. Close the names after a failure too. */
bpk_result bpki_pack_names_open(pack_names *names, const sources_file *record, bpk_error *error);
void bpki_pack_names_close(pack_names *names);

/* Gives the stem of the pack of a song whose files have been selected, in malloc's memory. Safe from many threads. */
bpk_result bpki_name_pack(pack_names *names, const library_song *song, char **stem, bpk_error *error);

#endif
