#include "packer/jobs/library_list.h"

#include "packer/base/table.h"
#include "packer/os/paths.h"
#include "packer/source/file_kind.h"

#include <stdlib.h>

typedef struct library_listing {
    byte_buffer items;
    lookup_table taken_stems; /* and the folders above them */
} library_listing;

static char *plain_stem(found_kind kind, const walk_entry *entry) {
    if (!*entry->name) {
        return bpki_disk_stem(entry->path);
    }
    return bpki_copy_start(entry->name, kind == FOUND_ARCHIVE ? stem_length_of(entry->name) : strlen(entry->name));
}

/* An archive beside the folder that it was extracted to keeps its extension in the name of its output. */
static char *claim_stem(lookup_table *taken, found_kind kind, const walk_entry *entry) {
    char *stem = plain_stem(kind, entry);
    const char *ending = kind == FOUND_ARCHIVE ? bpki_extension(entry->name) : "~";
    while (stem && !table_add_is_new(taken, stem)) {
        char *longer = bpki_format("%s%s", stem, ending);
        free(stem);
        stem = longer;
        ending = "~";
    }
    if (stem) {
        bpki_table_add_folders(taken, stem, 0);
    }
    return stem;
}

static bool list_item(void *user, found_kind kind, const walk_entry *entry) {
    library_listing *listing = user;
    library_item item = {.path = bpki_copy_text(entry->path),
                         .stem = claim_stem(&listing->taken_stems, kind, entry),
                         .kind = kind,
                         .failure = entry->failure};
    listing->items.failed |= !item.path || !item.stem || listing->taken_stems.failed;
    library_item *listed = (void *)buffer_extend(&listing->items, sizeof item);
    if (!listed) {
        free(item.path);
        free(item.stem);
        return false;
    }
    *listed = item;
    return true;
}

bpk_result bpki_list_library(const char *root, library_list *list, bpk_error *error) {
    *list = (library_list){0};
    os_status status;
    os_error failure = bpki_os_status(root, &status);
    if (failure) {
        return FAIL_TO_OPEN(error, root, failure);
    }
    library_listing listing = {0};
    bpk_result result = bpki_survey(root, list_item, &listing, error);
    bpki_table_free(&listing.taken_stems);
    *list = (library_list){ITEMS(listing.items, library_item), ITEM_COUNT(listing.items, library_item)};
    if (result == BPK_OK) {
        result = buffer_result(&listing.items, error);
    }
    if (result == BPK_OK && list->count == 0) {
        return FAIL_IN(error, root, BPK_ERROR_SOURCE, "no song was found: no archive, and " NO_CHART);
    }
    return result;
}

void bpki_library_list_free(library_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].path);
        free(list->items[i].stem);
    }
    free(list->items);
}
