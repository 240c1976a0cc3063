/* Packs every song below a folder, and mirrors the tree. */
#include "packer/build/loudness.h"
#include "packer/build/provenance.h"
#include "packer/library/import/add_ons.h"
#include "packer/library/import/pack_names.h"
#include "packer/pack/carry_added.h"
#include "packer/pack/create.h"
#include "packer/pack/edit.h"
#include "packer/pack/options.h"
#include "packer/song/base/blame.h"
#include "packer/song/os/paths.h"

#define AS_ADD_ON "it is an add-on"

typedef struct library_packing {
    bpk_packer_options options;
    bpk_song_fn done;
    mapped_disk disk;
    char *real_output;
    sources_file record;
    pack_names names;
    add_on_list add_ons;
    library_catalog catalog;
    bool has_catalog;
    uint32_t site; /* of the item that is being heard of */
    char *item_path;
} library_packing;

/* ---- A song, on a worker's thread. It hands over its status and its row; or nothing, if it waits as an add-on. */

static void put_outcome(byte_buffer *out, bpk_song_status status, const record_row *row) {
    put_u8(out, (uint8_t)status);
    bpki_put_row(out, row);
}

/* Without a stem, the pack is the item itself, and is not recorded. */
static bpk_result hand_over(const library_packing *job, const library_song *song, const char *stem, bool is_unchanged,
                            byte_buffer *outcome, bpk_error *error) {
    char *pack = *stem ? bpki_path_of_pack(job->record.output, stem) : bpki_copy_text(song->item->path);
    bpk_summary *summary = NULL;
    bpk_result result =
        pack ? blame_pack(bpk_summary_open_file(pack, NULL, &summary, error), pack, error) : FAIL_MEMORY(error);
    if (result == BPK_OK) {
        record_row row = {
            "", "", song->inner, stem, "", .source_size = summary->source_size, .pack_size = summary->pack_size};
        put_outcome(outcome, is_unchanged ? BPK_SONG_UNCHANGED : BPK_SONG_PACKED, &row);
    }
    bpk_summary_close(summary);
    free(pack);
    return result;
}

static bpk_result check_if_unchanged(const library_packing *job, const library_song *song, const char *stem,
                                     bool *is_unchanged, bpk_error *error) {
    *is_unchanged = false;
    if (job->options.flags & BPK_PACKER_REPACK) {
        return BPK_OK;
    }
    char *pack = bpki_path_of_pack(job->record.output, stem);
    bpk_result result =
        pack ? bpki_is_up_to_date(song->source, song->reporter, pack, is_unchanged, error) : FAIL_MEMORY(error);
    free(pack);
    return result == BPK_OK && *is_unchanged ? bpki_require_no_warnings(&job->options, song->reporter, error) : result;
}

/* Nearly every song of a rerun ends here, without a chart being parsed. Gives the pack's row, or NULL. */
static bpk_result find_unchanged_pack(const library_packing *job, const library_song *song, const record_row **row,
                                      bpk_error *error) {
    uint32_t count;
    const record_row *rows = bpki_rows_of_site(&job->record, song->item->site, &count);
    bpk_result result = BPK_OK;
    bool is_unchanged = false;
    for (uint32_t i = 0; i < count && result == BPK_OK && !is_unchanged; i++) {
        if (owns_its_pack(&rows[i]) && strcmp(rows[i].inner, song->inner) == 0) {
            result = check_if_unchanged(job, song, rows[i].stem, &is_unchanged, error);
            *row = is_unchanged ? &rows[i] : NULL;
        }
    }
    return result;
}

static bpk_result write_song(const library_packing *job, const library_song *song, const char *stem, bpk_error *error) {
    char *pack = bpki_path_of_pack(job->record.output, stem);
    bpk_result result = pack ? bpki_make_folder_above(pack, error) : FAIL_MEMORY(error);
    if (result == BPK_OK) {
        result = kind_at(pack) == OS_FILE ? bpki_pack_with_additions(song->source, pack, song->reporter, error)
                                          : bpki_write_pack(song->source, pack, song->reporter, error);
    }
    free(pack);
    return result;
}

static bool may_be_add_on(const incoming_song *song, const song_kinship *with_own_pack) {
    bool is_that_song = with_own_pack->is_same && (with_own_pack->holds_lead || !with_own_pack->supplies);
    return song->state == SONG_LACKS_SOUNDS && !is_that_song;
}

