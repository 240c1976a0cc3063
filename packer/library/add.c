/* Taking whatever has been downloaded into a library. */
#include <bmspack/library.h>

#include "packer/build/provenance.h"
#include "packer/library/import/add_ons.h"
#include "packer/library/import/merge.h"
#include "packer/library/import/pack_names.h"
#include "packer/library/pack_list.h"
#include "packer/os/folder.h"
#include "packer/pack/edit.h"
#include "packer/pack/lock.h"
#include "packer/pack/options.h"
#include "packer/song/open/listing.h"
#include "packer/song/os/paths.h"

#include <stdio.h>

typedef struct importing {
    bpk_packer_options options;
    bpk_route_fn routed;
    const char *library;
    char *real_library;
    name_rules rules;
    mapped_disk *disks; /* one for each folder, archive and pack that was given */
    item_stems *stems;  /* likewise */
    bool *has_song;     /* likewise, once one has been heard of */
    size_t disk_count, heard_disk;
    library_catalog catalog;
    lookup_table given_stems; /* the disk's keys of those that new songs have; behind the catalog's lock */
    add_on_list add_ons;
} importing;

/* ---- A song, on any thread. */

typedef struct song_import {
    importing *job;
    const library_song *place;
    incoming_song *song;
    bool may_wait; /* as an add-on */
    song_claim claim;
    char *wanted_stem, *path; /* the second, once a new pack has a name */
    /* What the latest relative has made of it. */
    bool is_trial, waits;
    bpk_route_status status;
    catalog_entry *home;
    char clash[640]; /* why the first that is the same song cannot take it, or "" */
} song_import;

static bool is_doubtful(const song_import *import) {
    return import->may_wait && import->song->state == SONG_LACKS_SOUNDS;
}

static char *stem_for(const importing *job, const library_song *place) {
    if (place->item->disk) {
        return bpki_stem_of_song(&job->stems[place->item->disk - job->disks], place, "");
    }
    char *name = bpki_disk_stem(place->source->label), *stem = name ? bpki_valid_path(name, job->rules) : NULL;
    free(name);
    return stem;
}

static bpk_result choose_free_name(song_import *import, bpk_error *error) {
    importing *job = import->job;
    bool has_memory = true;
    for (uint32_t number = 0; !import->path && has_memory; number++) {
        char *stem = bpki_numbered_stem(import->wanted_stem, number);
        char *key = stem ? disk_key(stem, job->rules) : NULL,
             *path = stem ? bpki_path_of_pack(job->library, stem) : NULL;
        os_status status;
        bpki_os_lock(&job->catalog.lock);
        bool is_free =
            key && path && bpki_os_link_status(path, &status) != 0 && table_add_is_new(&job->given_stems, key);
        has_memory = key && path && !job->given_stems.failed;
        bpki_os_unlock(&job->catalog.lock);
        import->path = is_free ? path : NULL;
        free(is_free ? NULL : path);
        free(key);
        free(stem);
    }
    return has_memory ? BPK_OK : FAIL_MEMORY(error);
}

/* In the order of the sources, so that the threads decide neither which copy of a song is the first nor its name. */
static bpk_result claim_relatives(song_import *import, bpk_error *error) {
    const library_item *item = import->place->item;
    import->wanted_stem = stem_for(import->job, import->place);
    char *place = import->wanted_stem ? bpki_path_of_pack(import->job->library, import->wanted_stem) : NULL;
    bpk_result result = place ? bpki_prepare_claim(&import->claim, import->song, place, error) : FAIL_MEMORY(error);
    free(place);
    if (result != BPK_OK) {
        return result;
    }
    if (item->run) {
        bpki_await_turn(item);
    }
    result = bpki_claim(&import->job->catalog, &import->claim, error);
    if (result == BPK_OK && import->claim.relatives.count == 0 && !is_doubtful(import)) {
        result = choose_free_name(import, error);
    }
    if (item->run) {
        bpki_pass_turn(item);
    }
    return result;
}

static bpk_result merge_if_same(song_files *held, song_reporter *reporter, void *user, bpk_error *error) {
    song_import *import = user;
    song_kinship kinship;
    bpk_result result = bpki_compare_songs(held, import->song, false, &kinship, error);
    import->waits =
        import->may_wait && kinship.supplies && (!kinship.is_same || import->song->state == SONG_LACKS_SOUNDS);
    if (result != BPK_OK || import->waits || !kinship.is_same) {
        return result;
    }
    merge_outcome outcome;
    song_reporter silent = silent_reporter(reporter);
    result = bpki_merge_song(held, (merge_order){.files = &import->song->files, .plays_its_own = true},
                             import->is_trial ? &silent : reporter, &outcome, error);
    if (result == BPK_OK && outcome.clash == BPK_NO_FILE) {
        import->status = outcome.added_count > 0 ? BPK_ROUTE_ADDED : BPK_ROUTE_PRESENT;
    } else if (result == BPK_OK && !*import->clash) {
        (void)snprintf(import->clash, sizeof import->clash, "is kept apart from %.200s: %.400s", reporter->source,
                       outcome.reason.message);
    }
    return result;
}

