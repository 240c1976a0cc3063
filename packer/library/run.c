#include "packer/library/run.h"

#include "packer/input/archive_songs.h"
#include "packer/library/scan/archive_map.h"
#include "packer/pack/options.h"
#include "packer/song/open/listing.h"
#include "packer/song/os/paths.h"

#include <stdlib.h>

typedef struct library_run {
    const library_work *work;
    const bpk_packer_options *options;
    ARRAY(library_item) items;
    os_mutex lock; /* of the turns */
    os_condition has_turned;
    bool *has_passed; /* for each item */
    size_t turn;      /* of the first that has not */
} library_run;

bpk_result bpki_select_song(const library_song *song, bpk_error *error) {
    const byte_buffer *left_out = &song->source->left_out;
    size_t reported = left_out->size;
    bpk_result result = bpki_select_files(song->source, song->reporter, error);
    byte_cursor names = buffer_cursor(left_out);
    for (take_bytes(&names, reported); names.left > 0 && !left_out->failed;) {
        bpki_report_left_out(song->reporter, take_text(&names), LEFT_OUT_BY_OPTIONS);
    }
    return result;
}

bpk_result bpki_end_song(void (*ended)(void *user, const song_ending *ending), void *user, const char *source,
                         bpk_result result, byte_buffer *outcome, bpk_error *failure, bpk_error *error) {
    bool has_failed = result != BPK_OK || buffer_result(outcome, failure) != BPK_OK;
    if (has_failed && !*failure->name) {
        bpki_error_locate(failure, source, 0);
    }
    if (result != BPK_ERROR_CANCELLED) {
        ended(user, &(song_ending){source, has_failed ? failure : NULL, buffer_cursor(outcome)});
    }
    bpki_buffer_free(outcome);
    return result == BPK_ERROR_CANCELLED ? FAIL_IN(error, source, result, "interrupted") : BPK_OK;
}

/* ---- One item, on a worker's thread. These functions pass on only a cancellation, since nothing else stops the
 * library. Other failures are logged. */

typedef struct item_run {
    const library_work *work;
    library_item item;
    const bpk_packer_options *options; /* with callbacks that are safe on this thread */
    byte_buffer *log;
} item_run;

static song_reporter reporter_for(const item_run *run, const char *source) {
    return (song_reporter){
        .listener = listener_of(run->options), .source = source, .tells_all = run->work->tells_all, .accounts = true};
}

static bpk_result log_failure(const item_run *run, const char *source, bpk_error *failure) {
    if (failure->result == BPK_ERROR_CANCELLED) {
        return BPK_ERROR_CANCELLED;
    }
    if (!*failure->name) {
        bpki_error_locate(failure, source, 0);
    }
    bpki_log_ending(run->log, &(song_ending){.source = source, .failure = failure});
    bpki_log_left_out(run->log, source, "it failed");
    return BPK_OK;
}

/* Does the work on a song if it has been `opened`, and else logs `failure`. Closes its source. */
static bpk_result finish_song(const item_run *run, const library_song *song, bpk_result opened, bpk_error *failure) {
    const char *label = song->source->label;
    byte_buffer made = {0};
    bpk_result result = opened == BPK_OK ? run->work->work_on(run->work->user, song, &made, failure) : opened;
    bpki_report_repeats(song->reporter, "");
    if (result == BPK_OK && buffer_result(&made, failure) == BPK_OK) {
        bpki_log_ending(run->log, &(song_ending){.source = label, .result = buffer_cursor(&made)});
    } else {
        result = log_failure(run, label, failure);
    }
    bpki_buffer_free(&made);
    bpki_source_close(song->source);
    return result;
}

static bpk_result run_folder(const item_run *run, bool is_loose) {
    song_source source = empty_source(run->item.path, run->options);
    song_reporter reporter = reporter_for(run, source.label);
    source.is_tree = is_loose;
    bpk_error failure;
    bpk_result result = bpki_list_folder_within(&source, run->item.bounds, &reporter, &failure);
    if (result == BPK_OK) {
        result = bpki_settle_listing(&source, &reporter, &failure);
    }
    return finish_song(run, &(library_song){&source, &reporter, &run->item, "", "", is_loose, NULL}, result, &failure);
}