static bpk_result pack_as(const library_packing *job, const library_song *song, const char *stem, bool is_recorded,
                          byte_buffer *outcome, bpk_error *error) {
    /* A recorded pack has been looked at already. */
    bool is_unchanged = false;
    bpk_result result = is_recorded ? BPK_OK : check_if_unchanged(job, song, stem, &is_unchanged, error);
    if (result != BPK_OK) {
        return result;
    }
    result = is_unchanged ? BPK_OK : write_song(job, song, stem, error);
    return result == BPK_OK ? hand_over(job, song, stem, is_unchanged, outcome, error) : result;
}

static bpk_result pack_or_keep(library_packing *job, const library_song *song, incoming_song *incoming, bool may_wait,
                               byte_buffer *outcome, bpk_error *error) {
    if (may_wait && incoming->state == SONG_IS_ADD_ON) {
        return bpki_keep_add_ons(&job->add_ons, song, incoming, error);
    }
    char *stem = NULL;
    song_kinship kinship;
    bpk_result result = bpki_find_recorded_pack(&job->names, song, incoming, &stem, &kinship, error);
    if (result != BPK_OK) {
        return result;
    }
    if (may_wait && may_be_add_on(incoming, &kinship)) {
        free(stem);
        return bpki_keep_add_ons(&job->add_ons, song, incoming, error);
    }
    bool is_recorded = stem != NULL;
    result = is_recorded ? BPK_OK : bpki_name_pack(&job->names, song, incoming, &stem, error);
    if (result == BPK_OK) {
        result = pack_as(job, song, stem, is_recorded, outcome, error);
    }
    free(stem);
    return result;
}

static bpk_result pack_source(library_packing *job, const library_song *song, byte_buffer *outcome, bpk_error *error) {
    const record_row *row = NULL;
    bpk_result result = bpki_select_song(song, error);
    if (result != BPK_OK) {
        return result;
    }
    result = find_unchanged_pack(job, song, &row, error);
    if (result != BPK_OK || row) {
        return result == BPK_OK ? hand_over(job, song, row->stem, true, outcome, error) : result;
    }
    incoming_song incoming;
    result = bpki_size_up(&incoming, song->source, song->reporter->listener, song->is_loose, error);
    if (result == BPK_OK) {
        /* A pack is converted as it is. */
        result = pack_or_keep(job, song, &incoming, !song->source->pack, outcome, error);
    }
    bpki_song_files_close(&incoming.files);
    return result;
}

/* ---- A pack that lies in the output. */

static bool is_in_place(const library_packing *job, const library_item *item) {
    return site_at(&job->disk.map, item->site)->kind == SITE_PACK &&
           strcmp(job->record.real_root, job->real_output) == 0;
}

/* Unless the output is the root itself, and no source sees to the pack. */
static bool is_passed_over(library_packing *job, const library_item *item) {
    const char *name = site_at(&job->disk.map, item->site)->name;
    if (!is_in_place(job, item)) {
        return !bpki_lies_below(job->record.real_root, job->real_output) &&
               bpki_is_of_library(item->path, job->real_output);
    }
    char *stem = bpki_copy_start(name, stem_length_of(name));
    bool has_source = stem && bpki_has_source(&job->names, stem);
    free(stem);
    return has_source;
}

static bpk_result renew_pack(const library_packing *job, const library_song *song, byte_buffer *outcome,
                             bpk_error *error) {
    /* It is opened again under its lock. */
    bpki_source_close(song->source);
    bool is_unchanged = false;
    bpk_result result = bpki_renew_pack(song->item->path, *song->source->options, song->reporter, &is_unchanged, error);
    return result == BPK_OK ? hand_over(job, song, "", is_unchanged, outcome, error) : result;
}

static bpk_result pack_song(void *user, const library_song *song, byte_buffer *outcome, bpk_error *error) {
    library_packing *job = user;
    if (is_in_place(job, song->item)) {
        return renew_pack(job, song, outcome, error);
    }
    const bpk_packer_options *given = song->source->options;
    bpk_packer_options options = *given;
    options.flags |= flag_to_keep_loudness(song->source->pack && has_loudness(bpk_pack_summary(song->source->pack)));
    song->source->options = &options;
    bpk_result result = pack_source(job, song, outcome, error);
    song->source->options = given;
    return result;
}

/* ---- An item that is as it was. */

static void log_again(const record_row *row, const library_item *item, byte_buffer *log) {
    char *path = bpki_disk_join(item->path, row->inner);
    byte_buffer outcome = {0};
    put_outcome(&outcome, BPK_SONG_UNCHANGED, row);
    if (!path || outcome.failed) {
        log->failed = true;
    } else if (*row->stem) {
        bpki_log_ending(log, &(song_ending){.source = path, .result = buffer_cursor(&outcome)});
    } else {
        bpki_log_left_out(log, path, row->reason);
    }
    bpki_buffer_free(&outcome);
    free(path);
}

