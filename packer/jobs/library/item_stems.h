/* What a library's folders and archives would like their packs to be called. No two want the same, whatever the disk.
 */
#ifndef BPKI_ITEM_STEMS_H
#define BPKI_ITEM_STEMS_H

#include "packer/jobs/library/disk_map.h"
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

#endif
