#include "packer/jobs/library/item_stems.h"

#include "packer/base/path.h"
#include "packer/jobs/disk_key.h"
#include "packer/os/folder.h"
#include "packer/os/paths.h"

#include <stdlib.h>

/* For what may come after a stem, as in "song.tar.gz~.ck.old99". */
#define ROOM_FOR_ENDINGS 20u

/* Also returns true for lack of memory, which the table then shows. */
static bool claim(item_stems *stems, const char *stem, uint32_t site) {
    char *key = disk_key(stem, stems->rules);
    stems->owners.failed |= !key;
    bool is_new = !key || bpki_table_add(&stems->owners, key, strlen(key), site) == site || stems->owners.failed;
    if (key && is_new) {
        bpki_table_add_folders(&stems->owners, key, site);
    }
    free(key);
    return is_new;
}

static char *plain_stem(const mapped_disk *disk, const song_site *site) {
    if (!*site->name) {
        return bpki_disk_stem(disk->root);
    }
    size_t length = strlen(site->name) - (site->kind == SITE_CHART_FOLDER);
    if (site->kind == SITE_ARCHIVE) {
        length = (size_t)(bpki_whole_extension(site->name) - site->name);
    }
    return bpki_copy_start(site->name, length);
}

/* An archive beside the folder that it was extracted to keeps its extension. After that each try adds a '~'. */
static char *claim_stem(item_stems *stems, const mapped_disk *disk, uint32_t number) {
    const song_site *site = site_at(&disk->map, number);
    char *wanted = plain_stem(disk, site), *stem = wanted ? bpki_valid_path(wanted, stems->rules) : NULL;
    free(wanted);
    const char *ending = site->kind == SITE_ARCHIVE ? bpki_whole_extension(site->name) : "~";
    while (stem && !claim(stems, stem, number)) {
        char *longer = bpki_format("%s%s", stem, ending);
        free(stem);
        stem = longer;
        ending = "~";
    }
    return stem;
}

bpk_result bpki_make_item_stems(item_stems *stems, const mapped_disk *disk, const char *output, bpk_error *error) {
    *stems = (item_stems){.rules = name_rules_at(output)};
    if (stems->rules.max_length > 2 * ROOM_FOR_ENDINGS) {
        stems->rules.max_length -= ROOM_FOR_ENDINGS;
    }
    stems->by_site = bpki_allocate_zeroed(NULL, site_count(&disk->map), sizeof *stems->by_site, error);
    bool failed = !stems->by_site;
    for (; !failed && stems->count < site_count(&disk->map); stems->count++) {
        if (site_at(&disk->map, stems->count)->role == SITE_TAKEN) {
            stems->by_site[stems->count] = claim_stem(stems, disk, stems->count);
            failed = !stems->by_site[stems->count] || stems->owners.failed;
        }
    }
    return failed ? FAIL_MEMORY(error) : BPK_OK;
}

void bpki_item_stems_free(item_stems *stems) {
    for (uint32_t i = 0; i < stems->count; i++) {
        free(stems->by_site[i]);
    }
    free(stems->by_site);
    bpki_table_free(&stems->owners);
}
