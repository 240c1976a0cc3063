#include "packer/jobs/output_stems.h"

#include "packer/jobs/disk_key.h"

#include <stdlib.h>

/* Also returns true for lack of memory, which the table then shows. */
static bool claim(output_stems *stems, const char *stem) {
    char *key = disk_key(stem, stems->rules);
    stems->taken.failed |= !key;
    bool is_new = !key || table_add_is_new(&stems->taken, key);
    if (key && is_new) {
        bpki_table_add_folders(&stems->taken, key, 0);
    }
    free(key);
    return is_new;
}

char *bpki_claim_stem(output_stems *stems, const char *wanted, const char *ending) {
    char *stem = bpki_valid_path(wanted, stems->rules);
    while (stem && !claim(stems, stem)) {
        char *longer = bpki_format("%s%s", stem, ending);
        free(stem);
        stem = longer;
        ending = "~";
    }
    if (stems->taken.failed) {
        free(stem);
        return NULL;
    }
    return stem;
}
