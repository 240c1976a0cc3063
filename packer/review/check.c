/* Checking a song, by making an instant pack of it and throwing that away: that decodes every sound and image. */
#include <bmspack/review.h>

#include "packer/build/assemble.h"
#include "packer/input/open.h"
#include "packer/library/run.h"
#include "packer/pack/options.h"
#include "packer/review/checklist/checklist.h"
#include "packer/song/open/song_rules.h"

#include <stdlib.h>

static bool write_nowhere(void *user, uint64_t offset, const void *data, size_t size) {
    (void)user;
    (void)offset;
    (void)data;
    (void)size;
    return true;
}

/* A check decodes everything, and no warning fails it. */
static bpk_result take_check_options(bpk_packer_options *options, const bpk_packer_options *given, bpk_error *error) {
    bpk_result result = bpki_take_options(options, given, 0, error);
    options->profile = BPK_PROFILE_INSTANT;
    options->flags &= ~BPK_PACKER_STRICT;
    return result;
}

static bpk_result check_song(song_source *song, song_reporter *reporter, checklist_scope scope, bpk_summary **summary,
                             bpk_error *error) {
    bpk_result result = bpki_select_files(song, reporter, error);
    if (result != BPK_OK) {
        return result;
    }
    bool advises = scope != CHECK_NO_RULE;
    song_plan plan;
    result = (advises ? bpki_plan_open_with_outlines : bpki_plan_open)(&plan, song, reporter, error);
    song->is_only_checked = true;
    if (result == BPK_OK) {
        result = bpki_assemble(&plan, write_nowhere, NULL, error);
    }
    bpki_report_repeats(reporter, "");
    if (result == BPK_OK && advises) {
        result = bpki_run_checklist(&plan, scope, error);
    }
    if (result == BPK_OK && summary) {
        memset(plan.summary.song.fingerprint, 0, FINGERPRINT_SIZE);
        result = bpki_summary_copy(&plan.summary, summary, error);
    }
    bpki_plan_close(&plan);
    return result;
}

static bool is_no_other_chart(const source_file *file, uint32_t index, void *chart) {
    return index == *(const bpk_file_id *)chart || !bpki_is_chart_name(file->name);
}

/* The files around a chart may belong to anything, so only those that it names are checked with it. */
static bpk_result list_chart_file(const char *path, bpk_packer_options *options, song_source *song, char **folder,
                                  bpk_error *error) {
    options->flags |= BPK_PACKER_USED_ONLY;
    chart_song found;
    bpk_result result = bpki_find_song_of_chart(path, song, &found, error);
    *song = found.source;
    *folder = found.folder;
    if (result == BPK_OK) {
        bpki_source_filter(song, is_no_other_chart, &found.chart);
    }
    return result;
}

static bpk_result check_source(const char *source, const bpk_packer_options *options, bool advises,
                               bpk_summary **summary, bpk_error *error) {
    if (summary) {
        *summary = NULL;
    }
    bpk_packer_options chosen;
    bpk_result result = take_check_options(&chosen, options, error);
    if (result != BPK_OK) {
        return result;
    }
    song_source song = empty_source(source, &chosen);
    song_reporter reporter = {.listener = listener_of(&chosen), .source = source, .tells_all = true};
    char *folder = NULL;
    checklist_scope scope = bpki_is_chart_file(source) ? CHECK_ONE_CHART : CHECK_WHOLE_SONG;
    result = scope == CHECK_ONE_CHART ? list_chart_file(source, &chosen, &song, &folder, error)
                                      : bpki_source_open(&song, NULL, &reporter, error);
    if (result == BPK_OK) {
        reporter.source = song.label;
        result = check_song(&song, &reporter, advises ? scope : CHECK_NO_RULE, summary, error);
    }
    if (result != BPK_OK && error && folder && strcmp(error->name, folder) == 0) {
        bpki_error_locate(error, source, 0);
    }
    if (summary && *summary) {
        (*summary)->profile = options ? options->profile : BPK_PROFILE_COMPACT;
    }
    bpki_source_close(&song);
    free(folder);
    return result;
}

bpk_result bpk_packer_check(const char *source, const bpk_packer_options *options, bpk_summary **summary,
                            bpk_error *error) {
    return check_source(source, options, false, summary, error);
}

bpk_result bpk_review_check(const char *source, const bpk_packer_options *options, bpk_summary **summary,
                            bpk_error *error) {
    return check_source(source, options, true, summary, error);
}

/* ---- Checking every song below a folder. A worker hands over what the summary says. */

typedef struct library_check {
    bpk_packer_options options;
    bpk_checked_fn done;
} library_check;

static bpk_result check_one(void *user, const library_song *song, byte_buffer *result, bpk_error *error) {
    (void)user;
    bpk_summary *summary = NULL;
    bpk_result outcome = check_song(song->source, song->reporter, CHECK_WHOLE_SONG, &summary, error);
    if (outcome == BPK_OK) {
        const bpk_chart_summary *first = bpk_summary_chart(summary, 0);
        put_u64(result, summary->decoded_size);
        put_u32(result, summary->chart_count);
        put_text(result, first ? first->title : "");
    }
    bpk_summary_close(summary);
    return outcome;
}

static void tell_of_song(void *user, const song_ending *ending) {
    const library_check *job = user;
    byte_cursor result = ending->result;
    bpk_checked_song song = {.source = ending->source, .title = "", .error = ending->failure};
    if (!ending->failure) {
        song.decoded_size = take_u64(&result);
        song.chart_count = take_u32(&result);
        song.title = take_text(&result);
    }
    if (job->done) {
        job->done(job->options.user, &song);
    }
}

bpk_result bpk_review_check_library(const char *root, const bpk_packer_options *options, bpk_checked_fn done,
                                    bpk_error *error) {
    library_check job = {.done = done};
    bpk_result result = take_check_options(&job.options, options, error);
    if (result != BPK_OK) {
        return result;
    }
    mapped_disk disk;
    result = bpki_map_songs(&disk, root, MAP_SONGS, &job.options, error);
    if (result == BPK_OK) {
        library_work work = {.user = &job, .work_on = check_one, .ended = tell_of_song, .tells_all = true};
        result = bpki_run_library(&disk, 1, &work, &job.options, error);
    }
    bpki_map_free(&disk.map);
    return result;
}
