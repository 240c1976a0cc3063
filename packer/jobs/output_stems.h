/* Names for a library's packs, such that no two songs get the same file whatever the disk. */
#ifndef BPKI_OUTPUT_STEMS_H
#define BPKI_OUTPUT_STEMS_H

#include "packer/base/table.h"
#include "packer/os/valid_names.h"

typedef struct output_stems {
    name_rules rules;
    lookup_table taken; /* and the folders above them; to be freed */
} output_stems;

/* Gives `wanted` as the disk can hold it. If that is taken, it gets `ending`, and then as many '~' as it needs. Returns
 * malloc's memory, or NULL. */
char *bpki_claim_stem(output_stems *stems, const char *wanted, const char *ending);

#endif
