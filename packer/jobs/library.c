/* Packs every song below a folder, each on a thread of its own, and mirrors the tree. */
#include "packer/base/blame.h"
#include "packer/build/pipeline.h"
#include "packer/build/selection.h"
#include "packer/jobs/additions.h"
#include "packer/jobs/library_list.h"
#include "packer/jobs/options.h"
#include "packer/jobs/output_stems.h"
#include "packer/jobs/up_to_date.h"
#include "packer/jobs/write_pack.h"
#include "packer/os/folder.h"
#include "packer/os/paths.h"
#include "packer/report/log.h"
#include "packer/source/archive.h"
#include "packer/source/archive_songs.h"
#include "packer/source/file_kind.h"
#include "packer/source/open.h"

#include <stdlib.h>

#define FAIL_INTERRUPTED(error, run)                                                                                   \
    FAIL_IN(error, (run)->root, BPK_ERROR_CANCELLED, "interrupted; run it again to go on")

typedef struct library_run {
    const char *root, *output;
    bpk_packer_options options;
    bpk_song_fn done;
    library_list list;
    name_rules rules;  /* of the output's disk */
    byte_buffer *logs; /* one for each item */
    work_pipeline pipeline;
    uint32_t threads_per_song;
} library_run;

/* One folder or archive, on a worker's thread. */
typedef struct item_run {
    const library_run *library;
    const library_item *item;
    byte_buffer *log;
    bpk_packer_options options; /* the caller's, with callbacks that are safe on this thread */
    output_stems inner_stems;   /* of the songs in an archive */
} item_run;

static void log_finding(void *user, const bpk_finding *finding) {
    bpki_log_finding(((item_run *)user)->log, finding);
}

static bool goes_on(void *user, uint64_t done, uint64_t total) {
    (void)done;
    (void)total;
    return bpki_pipeline_goes_on(&((item_run *)user)->library->pipeline);
}

/* Passes on only a cancellation, since nothing else stops the library. */
static bpk_result log_failure(const item_run *run, const char *source, bpk_error *failure) {
    if (failure->result == BPK_ERROR_CANCELLED) {
        return BPK_ERROR_CANCELLED;
    }
    if (!*failure->name) {
        bpki_error_locate(failure, source, 0);
    }
    bpki_log_outcome(run->log,
                     &(bpk_song_outcome){.source = source, .pack = "", .error = failure, .status = BPK_SONG_FAILED});
    return BPK_OK;
}

static bpk_result write_into_tree(song_source *song, const char *output, song_reporter *reporter, bpk_error *error) {
    char *folder = bpki_copy_start(output, (size_t)(bpki_disk_base_name(output) - output));
    bpk_result result = folder ? bpki_make_folders(folder, error) : FAIL_MEMORY(error);
    free(folder);
    return result == BPK_OK ? bpki_write_pack(song, output, reporter, error) : result;
}

static bpk_result pack_unless_unchanged(song_source *song, song_reporter *reporter, bpk_song_outcome *outcome,
                                        bpk_error *error) {
    bool up_to_date = false;
    bpk_result result = bpki_select_files(song, reporter, error);
    if (result == BPK_OK && !(song->options->flags & BPK_PACKER_OVERWRITE)) {
        result = bpki_is_up_to_date(song, reporter, outcome->pack, &up_to_date, error);
    }
    if (result == BPK_OK && !up_to_date) {
        result = bpki_carry_additions(song, outcome->pack, reporter, error);
    }
    if (result == BPK_OK && !up_to_date) {
        result = write_into_tree(song, outcome->pack, reporter, error);
    }
    bpk_summary *summary = NULL;
    if (result == BPK_OK) {
        result = blame_pack(bpk_summary_open_file(outcome->pack, NULL, &summary, error), outcome->pack, error);
    }
    if (result == BPK_OK) {
        outcome->status = up_to_date ? BPK_SONG_UNCHANGED : BPK_SONG_PACKED;
        outcome->source_size = summary->source_size;
        outcome->pack_size = summary->pack_size;
    }
    bpk_summary_close(summary);
    return result;
}

/* `inner` is "" for an item's only song, and else the song's folder in the archive, with its '/'. */
static char *output_of(item_run *run, const char *inner) {
    char *stem = bpki_disk_join(run->library->output, run->item->stem);
    char *folder = *inner ? bpki_copy_start(inner, strlen(inner) - 1) : NULL;
    char *inner_stem = folder ? bpki_claim_stem(&run->inner_stems, folder, "~") : NULL;
    char *output = NULL;
    if (stem && inner_stem) {
        output = bpki_format("%s/%s.ck", stem, inner_stem);
    } else if (stem && !*inner) {
        output = bpki_format("%s.ck", stem);
    }
    free(inner_stem);
    free(folder);
    free(stem);
    return output;
}

/* `archive` is NULL for a folder. */
static bpk_result pack_song(item_run *run, const song_source *archive, const char *root, const char *inner) {
    char *label = bpki_disk_join(run->item->path, inner), *output = output_of(run, inner);
    song_source song = empty_source(label, &run->options);
    song_reporter reporter = {.listener = &run->options, .source = label};
    bpk_song_outcome outcome = {.source = label ? label : run->item->path, .pack = output};
    bpk_error failure;
    bpk_result result = label && output ? BPK_OK : FAIL_MEMORY(&failure);
    if (result == BPK_OK) {
        result = archive ? bpki_select_archive_song(archive, root, &song, &failure)
                         : bpki_source_open(&song, output, &reporter, &failure);
    }
    if (result == BPK_OK) {
        result = pack_unless_unchanged(&song, &reporter, &outcome, &failure);
    }
    bpki_report_repeats(&reporter, "");
    if (result == BPK_OK) {
        bpki_log_outcome(run->log, &outcome);
    } else {
        result = log_failure(run, outcome.source, &failure);
    }
    bpki_source_close(&song);
    free(output);
    free(label);
    return result;
}

