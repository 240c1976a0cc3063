#include "packer/library/scan/disk_map.h"

#include "packer/encode/encode.h"
#include "packer/library/scan/archive_map.h"
#include "packer/song/base/path.h"
#include "packer/song/open/listing.h"
#include "packer/song/open/song_rules.h"
#include "packer/song/os/paths.h"
#include "packer/song/source/file_kinds.h"
#include "packer/song/source/folder.h"
#include "packer/song/source/names.h"

#include <stdlib.h>

char *bpki_path_of_site(const mapped_disk *disk, const char *name) {
    char *path = bpki_disk_join(disk->root, name);
    if (path && *name && name[strlen(name) - 1] == '/') {
        path[strlen(path) - 1] = '\0';
    }
    return path;
}

static bool lies_in_a_subfolder(const void *user, const char *name) {
    (void)user;
    return strchr(name, '/') != NULL;
}

/* Of a tree that is too large for a song, the files up to the limit have to do. */
static bpk_result judge_within(const mapped_disk *disk, const char *path, song_bounds bounds, folder_verdict *verdict,
                               bpk_error *error) {
    bpk_packer_options options = {.flags = disk->map.options->flags, .encoding = disk->map.options->encoding};
    song_source folder = empty_source(path, &options);
    song_reporter silent = {.listener = listener_of(&options), .source = path, .muted = true};
    bpk_result result = bpki_list_folder_within(&folder, bounds, &silent, error);
    if (result != BPK_ERROR_MEMORY) {
        result = bpki_decode_names(&folder, error);
    }
    if (result == BPK_OK) {
        bpki_source_sort(&folder);
        result = bpki_judge_folder(&folder, verdict, error);
    }
    bpki_source_close(&folder);
    return result;
}

/* A whole library may lie below a stray chart, so subfolders are listed only if the charts name any. */
static bpk_result judge_folder(void *user, const char *name, folder_verdict *verdict, bpk_error *error) {
    const mapped_disk *disk = user;
    if (check_for_cancel(&disk->reporter, error) != BPK_OK) {
        return BPK_ERROR_CANCELLED;
    }
    char *path = bpki_path_of_site(disk, name);
    bpk_result result =
        path ? judge_within(disk, path, (song_bounds){lies_in_a_subfolder, NULL}, verdict, error) : FAIL_MEMORY(error);
    if (result == BPK_OK && !verdict->finds_most && verdict->named_folders.count > 0) {
        result = judge_within(disk, path, (song_bounds){0}, verdict, error);
    }
    free(path);
    return result;
}

static bpk_result holds_a_song(void *user, const char *name, bool *holds_one, bpk_error *error) {
    const mapped_disk *disk = user;
    char *path = bpki_path_of_site(disk, name);
    bpk_result result = path ? bpki_archive_holds_a_song((archive_place){.label = path}, 1, disk->map.options,
                                                         &disk->reporter, holds_one, error)
                             : FAIL_MEMORY(error);
    free(path);
    return result;
}

typedef struct disk_walk {
    mapped_disk *disk;
    song_settings settings;
    song_bounds bounds;
    hidden_names hidden;
    bpk_result result;
    bpk_error *error;
} disk_walk;

/* Most of a library's files are passed over by their names, without a look at any. */
static bool may_lead_to_a_site(void *user, const char *name) {
    const disk_walk *walk = user;
    return !bpki_is_sidecar(name) && !is_hidden(&walk->settings, name) &&
           !bpki_has_extension(name, bpki_sound_extensions) && !bpki_has_extension(name, bpki_image_extensions);
}

/* All that a song's links reach would be given away with its pack, so those are not followed. */
static bool is_link_in_a_song(disk_walk *walk, const walk_entry *entry) {
    os_status status;
    if (!*entry->name || bpki_os_link_status(entry->path, &status) != 0 || status.kind != OS_LINK) {
        return false;
    }
    const song_map *map = &walk->disk->map;
    for (uint32_t i = 0; i < site_count(map) && walk->result == BPK_OK; i++) {
        song_site *site = site_at(map, i);
        if (site->kind == SITE_CHART_FOLDER && lies_in(entry->name, site->name)) {
            walk->result = bpki_map_judge(map, site, walk->error);
            if (site->verdict.finds_any) {
                return true;
            }
        }
    }
    return false;
}

