#include "packer/source/unique_names.h"

#include "packer/base/path.h"
#include "packer/base/table.h"

#include <stdlib.h>

/* Gives the file a name like "kick~2.wav". If `keeps_disk_name`, it still unpacks under its own. */
static bool rename_twin(source_file *file, bool keeps_disk_name, uint32_t number, song_reporter *reporter) {
    char *name = bpki_numbered_name(file->name, number);
    if (!name) {
        return false;
    }
    bpki_report(reporter, BPK_FINDING_ODD_FILE, file->name, 0,
                "another file or a folder has this name, so it is packed as %s", name);
    free(file->name);
    file->name = name;
    if (!keeps_disk_name) {
        free(file->disk_name);
        file->disk_name = bpki_copy_text(name);
    }
    return file->disk_name != NULL;
}

static void list_folders(const song_source *source, lookup_table *folders) {
    for (uint32_t i = 0; i < source_count(source); i++) {
        bpki_table_add_folders(folders, source_at(source, i)->name, i);
    }
}

/* On a disk, twins had names of their own. In an archive they have if they differ in Unicode form, and come once. */
static bool can_keep_disk_name(const source_file *file, const source_file *first, lookup_table *kept_by_entries) {
    if (strcmp(file->disk_name, first->disk_name) == 0) {
        return false;
    }
    return file->path || (file->spool && table_add_is_new(kept_by_entries, file->disk_name));
}

bpk_result bpki_make_names_unique(song_source *source, song_reporter *reporter, bpk_error *error) {
    lookup_table folders = {0}, kept_by_entries = {0};
    list_folders(source, &folders);
    bool failed = folders.failed;
    for (bool renamed = true; renamed && !failed;) {
        bpki_source_sort(source);
        renamed = false;
        for (uint32_t first = 0, i = 0; i < source_count(source) && !failed; i++) {
            source_file *file = source_at(source, i);
            first = strcmp(source_at(source, first)->name, file->name) == 0 ? first : i;
            bool is_folder = bpki_table_find(&folders, file->name, strlen(file->name)) != NOT_IN_TABLE;
            if (first != i || is_folder) {
                bool keeps_disk_name = can_keep_disk_name(file, source_at(source, first), &kept_by_entries);
                failed = !rename_twin(file, keeps_disk_name, i - first + 1 + is_folder, reporter);
                renamed = true;
            }
        }
    }
    failed |= kept_by_entries.failed;
    bpki_table_free(&folders);
    bpki_table_free(&kept_by_entries);
    return failed ? FAIL_MEMORY(error) : BPK_OK;
}