static bpk_result open_archive(song_source *archive, song_roots *roots, bpk_error *error) {
    song_reporter reporter = {.listener = archive->options, .source = archive->label};
    bpk_result result = bpki_list_archive(archive, &reporter, error);
    if (result == BPK_OK) {
        result = bpki_find_archive_songs(archive, roots, error);
    }
    if (result == BPK_OK && roots->count == 0) {
        bpki_report(&reporter, BPK_FINDING_ODD_FILE, "", 0, "the archive is passed over, since it holds " NO_CHART);
    } else if (result == BPK_OK) {
        bpki_report_outside_songs(archive, roots, &reporter);
        result = bpki_require_no_warnings(archive->options, &reporter, error);
    }
    bpki_report_repeats(&reporter, "");
    return result;
}

static bpk_result pack_archive(item_run *run) {
    song_source archive = empty_source(run->item->path, &run->options);
    song_roots roots = {0};
    bpk_error failure;
    bpk_result result = open_archive(&archive, &roots, &failure);
    if (result == BPK_OK) {
        for (byte_cursor folders = buffer_cursor(&roots.folders); folders.left > 0 && result == BPK_OK;) {
            const char *root = take_text(&folders);
            result = pack_song(run, &archive, root, roots.count > 1 ? root : "");
        }
    } else {
        result = log_failure(run, archive.label, &failure);
    }
    bpki_buffer_free(&roots.folders);
    bpki_source_close(&archive);
    return result;
}

static bpk_result pack_item(item_run *run) {
    const library_item *item = run->item;
    if (item->kind == FOUND_UNREADABLE) {
        bpk_error failure;
        bpki_error_set(&failure, BPK_ERROR_IO, "cannot be read: %s", bpki_os_message(item->failure));
        return log_failure(run, item->path, &failure);
    }
    return item->kind == FOUND_ARCHIVE ? pack_archive(run) : pack_song(run, NULL, "", "");
}

static bpk_result produce(void *user, size_t index, bpk_error *error) {
    const library_run *library = user;
    item_run run = {
        library, &library->list.items[index], &library->logs[index], library->options, {.rules = library->rules}};
    run.options.threads = library->threads_per_song;
    run.options.hear = log_finding;
    run.options.progress = goes_on;
    run.options.user = &run;
    bpk_result result = pack_item(&run);
    bpki_table_free(&run.inner_stems.taken);
    return result == BPK_OK ? buffer_result(run.log, error) : FAIL_INTERRUPTED(error, library);
}

static bpk_result tell_progress(const library_run *library, uint64_t done, uint64_t total, bpk_error *error) {
    bool is_cancelled = bpki_tell_progress(&library->options, library->root, done, total, NULL) != BPK_OK;
    return is_cancelled ? FAIL_INTERRUPTED(error, library) : BPK_OK;
}

static bpk_result consume(void *user, size_t index, bpk_error *error) {
    const library_run *library = user;
    bpki_log_replay(&library->logs[index], &library->options, library->done);
    bpki_buffer_free(&library->logs[index]);
    return tell_progress(library, index + 1, library->list.count, error);
}

static bpk_result heartbeat(void *library, bpk_error *error) {
    return tell_progress(library, 0, 0, error);
}

static bpk_result pack_items(library_run *library, bpk_error *error) {
    size_t count = library->list.count;
    library->logs = bpki_allocate_zeroed(NULL, count, sizeof *library->logs, error);
    if (!library->logs) {
        return BPK_ERROR_MEMORY;
    }
    /* Threads that would have no song of their own help with another's. */
    uint32_t threads = bpki_os_thread_count(library->options.threads);
    library->threads_per_song = (uint32_t)((threads + count - 1) / count);
    library->pipeline = (work_pipeline){.item_count = count,
                                        .threads = threads,
                                        .user = library,
                                        .produce = produce,
                                        .consume = consume,
                                        .heartbeat = heartbeat};
    bpk_result result = bpki_pipeline_run(&library->pipeline, error);
    for (size_t i = 0; i < count; i++) {
        bpki_buffer_free(&library->logs[i]);
    }
    free(library->logs);
    return result;
}

bpk_result bpk_packer_pack_library(const char *root, const char *output, const bpk_packer_options *options,
                                   bpk_song_fn done, bpk_error *error) {
    library_run library = {.root = root, .output = output, .done = done};
    bpk_result result = bpki_take_options(&library.options, options, error);
    if (result == BPK_OK) {
        result = bpki_list_library(root, &library.list, error);
    }
    if (result == BPK_OK) {
        result = bpki_make_folders(output, error);
    }
    if (result == BPK_OK) {
        library.rules = name_rules_at(output);
        result = bpki_make_stems_unique(&library.list, library.rules, error);
    }
    if (result == BPK_OK) {
        result = pack_items(&library, error);
    }
    bpki_library_list_free(&library.list);
    return result;
}