static bool recall_item(void *user, const library_item *item, byte_buffer *log) {
    library_packing *job = user;
    if (site_at(&job->disk.map, item->site)->kind == SITE_PACK && is_passed_over(job, item)) {
        return true;
    }
    bool is_quick = (job->options.flags & (BPK_PACKER_QUICK | BPK_PACKER_REPACK)) == BPK_PACKER_QUICK;
    if (!bpki_stamp_item(&job->record, item, &job->options) || !is_quick) {
        return false;
    }
    uint32_t count;
    const record_row *rows = bpki_rows_of_site(&job->record, item->site, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (rows[i].item_stamp == job->record.items[item->site].stamp) {
            log_again(&rows[i], item, log);
        }
    }
    return true;
}

/* ---- On the calling thread. */

static void turn_to_item(void *user, const library_item *item) {
    library_packing *job = user;
    job->site = item->site;
    free(job->item_path);
    job->item_path = bpki_path_of_site(&job->disk, site_at(&job->disk.map, item->site)->name);
}

/* Records what became of the file at `path`, in the item that is being heard of. */
static void record_file(library_packing *job, const char *path, const char *stem, const char *reason) {
    if (path && job->item_path && lies_in(path, job->item_path)) {
        const char *inner = path + strlen(job->item_path);
        bpki_add_row(&job->record, job->site,
                     (record_row){.inner = inner + (*inner == '/'), .stem = stem, .reason = reason});
    } else if (job->item_path) {
        job->record.items[job->site].undone_count++;
    }
}

static void record_left_out(void *job, const bpk_finding *finding) {
    char *path = bpki_disk_join(finding->source, finding->file);
    record_file(job, path, "", finding->message);
    free(path);
}

static void tell(const library_packing *job, const bpk_song_outcome *outcome) {
    if (job->done) {
        job->done(job->options.user, outcome);
    }
}

static void tell_outcome(void *user, const song_ending *ending) {
    library_packing *job = user;
    job->record.items[job->site].undone_count += ending->failure || ending->result.left == 0;
    if (ending->failure) {
        tell(job, &(bpk_song_outcome){
                      .source = ending->source, .pack = "", .error = ending->failure, .status = BPK_SONG_FAILED});
        return;
    }
    if (ending->result.left == 0) {
        return;
    }
    byte_cursor in = ending->result;
    bpk_song_status status = (bpk_song_status)take_u8(&in);
    record_row row = bpki_take_row(&in);
    char *pack = *row.stem ? bpki_path_of_pack(job->record.output, row.stem) : bpki_copy_text(ending->source);
    if (*row.stem) {
        bpki_add_row(&job->record, job->site, row);
    }
    if (!*row.reason) {
        tell(job, &(bpk_song_outcome){ending->source, pack ? pack : "", NULL, row.source_size, row.pack_size, status});
    }
    free(pack);
}

/* ---- Add-ons. */

static bpk_result read_catalog(void *user, library_catalog **catalog, bpk_error *error) {
    library_packing *job = user;
    if (job->has_catalog) {
        bpki_catalog_close(&job->catalog);
    }
    job->has_catalog = true;
    *catalog = &job->catalog;
    return bpki_catalog_open(&job->catalog, job->record.output, &job->add_ons.options, error);
}

static bpk_result make_song(void *user, add_on_bundle *bundle, const library_song *song, bpk_error *error) {
    library_packing *job = user;
    turn_to_item(job, &bundle->item);
    byte_buffer outcome = {0};
    bpk_error failure;
    bpk_result result = pack_or_keep(job, song, &bundle->song, false, &outcome, &failure);
    bool has_failed = result != BPK_OK || outcome.failed;
    bpki_report_repeats(song->reporter, "");
    result = bpki_end_song(tell_outcome, job, bundle->label, result, &outcome, &failure, error);
    if (result == BPK_OK && has_failed) {
        bpki_report_left_out(song->reporter, "", "it failed");
    }
    return result;
}

static void tell_arrival(library_packing *job, const bpk_route *route) {
    const char *name = route->pack + strlen(job->record.output);
    name += strspn(name, "/\\");
    char *stem = bpki_copy_start(name, stem_length_of(name));
    record_file(job, stem ? route->source : NULL, stem, AS_ADD_ON);
    free(stem);
    if (route->status == BPK_ROUTE_ADDED) {
        tell(job, &(bpk_song_outcome){.source = route->source, .pack = route->pack, .status = BPK_SONG_ADDED});
    }
}