/* A pack that is damaged is no home, and the song then gets a whole one. */
static bpk_result try_relative(song_import *import, catalog_entry *entry, bpk_error *error) {
    const bpk_packer_options *options = import->place->source->options;
    import->status = BPK_ROUTE_NEW;
    bpk_result result =
        (import->is_trial ? bpki_look_at_song : bpki_change_song)(entry, options, merge_if_same, import, error);
    bool is_its_fault = result == BPK_ERROR_CORRUPT || result == BPK_ERROR_VERSION || result == BPK_ERROR_NOT_A_PACK;
    if (!is_its_fault || strcmp(error->name, entry->path) != 0) {
        return result;
    }
    if (!import->is_trial) {
        bpki_report_passed_over(options, entry->path, error->message);
    }
    import->status = BPK_ROUTE_NEW;
    return BPK_OK;
}

/* Where there is a choice, a pack that has it all goes before one that could take it. */
static bpk_result try_relatives(song_import *import, bpk_error *error) {
    const entry_list *relatives = &import->claim.relatives;
    size_t first = 0;
    bpk_result result = BPK_OK;
    import->is_trial = true;
    for (size_t i = 0; i < relatives->count && relatives->count > 1 && result == BPK_OK; i++) {
        result = try_relative(import, relatives->items[i], error);
        if (import->status == BPK_ROUTE_PRESENT) {
            first = i;
            break;
        }
    }
    import->is_trial = import->waits = false;
    for (size_t i = first; i < relatives->count && result == BPK_OK && !import->home && !import->waits; i++) {
        result = try_relative(import, relatives->items[i], error);
        import->home = result == BPK_OK && import->status != BPK_ROUTE_NEW ? relatives->items[i] : NULL;
    }
    return result;
}

static bpk_result make_pack(song_import *import, bpk_error *error) {
    bpk_result result = choose_free_name(import, error);
    if (result != BPK_OK) {
        return result;
    }
    song_source *source = import->place->source;
    const bpk_packer_options *given = source->options;
    bpk_packer_options options = *given;
    if (source->pack) {
        bpki_keep_settings(&options, bpk_pack_summary(source->pack));
        result = has_additions(source->pack) ? bpki_keep_provenance(source, error) : BPK_OK;
    }
    if (result != BPK_OK) {
        return result;
    }
    source->options = &options;
    result = bpki_create_song(import->claim.own, import->path, &import->song->files, import->place->reporter, error);
    source->options = given;
    import->path = NULL;
    import->status = BPK_ROUTE_NEW;
    import->home = result == BPK_OK ? import->claim.own : NULL;
    if (result == BPK_OK && *import->clash) {
        bpki_report(import->place->reporter, BPK_FINDING_KEPT, "", 0, "%s", import->clash);
    }
    return result;
}

static bpk_result find_home(song_import *import, bpk_error *error) {
    bpk_result result = claim_relatives(import, error);
    if (result != BPK_OK) {
        return result;
    }
    result = try_relatives(import, error);
    if (result != BPK_OK || import->home) {
        return result;
    }
    if (import->waits || is_doubtful(import)) {
        return bpki_keep_add_ons(&import->job->add_ons, import->place, import->song, error);
    }
    return make_pack(import, error);
}

/* Hands over its status and its pack; or nothing, if it waits as an add-on. */
static bpk_result import_song(importing *job, const library_song *place, incoming_song *song, bool may_wait,
                              byte_buffer *outcome, bpk_error *error) {
    song_import import = {job, place, song, .may_wait = may_wait && !place->source->pack};
    bpk_result result = find_home(&import, error);
    if (import.home) {
        put_u8(outcome, (uint8_t)import.status);
        put_text(outcome, import.home->path);
    }
    bpki_release_claim(&job->catalog, &import.claim, import.home);
    free(import.wanted_stem);
    free(import.path);
    return result;
}

static bpk_result take_song(void *user, const library_song *place, byte_buffer *outcome, bpk_error *error) {
    importing *job = user;
    bpk_result result = bpki_select_song(place, error);
    if (result != BPK_OK) {
        return result;
    }
    incoming_song song;
    result = bpki_size_up(&song, place->source, place->reporter->listener, place->is_loose, error);
    if (result == BPK_OK) {
        result = song.state == SONG_IS_ADD_ON ? bpki_keep_add_ons(&job->add_ons, place, &song, error)
                                              : import_song(job, place, &song, true, outcome, error);
    }
    bpki_song_files_close(&song.files);
    return result;
}

