#include "packer/jobs/routing/bundles.h"

#include "packer/base/table.h"
#include "packer/os/paths.h"
#include "packer/source/file_kind.h"

#include <stdlib.h>

void bpki_report_not_added(song_reporter *reporter, const char *name, const char *reason) {
    if (!bpki_is_sidecar(name)) {
        bpki_report(reporter, BPK_FINDING_ODD_FILE, name, 0, "is left out: %s", reason);
    }
    bpki_report_left_out(reporter, name, reason);
}

/* Returns false for lack of memory. */
static bool open_bundle(bundle_list *list, const song_source *tree, const char *chart, bool has_downloads) {
    size_t length = folder_length_of(chart);
    char *folder = bpki_copy_start(chart, length > 0 ? length - 1 : 0);
    char *label = folder ? bpki_disk_join(tree->label, folder) : NULL;
    free(folder);
    chart_bundle bundle = {label, empty_source(label, tree->options), has_downloads && length == 0};
    put_bytes(&list->bundles, &bundle, label ? sizeof bundle : 0);
    if (list->bundles.failed) {
        free(label);
        return false;
    }
    return label != NULL;
}

/* Gives the bundle of the nearest folder above the file that has one, or NOT_IN_TABLE. */
static uint32_t find_bundle(const lookup_table *folders, const char *name, size_t *folder_length) {
    for (size_t length = strlen(name) + 1; length-- > 0;) {
        bool ends_a_folder = length == 0 || name[length - 1] == '/';
        uint32_t bundle = ends_a_folder ? bpki_table_find(folders, name, length) : NOT_IN_TABLE;
        if (bundle != NOT_IN_TABLE) {
            *folder_length = length;
            return bundle;
        }
    }
    return NOT_IN_TABLE;
}

static bpk_result move_to_bundle(chart_bundle *bundle, source_file *file, size_t folder_length, bpk_error *error) {
    source_file moved = *file;
    *file = (source_file){0};
    bpki_drop_folders(moved.disk_name, moved.name, folder_length);
    bpki_drop_folders(moved.name, moved.name, folder_length);
    return bpki_source_add(&bundle->files, moved, error);
}

bpk_result bpki_bundle_tree(bundle_list *list, song_source *tree, bool has_downloads, song_reporter *reporter,
                            bpk_error *error) {
    lookup_table folders = {0};
    bool has_memory = true;
    for (uint32_t i = 0; i < source_count(tree) && has_memory; i++) {
        const char *name = source_at(tree, i)->name;
        uint32_t next = bundle_count(list);
        if (bpki_is_chart_name(name) && bpki_table_add(&folders, name, folder_length_of(name), next) == next) {
            has_memory = !folders.failed && open_bundle(list, tree, name, has_downloads);
        }
    }
    bpk_result result = has_memory ? BPK_OK : FAIL_MEMORY(error);
    for (uint32_t i = 0; i < source_count(tree) && result == BPK_OK; i++) {
        source_file *file = source_at(tree, i);
        size_t folder_length;
        uint32_t bundle = find_bundle(&folders, file->name, &folder_length);
        if (bundle == NOT_IN_TABLE) {
            bpki_report_not_added(reporter, file->name, "no chart lies beside it, to tell which song it is for");
        } else {
            result = move_to_bundle(bundle_at(list, bundle), file, folder_length, error);
        }
    }
    bpki_table_free(&folders);
    return result;
}

void bpki_bundle_list_free(bundle_list *list) {
    for (uint32_t i = 0; i < bundle_count(list); i++) {
        bpki_source_close(&bundle_at(list, i)->files);
        free(bundle_at(list, i)->label);
    }
    bpki_buffer_free(&list->bundles);
    if (list->spool) {
        bpki_os_file_close(list->spool);
        free(list->spool);
    }
}
