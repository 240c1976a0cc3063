/* Packs every song below a folder, and mirrors the tree. */
#include "packer/build/selection.h"
#include "packer/library/import/pack_names.h"
#include "packer/pack/carry_added.h"
#include "packer/pack/create.h"
#include "packer/pack/options.h"
#include "packer/song/base/blame.h"
#include "packer/song/base/path.h"
#include "packer/song/os/paths.h"
#include "packer/song/source/file_kinds.h"

#include <stdlib.h>

typedef struct library_packing {
    bpk_packer_options options;
    bpk_song_fn done;
    mapped_disk disk;
    char *real_output;
    pack_names names;
    sources_file record;
    uint32_t site; /* of the item that is being heard of */
    char *item_path;
} library_packing;

/* What the work on a song hands over is its status, and then its row. */
static void put_outcome(byte_buffer *out, bpk_song_status status, const record_row *row) {
    put_u8(out, (uint8_t)status);
    bpki_put_row(out, row);
}

static bpk_result select_files(const library_song *song, bpk_error *error) {
    const byte_buffer *left_out = &song->source->left_out;
    size_t reported = left_out->size;
    bpk_result result = bpki_select_files(song->source, song->reporter, error);
    byte_cursor names = buffer_cursor(left_out);
    for (take_bytes(&names, reported); names.left > 0 && !left_out->failed;) {
        bpki_report_left_out(song->reporter, take_text(&names), LEFT_OUT_BY_OPTIONS);
    }
    return result;
}

static bpk_result pack_unless_unchanged(const library_song *song, const char *pack, bool *is_unchanged,
                                        bpk_error *error) {
    song_source *source = song->source;
    bpk_result result = BPK_OK;
    *is_unchanged = false;
    if (!(source->options->flags & BPK_PACKER_REPACK)) {
        result = bpki_is_up_to_date(source, song->reporter, pack, is_unchanged, error);
    }
    if (result != BPK_OK || *is_unchanged) {
        return result == BPK_OK ? bpki_require_no_warnings(source->options, song->reporter, error) : result;
    }
    result = bpki_carry_additions(source, pack, song->reporter, error);
    if (result == BPK_OK) {
        result = bpki_make_folder_above(pack, error);
    }
    return result == BPK_OK ? bpki_write_pack(source, pack, song->reporter, error) : result;
}

static bpk_result pack_song(void *user, const library_song *song, byte_buffer *outcome, bpk_error *error) {
    library_packing *job = user;
    char *stem = NULL, *pack = NULL;
    bool is_unchanged = false;
    bpk_summary *summary = NULL;
    bpk_result result = select_files(song, error);
    if (result == BPK_OK) {
        result = bpki_name_pack(&job->names, song, &stem, error);
    }
    if (result == BPK_OK) {
        pack = bpki_path_of_pack(job->record.output, stem);
        result = pack ? pack_unless_unchanged(song, pack, &is_unchanged, error) : FAIL_MEMORY(error);
    }
    if (result == BPK_OK) {
        result = blame_pack(bpk_summary_open_file(pack, NULL, &summary, error), pack, error);
    }
    if (result == BPK_OK) {
        record_row row = {
            "", "", song->inner, stem, "", .source_size = summary->source_size, .pack_size = summary->pack_size};
        put_outcome(outcome, is_unchanged ? BPK_SONG_UNCHANGED : BPK_SONG_PACKED, &row);
    }
    bpk_summary_close(summary);
    free(pack);
    free(stem);
    return result;
}

static bool is_output(void *user, const char *path) {
    bool has_such_a_name = bpki_is_pack_name(path) || strcmp(bpki_disk_base_name(path), RECORD_NAME) == 0;
    return has_such_a_name && bpki_lies_below(path, ((const library_packing *)user)->real_output);
}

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
    if (!bpki_stamp_item(&job->record, item, &job->options) ||
        (job->options.flags & (BPK_PACKER_QUICK | BPK_PACKER_REPACK)) != BPK_PACKER_QUICK) {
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

static void turn_to_item(void *user, const library_item *item) {
    library_packing *job = user;
    job->site = item->site;
    free(job->item_path);
    job->item_path = bpki_path_of_site(&job->disk, site_at(&job->disk.map, item->site)->name);
}

static void record_left_out(void *user, const bpk_finding *finding) {
    library_packing *job = user;
    char *path = bpki_disk_join(finding->source, finding->file);
    if (path && job->item_path && lies_in(path, job->item_path)) {
        const char *inner = path + strlen(job->item_path);
        bpki_add_row(&job->record, job->site,
                     (record_row){.inner = inner + (*inner == '/'), .stem = "", .reason = finding->message});
    } else {
        job->record.items[job->site].undone_count++;
    }
    free(path);
}

static void tell_outcome(void *user, const song_ending *ending) {
    library_packing *job = user;
    bpk_song_outcome outcome = {.source = ending->source, .error = ending->failure, .status = BPK_SONG_FAILED};
    char *pack = NULL;
    if (ending->failure) {
        job->record.items[job->site].undone_count++;
    } else {
        byte_cursor in = ending->result;
        outcome.status = (bpk_song_status)take_u8(&in);
        record_row row = bpki_take_row(&in);
        bpki_add_row(&job->record, job->site, row);
        outcome.source_size = row.source_size;
        outcome.pack_size = row.pack_size;
        pack = bpki_path_of_pack(job->record.output, row.stem);
    }
    outcome.pack = pack ? pack : "";
    if (job->done) {
        job->done(job->options.user, &outcome);
    }
    free(pack);
}

static bpk_result pack_and_record(library_packing *job, bpk_error *error) {
    library_work work = {.user = job,
                         .work_on = pack_song,
                         .ended = tell_outcome,
                         .is_output = is_output,
                         .recalls = recall_item,
                         .turns_to = turn_to_item,
                         .left_out = record_left_out};
    bpk_result result = bpki_run_library(&job->disk, 1, &work, &job->options, error);
    /* The songs that were done before an interruption are worth recording too. */
    bpk_error fault;
    if (bpki_sources_save(&job->record, &fault) != BPK_OK) {
        song_reporter reporter = {.listener = listener_of(&job->options), .source = job->record.output};
        bpki_report(&reporter, BPK_FINDING_ODD_FILE, RECORD_NAME, 0, "the packs' sources were not recorded: %s",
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

bpk_result bpk_packer_pack_library(const char *root, const char *output, const bpk_packer_options *options,
                                   bpk_song_fn done, bpk_error *error) {
    library_packing job = {.done = done};
    bpk_result result = bpki_take_options(&job.options, options, BPK_PACKER_QUICK | BPK_PACKER_REPACK, error);
    if (result == BPK_OK) {
        result = bpki_map_songs(&job.disk, root, MAP_SONGS, &job.options, error);
    }
    if (result == BPK_OK) {
        result = bpki_make_folders(output, error);
    }
    if (result == BPK_OK) {
        result = pack_into(&job, *output ? output : ".", error);
    }
    bpki_map_free(&job.disk.map);
    return result;
}
