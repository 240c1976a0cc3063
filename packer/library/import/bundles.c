#include "packer/library/import/bundles.h"

#include "packer/encode/encode.h"
#include "packer/input/archive_reader.h"
#include "packer/input/archive_songs.h"
#include "packer/song/base/table.h"
#include "packer/song/open/listing.h"
#include "packer/song/open/song_rules.h"
#include "packer/song/os/paths.h"
#include "packer/song/source/file_kinds.h"
#include "packer/song/source/folder.h"
#include "packer/song/source/names.h"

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

static bpk_result move_to_bundle(chart_bundle *bundle, source_file *file, size_t folder_length, bpk_error *error) {
    source_file moved = *file;
    *file = (source_file){0};
    bpki_drop_folders(moved.disk_name, moved.name, folder_length);
    bpki_drop_folders(moved.name, moved.name, folder_length);
    return bpki_source_add(&bundle->files, moved, error);
}

bpk_result bpki_bundle_tree(bundle_list *list, song_source *tree, bool has_downloads, song_reporter *reporter,
                            bpk_error *error) {
    song_finder finder = bpki_songs_open(tree);
    uint32_t first = bundle_count(list);
    bool has_memory = !finder.chart_folders.failed;
    for (uint32_t i = 0; i < source_count(tree) && has_memory; i++) {
        const char *name = source_at(tree, i)->name;
        uint32_t folder = bpki_table_find(&finder.chart_folders, name, folder_length_of(name));
        if (bpki_is_chart_name(name) && folder == bundle_count(list) - first) {
            has_memory = open_bundle(list, tree, name, has_downloads);
        }
    }
    bpk_result result = has_memory ? BPK_OK : FAIL_MEMORY(error);
    for (uint32_t i = 0; i < source_count(tree) && result == BPK_OK; i++) {
        source_file *file = source_at(tree, i);
        size_t folder_length;
        uint32_t bundle = bpki_nearest_chart_folder(&finder, file->name, &folder_length);
        if (bundle == NOT_IN_TABLE) {
            bpki_report_not_added(reporter, file->name, "no chart lies beside it, to tell which song it is for");
        } else {
            result = move_to_bundle(bundle_at(list, first + bundle), file, folder_length, error);
        }
    }
    (void)bpki_songs_close(&finder, NULL);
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

typedef struct gathering {
    bundle_list *list;
    const bpk_packer_options *options;
    bpk_error *error;
} gathering;

static bool has_a_chart(const song_source *source) {
    for (uint32_t i = 0; i < source_count(source); i++) {
        if (bpki_is_chart_name(source_at(source, i)->name)) {
            return true;
        }
    }
    return false;
}

static bpk_result bundle_archive(const gathering *job, song_archive *archive, song_reporter *reporter) {
    song_source tree = empty_source(reporter->source, job->options);
    tree.is_tree = true;
    tree.spool = job->list->spool;
    bpk_result result = bpki_take_archived_song(archive, "", (song_bounds){0}, &tree, reporter, job->error);
    job->list->spool = tree.spool;
    tree.spool = NULL;
    if (result == BPK_OK) {
        result = bpki_bundle_tree(job->list, &tree, false, reporter, job->error);
    }
    bpki_source_close(&tree);
    return result;
}

static bpk_result gather_archive(const gathering *job, const char *path) {
    song_reporter reporter = reporter_for(job->options, path);
    song_archive archive;
    bpk_result result =
        bpki_archive_open(&archive, (archive_place){.label = path}, job->options, &reporter, job->error);
    if (result == BPK_OK && has_a_chart(&archive.entries)) {
        result = bundle_archive(job, &archive, &reporter);
    } else if (result == BPK_OK) {
        bpki_report_not_added(&reporter, "", "the archive holds " NO_CHART);
    }
    bpki_archive_close(&archive);
    bpki_report_repeats(&reporter, "");
    return result;
}

/* Appends to `archives` the path of each that it takes out. */
static bool is_no_download(const source_file *file, uint32_t index, void *archives) {
    (void)index;
    if (file->is_hidden) {
        return true;
    }
    if (bpki_is_archive_name(file->name) && !bpki_is_sidecar(file->name)) {
        put_text(archives, file->path);
        return false;
    }
    return !bpki_is_pack_name(file->name);
}

/* Takes a tree that has just been listed from a disk. */
static bpk_result bundle_disk_tree(const gathering *job, song_source *tree, song_reporter *reporter) {
    byte_buffer archives = {0};
    uint32_t listed_count = source_count(tree);
    bpk_result result = bpki_decode_names(tree, job->error);
    if (result == BPK_OK) {
        bpki_source_filter(tree, is_no_download, &archives);
    }
    bool has_downloads = source_count(tree) < listed_count;
    if (result == BPK_OK) {
        result = archives.failed ? FAIL_MEMORY(job->error) : bpki_settle_listing(tree, reporter, job->error);
    }
    if (result == BPK_OK) {
        result = bpki_bundle_tree(job->list, tree, has_downloads, reporter, job->error);
    }
    bpki_report_repeats(reporter, "");
    for (byte_cursor rest = buffer_cursor(&archives); rest.left > 0 && result == BPK_OK;) {
        result = gather_archive(job, take_text(&rest));
    }
    bpki_buffer_free(&archives);
    return result;
}

/* `paths` are texts: the folder itself, or some of its files. */
static bpk_result gather_from_disk(const gathering *job, const char *folder, byte_cursor paths) {
    song_reporter reporter = reporter_for(job->options, folder);
    song_source tree = empty_source(folder, job->options);
    tree.is_tree = true;
    bpk_result result = BPK_OK;
    while (paths.left > 0 && result == BPK_OK) {
        result = bpki_list_path(&tree, take_text(&paths), NULL, &reporter, job->error);
    }
    if (result == BPK_OK) {
        result = bundle_disk_tree(job, &tree, &reporter);
    }
    bpki_source_close(&tree);
    return result;
}

/* The single files that were given, by the folder that they lie in. */
typedef struct loose_files {
    lookup_table folders; /* each has the number of its list */
    byte_buffer lists;    /* of byte_buffer, each with paths as texts */
} loose_files;

static size_t disk_folder_length(const char *path) {
    return (size_t)(bpki_disk_base_name(path) - path);
}

static bpk_result note_loose_file(loose_files *loose, const char *path, bpk_error *error) {
    uint32_t next = (uint32_t)loose->folders.count;
    uint32_t number = bpki_table_add(&loose->folders, path, disk_folder_length(path), next);
    if (number == next) {
        put_bytes(&loose->lists, &(byte_buffer){0}, sizeof(byte_buffer));
    }
    if (loose->folders.failed || loose->lists.failed) {
        return FAIL_MEMORY(error);
    }
    byte_buffer *list = &ITEMS(loose->lists, byte_buffer)[number];
    put_text(list, path);
    return buffer_result(list, error);
}

static bpk_result gather_loose_files(const gathering *job, const byte_buffer *paths) {
    const char *first = (const char *)paths->data;
    char *folder = bpki_copy_start(first, disk_folder_length(first));
    bpk_result result = folder ? gather_from_disk(job, folder, buffer_cursor(paths)) : FAIL_MEMORY(job->error);
    free(folder);
    return result;
}

static bpk_result gather_path(const gathering *job, const char *path, loose_files *loose) {
    os_kind kind = kind_at(path);
    if (kind == OS_FOLDER) {
        return gather_from_disk(job, path, cursor_over(path, strlen(path) + 1));
    }
    if (kind == OS_FILE && bpki_is_pack_name(path)) {
        song_reporter reporter = reporter_for(job->options, path);
        bpki_report_not_added(&reporter, "", "it is a pack, which only needs moving into the library's folder");
        return BPK_OK;
    }
    return is_archive(path, kind) ? gather_archive(job, path) : note_loose_file(loose, path, job->error);
}

bpk_result bpki_gather_bundles(bundle_list *list, const char *const *paths, size_t path_count,
                               const bpk_packer_options *options, bpk_error *error) {
    gathering job = {list, options, error};
    lookup_table given = {0};
    loose_files loose = {0};
    bpk_result result = BPK_OK;
    for (size_t i = 0; i < path_count && result == BPK_OK; i++) {
        if (table_add_is_new(&given, paths[i])) {
            result = gather_path(&job, paths[i], &loose);
        }
    }
    for (size_t i = 0; i < ITEM_COUNT(loose.lists, byte_buffer); i++) {
        byte_buffer *files = &ITEMS(loose.lists, byte_buffer)[i];
        if (result == BPK_OK) {
            result = gather_loose_files(&job, files);
        }
        bpki_buffer_free(files);
    }
    bpki_buffer_free(&loose.lists);
    bpki_table_free(&loose.folders);
    bpki_table_free(&given);
    return result;
}