/* `entry` is an archive's that has been fetched, or NULL for the file at the label. */
static bpk_result run_pack(const item_run *run, const char *label, const source_file *entry, const char *inner,
                           const char *inner_stem) {
    song_source source = empty_source(label, run->options);
    song_reporter reporter = reporter_for(run, label);
    bpk_error failure;
    bpk_result result = bpki_list_pack_at(&source, entry, &failure);
    return finish_song(run, &(library_song){&source, &reporter, &run->item, inner, inner_stem, false, NULL}, result,
                       &failure);
}

/* ---- The songs of an archive are expanded one at a time, in its own order, so that it is read through about once. */

/* A solid archive whose songs are mixed up more than this is expanded whole, and not read again for each. */
#define MAX_RESTARTS 2u

/* Where something lies in the item. Each text is malloc's. */
typedef struct inner_place {
    char *label, *path, *stem, *wrapping;
} inner_place;

/* A site that is taken, and the stretch of the archive that it fills. */
typedef struct archive_part {
    uint32_t site, first_entry, last_entry;
} archive_part;

typedef struct archive_run {
    item_run *item;
    const inner_place *place;
    mapped_archive mapped;
    ARRAY(archive_part) parts;
    uint32_t main_site; /* which goes by the archive's own name; or NO_SITE */
} archive_run;

static bpk_result run_archive(item_run *item, const inner_place *place, const source_file *entry, uint32_t depth);

static archive_part measure_part(const song_source *entries, const song_site *site, uint32_t number) {
    archive_part part = {number, UINT32_MAX, 0};
    for (uint32_t i = bpki_source_search(entries, site->name); i < source_count(entries); i++) {
        const source_file *file = source_at(entries, i);
        if (site->kind != SITE_CHART_FOLDER ? part.first_entry != UINT32_MAX : !lies_in(file->name, site->name)) {
            break;
        }
        part.first_entry = file->entry < part.first_entry ? file->entry : part.first_entry;
        part.last_entry = file->entry > part.last_entry ? file->entry : part.last_entry;
    }
    return part;
}

static int compare_parts(const void *left, const void *right) {
    const archive_part *a = left, *b = right;
    if (a->first_entry != b->first_entry) {
        return a->first_entry < b->first_entry ? -1 : 1;
    }
    return a->site < b->site ? -1 : 1;
}

/* The only song that lies in no other, or failing any song the only archive or pack. */
static uint32_t find_main_site(const song_map *map) {
    uint32_t counts[2] = {0}, latest[2] = {0};
    for (uint32_t i = 0; i < site_count(map); i++) {
        const song_site *site = site_at(map, i);
        if (site->role == SITE_TAKEN && site->outer == NO_SITE) {
            counts[site->kind == SITE_CHART_FOLDER]++;
            latest[site->kind == SITE_CHART_FOLDER] = i;
        }
    }
    bool has_songs = counts[true] > 0;
    return counts[has_songs] == 1 ? latest[has_songs] : NO_SITE;
}

static bpk_result plan_parts(archive_run *run, bpk_error *error) {
    const song_map *map = &run->mapped.map;
    song_archive *archive = &run->mapped.archive;
    run->main_site = find_main_site(map);
    for (uint32_t i = 0; i < site_count(map); i++) {
        if (takes_site(map, site_at(map, i)) &&
            !ARRAY_ADD(run->parts, measure_part(&archive->entries, site_at(map, i), i))) {
            return FAIL_MEMORY(error);
        }
    }
    ARRAY_SORT(run->parts, compare_parts);
    size_t restart_count = 0;
    for (size_t i = 1; i < run->parts.count; i++) {
        restart_count += run->parts.items[i].first_entry <= run->parts.items[i - 1].last_entry;
    }
    bool expands_whole = archive->is_solid && restart_count > MAX_RESTARTS;
    return expands_whole ? bpki_archive_fetch(archive, &archive->entries, NULL, run->mapped.reporter, error) : BPK_OK;
}

