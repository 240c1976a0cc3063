#include "packer/jobs/library_list.h"

#include "packer/jobs/output_stems.h"
#include "packer/os/paths.h"
#include "packer/source/file_kind.h"

#include <stdlib.h>

static char *plain_stem(found_kind kind, const walk_entry *entry) {
    if (!*entry->name) {
        return bpki_disk_stem(entry->path);
    }
    return bpki_copy_start(entry->name, kind == FOUND_ARCHIVE ? stem_length_of(entry->name) : strlen(entry->name));
}

static bool list_item(void *user, found_kind kind, const walk_entry *entry) {
    byte_buffer *items = user;
    library_item item = {bpki_copy_text(entry->path), plain_stem(kind, entry), kind, entry->failure};
    items->failed |= !item.path || !item.stem;
    library_item *listed = (void *)buffer_extend(items, sizeof item);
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
    byte_buffer items = {0};
    bpk_result result = bpki_survey(root, list_item, &items, error);
    *list = (library_list){ITEMS(items, library_item), ITEM_COUNT(items, library_item)};
    if (result == BPK_OK) {
        result = buffer_result(&items, error);
    }
    if (result == BPK_OK && list->count == 0) {
        return FAIL_IN(error, root, BPK_ERROR_SOURCE, "no song was found: no archive, and " NO_CHART);
    }
    return result;
}

bpk_result bpki_make_stems_unique(library_list *list, name_rules rules, bpk_error *error) {
    output_stems stems = {.rules = rules};
    bool failed = false;
    for (size_t i = 0; i < list->count && !failed; i++) {
        library_item *item = &list->items[i];
        /* An archive beside the folder that it was extracted to keeps its extension in the name of its output. */
        char *stem =
            bpki_claim_stem(&stems, item->stem, item->kind == FOUND_ARCHIVE ? bpki_extension(item->path) : "~");
        free(item->stem);
        item->stem = stem;
        failed = !stem;
    }
    bpki_table_free(&stems.taken);
    return failed ? FAIL_MEMORY(error) : BPK_OK;
}

void bpki_library_list_free(library_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].path);
        free(list->items[i].stem);
    }
    free(list->items);
}