static void tell_route(void *user, const add_on_bundle *bundle, const bpk_route *route) {
    library_packing *job = user;
    turn_to_item(job, &bundle->item);
    song_reporter reporter = {
        .listener = listener_of(&job->add_ons.options), .source = route->source, .accounts = true};
    if (route->status == BPK_ROUTE_REMOVED) {
        bpki_report_left_out(&reporter, "", LEFT_OUT_AS_REMOVED);
    } else if (!route->error) {
        tell_arrival(job, route);
    } else if (route->status == BPK_ROUTE_FAILED) {
        tell_outcome(job, &(song_ending){.source = route->source, .failure = route->error});
        bpki_report_left_out(&reporter, "", "it failed");
    } else {
        /* Its song may be there next time. */
        job->record.items[job->site].undone_count++;
        bpki_report_hinting(&reporter, route->error->hint, BPK_FINDING_ODD_FILE, "", 0,
                            "a loose add-on chart, which is left out: %s", route->error->message);
        bpki_report_left_out(&reporter, "", "it is a loose add-on chart");
    }
}

/* ---- The whole run. */

static bpk_result pack_and_record(library_packing *job, bpk_error *error) {
    library_work work = {.user = job,
                         .work_on = pack_song,
                         .ended = tell_outcome,
                         .output = job->real_output,
                         .recalls = recall_item,
                         .turns_to = turn_to_item,
                         .left_out = record_left_out};
    bpki_add_ons_open(&job->add_ons, &job->options,
                      (add_on_listener){make_song, tell_route, record_left_out, read_catalog, job, true});
    bpk_result result = bpki_run_library(&job->disk, 1, &work, &job->options, error);
    result = result == BPK_OK ? bpki_place_add_ons(&job->add_ons, error) : result;
    for (size_t i = 0; i < job->add_ons.bundles.count && result == BPK_OK; i++) {
        job->record.items[job->add_ons.bundles.items[i]->item.site].undone_count--;
    }
    bpki_add_ons_close(&job->add_ons);
    if (job->has_catalog) {
        bpki_catalog_close(&job->catalog);
    }
    /* The songs that were done before an interruption are worth recording too. */
    bpk_error fault;
    if (bpki_sources_save(&job->record, &fault) != BPK_OK) {
        song_reporter reporter = {.listener = listener_of(&job->options), .source = job->record.output};
        bpki_report(&reporter, BPK_FINDING_ODD_FILE, SOURCES_FILE, 0, "the packs' sources were not recorded: %s",
                    fault.message);
    }
    return result;
}

static bpk_result pack_into(library_packing *job, const char *output, bpk_error *error) {
    os_error failure = bpki_os_real_path(output, &job->real_output);
    if (failure) {
        return FAIL_TO_OPEN(error, output, failure);
    }
    bpk_result result = bpki_sources_open(&job->record, &job->disk, output, error);
    if (result == BPK_OK) {
        result = bpki_pack_names_open(&job->names, &job->record, error);
        result = result == BPK_OK ? pack_and_record(job, error) : result;
        bpki_pack_names_close(&job->names);
    }
    bpki_sources_close(&job->record);
    free(job->item_path);
    free(job->real_output);
    return result;
}

/* The root may be the library, so it is mapped under the lock; but a root without songs makes no folder. */
static bpk_result map_and_pack(library_packing *job, const char *root, const char *output, pack_lock *lock,
                               bpk_error *error) {
    bool exists = kind_at(output) == OS_FOLDER;
    bpk_result result = exists ? bpki_lock_library(lock, output, listener_of(&job->options), error) : BPK_OK;
    if (result != BPK_OK) {
        return result;
    }
    result = bpki_map_songs(&job->disk, root, MAP_ALL, &job->options, error);
    if (result != BPK_OK || exists) {
        return result == BPK_OK ? pack_into(job, output, error) : result;
    }
    result = bpki_make_folders(output, error);
    if (result != BPK_OK) {
        return result;
    }
    result = bpki_lock_library(lock, output, listener_of(&job->options), error);
    return result == BPK_OK ? pack_into(job, output, error) : result;
}

bpk_result bpk_packer_pack_library(const char *root, const char *output, const bpk_packer_options *options,
                                   bpk_song_fn done, bpk_error *error) {
    library_packing job = {.done = done};
    pack_lock lock = no_pack_lock();
    bpk_result result = bpki_take_options(&job.options, options, BPK_PACKER_QUICK | BPK_PACKER_REPACK, error);
    result = result == BPK_OK ? map_and_pack(&job, root, *output ? output : ".", &lock, error) : result;
    bpki_unlock_pack(&lock);
    bpki_map_free(&job.disk.map);
    return result;
}