static bpk_result account_for_the_rest(const archive_run *run, song_reporter *reporter, bpk_error *error) {
    const song_source *entries = &run->mapped.archive.entries;
    if (run->mapped.map.taken.count == 0) {
        bpki_report(reporter, BPK_FINDING_ODD_FILE, "", 0, "the archive is passed over, since it holds " NO_CHART);
        bpki_report_left_out(reporter, "", "the archive holds no chart");
        return BPK_OK;
    }
    for (uint32_t i = 0; i < source_count(entries); i++) {
        const char *name = source_at(entries, i)->name;
        bool is_twin = i > 0 && strcmp(name, source_at(entries, i - 1)->name) == 0;
        /* Of two archives with one name, only the first is opened. */
        bool is_taken = bpki_site_of(&run->mapped.map, name) &&
                        !(is_twin && bpki_table_find(&run->mapped.map.taken, name, strlen(name)) != NOT_IN_TABLE);
        if (!is_taken && !bpki_report_if_loose(name, reporter)) {
            bpki_report_outside_songs(entries, name, reporter);
        }
    }
    return bpki_require_no_warnings(entries->options, reporter, error);
}

static bool find_place(const archive_run *run, uint32_t number, inner_place *place) {
    const song_site *site = site_at(&run->mapped.map, number);
    bool is_main = number == run->main_site, is_file = site->kind != SITE_CHART_FOLDER;
    size_t length = strlen(site->name) - (!is_file && *site->name);
    size_t stem_length = is_file ? (size_t)(bpki_whole_extension(site->name) - site->name) : length;
    char *name = bpki_copy_start(site->name, is_main && !is_file ? 0 : length);
    char *stem = bpki_copy_start(site->name, is_main ? 0 : stem_length);
    if (name && stem) {
        place->label = bpki_disk_join(run->place->label, name);
        place->path = bpki_path_join(run->place->path, name);
        place->stem = bpki_path_join(run->place->stem, stem);
    }
    place->wrapping = bpki_copy_start(site->name, is_main && !is_file ? length : 0);
    free(name);
    free(stem);
    return place->wrapping && place->label && place->path && place->stem;
}

static bpk_result run_song(archive_run *run, const song_site *site, const inner_place *place) {
    song_source source = empty_source(place->label, run->item->options);
    song_reporter reporter = reporter_for(run->item, place->label);
    bpk_error failure;
    bpk_result result =
        bpki_take_archived_song(&run->mapped.archive, site->name, bpki_bounds_of(site), &source, &reporter, &failure);
    library_song song = {
        &source, &reporter, &run->item->item, place->path, place->stem, site->role == SITE_LOOSE, place->wrapping};
    return finish_song(run->item, &song, result, &failure);
}

static bpk_result run_inner_file(archive_run *run, const song_site *site, const inner_place *place) {
    song_archive *archive = &run->mapped.archive;
    uint32_t index = bpki_source_search(&archive->entries, site->name);
    song_source holder = empty_source(place->label, run->item->options);
    bpk_error failure;
    bpk_result result = bpki_archive_fetch_one(archive, index, &holder, run->mapped.reporter, &failure);
    if (result != BPK_OK) {
        result = log_failure(run->item, place->label, &failure);
    } else if (site->kind == SITE_PACK) {
        result = run_pack(run->item, place->label, source_at(&holder, 0), place->path, place->stem);
    } else {
        result = run_archive(run->item, place, source_at(&holder, 0), run->mapped.depth + 1);
    }
    bpki_source_close(&holder);
    return result;
}