static bool is_there_already(void *job, const library_item *item, byte_buffer *log) {
    (void)log;
    return site_at(&item->disk->map, item->site)->kind == SITE_PACK &&
           bpki_is_of_library(item->path, ((const importing *)job)->real_library);
}

/* ---- On the calling thread. */

static void tell_route(void *user, const add_on_bundle *bundle, const bpk_route *route) {
    (void)bundle;
    const importing *job = user;
    if (job->routed) {
        job->routed(job->options.user, route);
    }
}

static void turn_to_item(void *user, const library_item *item) {
    importing *job = user;
    job->heard_disk = (size_t)(item->disk - job->disks);
}

static void tell_ending(void *job, const song_ending *ending) {
    byte_cursor in = ending->result;
    bpk_route route = {.source = ending->source, .error = ending->failure, .status = BPK_ROUTE_FAILED};
    if (!ending->failure && in.left == 0) {
        return;
    }
    if (!ending->failure) {
        route.status = (bpk_route_status)take_u8(&in);
        route.pack = take_text(&in);
        route.is_sure = true;
    }
    tell_route(job, NULL, &route);
}

static void tell_song(void *user, const song_ending *ending) {
    importing *job = user;
    job->has_song[job->heard_disk] = true;
    tell_ending(job, ending);
}

static bpk_result make_song(void *job, add_on_bundle *bundle, const library_song *place, bpk_error *error) {
    byte_buffer outcome = {0};
    bpk_error failure;
    bpk_result result = import_song(job, place, &bundle->song, false, &outcome, &failure);
    bpki_report_repeats(place->reporter, "");
    return bpki_end_song(tell_ending, job, bundle->label, result, &outcome, &failure, error);
}

static bpk_result give_catalog(void *job, library_catalog **catalog, bpk_error *error) {
    (void)error;
    *catalog = &((importing *)job)->catalog;
    return BPK_OK;
}

/* ---- Files that were named one by one, and belong together if they lie in one folder. */

static bool is_single_file(const char *path) {
    return kind_at(path) == OS_FILE && !bpki_is_archive_name(path) && !bpki_is_pack_name(path);
}

static size_t disk_folder_length(const char *path) {
    return (size_t)(bpki_disk_base_name(path) - path);
}

static bpk_result take_listed_files(importing *job, song_source *source, song_reporter *reporter, const char *first,
                                    byte_buffer *outcome, bpk_error *error) {
    bpk_result result = bpki_settle_listing(source, reporter, error);
    if (result != BPK_OK) {
        return result;
    }
    bool has_chart = false, has_sound = false;
    for (uint32_t i = 0; i < source_count(source); i++) {
        has_chart |= bpki_is_chart_name(source_at(source, i)->name);
        has_sound |= bpki_has_extension(source_at(source, i)->name, bpki_sound_extensions);
    }
    if (!has_chart) {
        return FAIL_IN(error, first, BPK_ERROR_SOURCE,
                       "there is " NO_CHART
                       " with it to tell which song it is for: name its pack in place of the library");
    }
    library_item item = {.number = SIZE_MAX};
    return take_song(job, &(library_song){source, reporter, &item, "", "", !has_sound, NULL}, outcome, error);
}

/* Takes the first path, and those of the others that are single files beside it. */
static bpk_result take_single_files(importing *job, const char *const *paths, size_t count, bpk_error *error) {
    size_t length = disk_folder_length(paths[0]);
    char *start = bpki_copy_start(paths[0], length), *folder = start ? bpki_disk_trim(length > 0 ? start : ".") : NULL;
    song_source source = empty_source(folder, &job->add_ons.options);
    song_reporter reporter = {.listener = listener_of(&job->add_ons.options), .source = folder, .accounts = true};
    lookup_table listed = {0};
    byte_buffer outcome = {0};
    bpk_error failure;
    bpk_result result = folder ? BPK_OK : FAIL_MEMORY(&failure);
    for (size_t i = 0; i < count && result == BPK_OK; i++) {
        bool is_beside = disk_folder_length(paths[i]) == length && strncmp(paths[i], paths[0], length) == 0;
        if (is_beside && is_single_file(paths[i]) && table_add_is_new(&listed, paths[i])) {
            result = bpki_list_path(&source, paths[i], NULL, &reporter, &failure);
        }
    }
    result = result == BPK_OK ? take_listed_files(job, &source, &reporter, paths[0], &outcome, &failure) : result;
    bpki_report_repeats(&reporter, "");
    result = bpki_end_song(tell_ending, job, result == BPK_OK ? folder : paths[0], result, &outcome, &failure, error);
    bpki_table_free(&listed);
    bpki_source_close(&source);
    free(folder);
    free(start);
    return result;
}