static walk_step list_site(void *user, const walk_entry *entry) {
    disk_walk *walk = user;
    song_map *map = &walk->disk->map;
    bool is_an_archive = is_archive(entry->path, entry->status.kind);
    bool is_a_pack = map->scope == MAP_ALL && entry->status.kind == OS_FILE && bpki_is_pack_name(entry->path);
    if (entry->status.kind != OS_FOLDER && !is_an_archive && !is_a_pack && !is_unreadable(entry)) {
        return WALK_ON;
    }
    walk->result = check_for_cancel(&walk->disk->reporter, walk->error);
    if (is_link_in_a_song(walk, entry) || walk->result != BPK_OK) {
        return walk->result == BPK_OK ? WALK_PAST_FOLDER : WALK_STOP;
    }
    if (is_unreadable(entry)) {
        bpki_map_add(map, bpki_copy_text(entry->name), SITE_UNREADABLE, entry->failure);
    } else if (is_an_archive || is_a_pack) {
        bpki_map_add(map, bpki_copy_text(entry->name), is_a_pack ? SITE_PACK : SITE_ARCHIVE, 0);
    } else if (bpki_holds_a_chart(&walk->settings, entry)) {
        bpki_map_add(map, bpki_format("%s%s", entry->name, *entry->name ? "/" : ""), SITE_CHART_FOLDER, 0);
    }
    return WALK_ON;
}

bpk_result bpki_map_disk(mapped_disk *disk, const char *root, map_scope scope, const bpk_packer_options *options,
                         bpk_error *error) {
    *disk = (mapped_disk){
        .root = root,
        .map = {.examiner = {judge_folder, holds_a_song, disk}, .options = options, .scope = scope},
        .reporter = {.listener = listener_of(options), .source = root, .tells_all = true, .accounts = true}};
    os_status status;
    os_error failure = bpki_os_status(root, &status);
    if (failure) {
        return FAIL_TO_OPEN(error, root, failure);
    }
    disk_walk walk = {.disk = disk, .settings = settings_of(disk->map.options), .error = error};
    if (bpki_walk(root, (folder_walker){may_lead_to_a_site, list_site, &walk, false}, error) != BPK_OK) {
        return BPK_ERROR_MEMORY;
    }
    return walk.result == BPK_OK ? bpki_map_settle(&disk->map, error) : walk.result;
}

bpk_result bpki_map_songs(mapped_disk *disk, const char *root, map_scope scope, const bpk_packer_options *options,
                          bpk_error *error) {
    bpk_result result = bpki_map_disk(disk, root, scope, options, error);
    if (result == BPK_OK && disk->map.taken.count == 0) {
        return FAIL_IN(error, root, BPK_ERROR_SOURCE, "no song was found: no archive, %sand " NO_CHART,
                       scope == MAP_ALL ? "no pack, " : "");
    }
    return result;
}

static bool may_be_a_stray(void *user, const char *name) {
    disk_walk *walk = user;
    return !bpki_map_takes_all_of(&walk->disk->map, name) && strcmp(bpki_extension(name), TEMPORARY_EXTENSION) != 0 &&
           !is_foreign(walk->bounds, name);
}

static walk_step report_stray(void *user, const walk_entry *entry) {
    disk_walk *walk = user;
    song_reporter *reporter = &walk->disk->reporter;
    bool is_there = entry->status.kind != OS_NOTHING && entry->status.kind != OS_FOLDER;
    if (strcmp(bpki_base_name(entry->name), SOURCES_FILE) == 0) {
        /* It says nothing to another library. */
        return WALK_ON;
    }
    if (bpki_is_own_name(entry->name)) {
        bpki_report_left_out(reporter, entry->name, LEFT_OUT_AS_OURS);
    } else if (is_hidden(&walk->settings, entry->name)) {
        bpki_note_hidden(&walk->hidden, entry->name);
        bpki_report_left_out(reporter, entry->name, LEFT_OUT_AS_HIDDEN);
        return WALK_PAST_FOLDER;
    } else if (is_there && !bpki_site_of(&walk->disk->map, entry->name) &&
               !bpki_report_if_loose(entry->name, reporter)) {
        bpki_report_left_out(reporter, entry->name,
                             bpki_is_pack_name(entry->name) ? "it is a pack already" : OUTSIDE_SONGS);
    }
    walk->result = check_for_cancel(reporter, walk->error);
    return walk->result == BPK_OK ? WALK_ON : WALK_STOP;
}

bpk_result bpki_report_strays(mapped_disk *disk, song_bounds bounds, bpk_error *error) {
    if (bpki_map_takes_all_of(&disk->map, "")) {
        return BPK_OK;
    }
    disk_walk walk = {.disk = disk, .settings = settings_of(disk->map.options), .bounds = bounds, .error = error};
    bpk_result result = bpki_walk(disk->root, (folder_walker){may_be_a_stray, report_stray, &walk, false}, error);
    result = result == BPK_OK ? walk.result : result;
    bpk_result reported = bpki_report_hidden(&walk.hidden, &disk->reporter, result == BPK_OK ? error : NULL);
    return result == BPK_OK ? reported : result;
}