static bpk_result run_part(archive_run *run, uint32_t number) {
    const song_site *site = site_at(&run->mapped.map, number);
    inner_place place = {0};
    bpk_result result = BPK_OK;
    if (!find_place(run, number, &place)) {
        run->item->log->failed = true;
    } else if (site->kind != SITE_CHART_FOLDER) {
        result = run_inner_file(run, site, &place);
    } else {
        result = run_song(run, site, &place);
    }
    free(place.label);
    free(place.path);
    free(place.stem);
    free(place.wrapping);
    return result;
}

/* Each part has a log of its own, so that they are heard of in the order of their names. */
static bpk_result run_parts(archive_run *run) {
    uint32_t count = site_count(&run->mapped.map);
    byte_buffer *log = run->item->log, whole = *log, *logs = bpki_allocate_zeroed(NULL, count, sizeof *logs, NULL);
    if (!logs) {
        log->failed = true;
        return BPK_OK;
    }
    bpk_result result = BPK_OK;
    for (size_t i = 0; i < run->parts.count && result == BPK_OK; i++) {
        uint32_t number = run->parts.items[i].site;
        *log = (byte_buffer){0};
        result = run_part(run, number);
        logs[number] = *log;
    }
    *log = whole;
    for (uint32_t i = 0; i < count; i++) {
        put_buffer(log, &logs[i]);
        bpki_buffer_free(&logs[i]);
    }
    free(logs);
    return result;
}

static bpk_result run_archive(item_run *item, const inner_place *place, const source_file *entry, uint32_t depth) {
    archive_run run = {.item = item, .place = place};
    song_reporter reporter = reporter_for(item, place->label);
    bpk_error failure;
    bpk_result result = bpki_map_archive(&run.mapped, (archive_place){.label = place->label, .entry = entry}, depth,
                                         item->item.disk->map.scope, item->options, &reporter, &failure);
    bool is_open = result == BPK_OK && account_for_the_rest(&run, &reporter, &failure) == BPK_OK;
    bpki_report_repeats(&reporter, "");
    result =
        is_open && plan_parts(&run, &failure) == BPK_OK ? run_parts(&run) : log_failure(item, place->label, &failure);
    ARRAY_FREE(run.parts);
    bpki_mapped_archive_close(&run.mapped);
    return result;
}

/* ---- All the items. */

typedef struct folder_limits {
    const library_work *work;
    const char *path;
    song_bounds own;
} folder_limits;

bool bpki_is_of_library(const char *path, const char *library) {
    return (bpki_is_pack_name(path) || bpki_is_own_name(bpki_disk_base_name(path))) && bpki_lies_below(path, library);
}

static bool is_foreign_to_folder(const void *user, const char *name) {
    const folder_limits *limits = user;
    if (is_foreign(limits->own, name)) {
        return true;
    }
    if (!limits->work->output || bpki_has_extension(name, bpki_sound_extensions)) {
        return false;
    }
    char *path = bpki_disk_join(limits->path, name);
    bool is_output = path && bpki_is_of_library(path, limits->work->output);
    free(path);
    return is_output;
}

static bpk_result run_item(item_run *run, const song_site *site) {
    if (site->kind == SITE_UNREADABLE) {
        bpk_error failure;
        bpki_error_set(&failure, BPK_ERROR_IO, "cannot be read: %s", bpki_os_message(site->failure));
        return log_failure(run, run->item.path, &failure);
    }
    if (run->work->recalls && run->work->recalls(run->work->user, &run->item, run->log)) {
        return BPK_OK;
    }
    if (site->kind == SITE_CHART_FOLDER) {
        return run_folder(run, site->role == SITE_LOOSE);
    }
    char nothing[] = "";
    return site->kind == SITE_PACK
               ? run_pack(run, run->item.path, NULL, "", "")
               : run_archive(run, &(inner_place){(char *)run->item.path, nothing, nothing, nothing}, NULL, 1);
}

void bpki_await_turn(const library_item *item) {
    library_run *library = item->run;
    bpki_os_lock(&library->lock);
    while (library->turn < item->number) {
        bpki_os_wait(&library->has_turned, &library->lock);
    }
    bpki_os_unlock(&library->lock);
}