/* ---- The whole. */

/* A source that cannot be read, or has no song, is only an outcome. */
static bpk_result map_source(importing *job, const char *path, bpk_error *error) {
    mapped_disk *disk = &job->disks[job->disk_count];
    bpk_error failure;
    bpk_result result = bpki_map_songs(disk, path, MAP_ALL, &job->options, &failure);
    if (result != BPK_OK) {
        bpki_map_free(&disk->map);
        return bpki_end_song(tell_ending, job, path, result, &(byte_buffer){0}, &failure, error);
    }
    return bpki_make_item_stems(&job->stems[job->disk_count++], disk, job->library, error);
}

static bpk_result take_trees(importing *job, const char *const *paths, size_t count, bpk_error *error) {
    lookup_table seen = {0};
    bpk_result result = BPK_OK;
    for (size_t i = 0; i < count && result == BPK_OK; i++) {
        result =
            !is_single_file(paths[i]) && table_add_is_new(&seen, paths[i]) ? map_source(job, paths[i], error) : BPK_OK;
    }
    bpki_table_free(&seen);
    if (result != BPK_OK) {
        return result;
    }
    library_work work = {.user = job,
                         .work_on = take_song,
                         .ended = tell_song,
                         .output = job->real_library,
                         .recalls = is_there_already,
                         .turns_to = turn_to_item};
    result = bpki_run_library(job->disks, job->disk_count, &work, &job->options, error);
    for (size_t i = 0; i < job->disk_count && result == BPK_OK; i++) {
        if (!job->has_song[i]) {
            bpk_error failure;
            (void)FAIL_IN(&failure, job->disks[i].root, BPK_ERROR_SOURCE, "no song was found in it to add");
            tell_ending(job, &(song_ending){.source = job->disks[i].root, .failure = &failure});
        }
    }
    return result;
}

static bpk_result take_sources(importing *job, const char *const *paths, size_t count, bpk_error *error) {
    bpk_result result = take_trees(job, paths, count, error);
    lookup_table folders = {0};
    for (uint32_t i = 0; i < count && result == BPK_OK; i++) {
        if (is_single_file(paths[i]) && bpki_table_add(&folders, paths[i], disk_folder_length(paths[i]), i) == i) {
            result = folders.failed ? FAIL_MEMORY(error) : take_single_files(job, paths + i, count - i, error);
        }
    }
    bpki_table_free(&folders);
    return result == BPK_OK ? bpki_place_add_ons(&job->add_ons, error) : result;
}

static bpk_result import_all(importing *job, const char *const *paths, size_t count, bpk_error *error) {
    job->rules = name_rules_at(job->library);
    job->disks = bpki_allocate(NULL, count, sizeof *job->disks, error);
    job->stems = bpki_allocate(NULL, count, sizeof *job->stems, error);
    job->has_song = bpki_allocate_zeroed(NULL, count, sizeof *job->has_song, error);
    bpki_add_ons_open(&job->add_ons, &job->options,
                      (add_on_listener){make_song, tell_route, NULL, give_catalog, job, false});
    bpk_result result = bpki_catalog_open(&job->catalog, job->library, &job->add_ons.options, error);
    if (result == BPK_OK) {
        result =
            job->disks && job->stems && job->has_song ? take_sources(job, paths, count, error) : FAIL_MEMORY(error);
    }
    bpki_add_ons_close(&job->add_ons);
    bpki_catalog_close(&job->catalog);
    for (size_t i = 0; i < job->disk_count; i++) {
        bpki_map_free(&job->disks[i].map);
        bpki_item_stems_free(&job->stems[i]);
    }
    free(job->disks);
    free(job->stems);
    free(job->has_song);
    bpki_table_free(&job->given_stems);
    return result;
}

bpk_result bpk_library_add(const char *library, const char *const *paths, size_t path_count,
                           const bpk_packer_options *options, bpk_route_fn routed, bpk_error *error) {
    importing job = {.routed = routed, .library = library};
    bpk_result result = bpki_take_options(&job.options, options, BPK_PACKER_OVERWRITE | BPK_PACKER_DRY_RUN, error);
    if (result != BPK_OK) {
        return result;
    }
    os_error failure = kind_at(library) == OS_FILE ? ENOTDIR : bpki_os_real_path(library, &job.real_library);
    if (failure) {
        return FAIL_TO_OPEN(error, library, failure);
    }
    pack_lock lock = no_pack_lock();
    result = job.options.flags & BPK_PACKER_DRY_RUN
                 ? BPK_OK
                 : bpki_lock_library(&lock, library, listener_of(&job.options), error);
    result = result == BPK_OK ? import_all(&job, paths, path_count, error) : result;
    bpki_unlock_pack(&lock);
    free(job.real_library);
    return result;
}