void bpki_pass_turn(const library_item *item) {
    library_run *library = item->run;
    bpki_os_lock(&library->lock);
    library->has_passed[item->number] = true;
    while (library->turn < library->items.count && library->has_passed[library->turn]) {
        library->turn++;
    }
    bpki_os_wake_all(&library->has_turned);
    bpki_os_unlock(&library->lock);
}

static bpk_result work_on_item(void *user, size_t number, const bpk_packer_options *options, byte_buffer *log,
                               bpk_error *error) {
    const library_run *library = user;
    item_run run = {library->work, library->items.items[number], options, log};
    const song_site *site = site_at(&run.item.disk->map, run.item.site);
    char *path = bpki_path_of_site(run.item.disk, site->name);
    folder_limits limits = {library->work, path, bpki_bounds_of(site)};
    run.item.path = path;
    run.item.bounds = (song_bounds){is_foreign_to_folder, &limits};
    bpk_result result = path ? run_item(&run, site) : FAIL_MEMORY(error);
    bpki_pass_turn(&run.item);
    free(path);
    return result;
}

static void turn_to_item(void *user, size_t number) {
    const library_run *library = user;
    if (library->work->turns_to) {
        library->work->turns_to(library->work->user, &library->items.items[number]);
    }
}

static void tell_finding(void *user, const bpk_finding *finding) {
    const library_run *library = user;
    if (finding->kind == BPK_FINDING_LEFT_OUT && library->work->left_out) {
        library->work->left_out(library->work->user, finding);
    }
    bpki_tell_finding(library->options, finding);
}

static void tell_ending(void *library, const song_ending *ending) {
    const library_work *work = ((const library_run *)library)->work;
    work->ended(work->user, ending);
}

static bpk_result list_items(library_run *library, mapped_disk *disk, bpk_error *error) {
    for (uint32_t i = 0; i < site_count(&disk->map); i++) {
        library_item item = {.run = library, .number = library->items.count, .disk = disk, .site = i};
        if (takes_site(&disk->map, site_at(&disk->map, i)) && !ARRAY_ADD(library->items, item)) {
            return FAIL_MEMORY(error);
        }
    }
    folder_limits limits = {.work = library->work, .path = disk->root};
    return bpki_report_strays(disk, (song_bounds){is_foreign_to_folder, &limits}, error);
}

static bpk_result run_items(library_run *library, const char *subject, bpk_error *error) {
    library->has_passed = bpki_allocate_zeroed(NULL, library->items.count, sizeof(bool), error);
    if (!library->has_passed) {
        return BPK_ERROR_MEMORY;
    }
    bpki_os_mutex_init(&library->lock);
    bpki_os_condition_init(&library->has_turned);
    logged_work work = {.options = library->options,
                        .subject = subject,
                        .count = library->items.count,
                        .work_on = work_on_item,
                        .turn_to = turn_to_item,
                        .hear = tell_finding,
                        .ended = tell_ending,
                        .user = library};
    bpk_result result = bpki_work_with_logs(&work, error);
    bpki_os_condition_destroy(&library->has_turned);
    bpki_os_mutex_destroy(&library->lock);
    free(library->has_passed);
    return result == BPK_ERROR_CANCELLED ? FAIL_IN(error, subject, result, "interrupted; run it again to go on")
                                         : result;
}

bpk_result bpki_run_library(mapped_disk *disks, size_t disk_count, const library_work *work,
                            const bpk_packer_options *options, bpk_error *error) {
    library_run library = {.work = work, .options = options};
    bpk_result result = BPK_OK;
    for (size_t i = 0; i < disk_count && result == BPK_OK; i++) {
        result = list_items(&library, &disks[i], error);
    }
    if (result == BPK_OK && disk_count > 0) {
        result = run_items(&library, disks[0].root, error);
    }
    ARRAY_FREE(library.items);
    return result;
}
