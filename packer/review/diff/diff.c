/* Comparing what two charts play. Both are read from their text, since a pack does not keep the names of missing
 * files. */
#include "packer/encode/encode.h"
#include "packer/review/diff/sound_events.h"
#include "packer/review/review.h"
#include "packer/song/open/song_rules.h"
#include "packer/song/os/paths.h"
#include "packer/song/source/folder.h"
#include "packer/song/source/names.h"

#include <stdlib.h>

typedef struct comparison {
    bpk_review *review;
    bpk_chart_options draws;
    sound_names names;
    played_list played[2];
} comparison;

/* The file may lie outside the song. Free `compiled` after a failure too. */
static bpk_result compile(bpk_review *review, const source_file *file, compiled_chart *compiled, bpk_error *error) {
    file_resolver resolver;
    bpk_chart *chart = NULL;
    /* Opening it speaks of the song's names as a whole, which is a matter for a check. */
    song_reporter silent = silent_reporter(&review->reporter);
    bpk_error fault;
    bpk_result result = bpki_resolver_open(&resolver, &review->source, &silent, &fault);
    resolver.reporter = &review->reporter;
    result = result == BPK_OK ? bpki_read_and_compile(&resolver, file, compiled, &chart, &fault) : result;
    bpk_chart_close(chart);
    bpki_report_repeats(&review->reporter, "");
    bpki_resolver_close(&resolver);
    return result == BPK_OK ? BPK_OK : bpki_blame_chart(&review->source, file, &fault, error);
}

static bpk_result list_drawn(comparison *job, const source_file *file, const compiled_chart *compiled,
                             played_list *played, bpk_error *error) {
    const song_source *source = &job->review->source;
    chart_input input = bpki_compiled_input(compiled, source_count(source), job->draws);
    bpk_chart *chart;
    bpk_error fault;
    if (bpki_chart_build(&input, NULL, &chart, &fault) != BPK_OK) {
        return bpki_blame_chart(source, file, &fault, error);
    }
    bool *live = NULL;
    bpk_result result = bpki_find_live_branches(&input, &live, error);
    if (result == BPK_OK) {
        result = bpki_list_played(source, chart, &compiled->outline, live, &job->names, played, error);
    }
    free(live);
    bpk_chart_close(chart);
    return result;
}

static bpk_result list_played(comparison *job, const source_file *file, played_list *played, bpk_error *error) {
    compiled_chart compiled = {.wants_outline = true};
    bpk_result result = bpki_review_fetch_rivals(job->review, file, error);
    result = result == BPK_OK ? compile(job->review, file, &compiled, error) : result;
    result = result == BPK_OK ? list_drawn(job, file, &compiled, played, error) : result;
    bpki_compiled_chart_free(&compiled);
    return result;
}

static bpk_result list_played_outside(comparison *job, const char *path, played_list *played, bpk_error *error) {
    bpk_review *review = job->review;
    song_source outside = empty_source(path, &review->options);
    char *folder = bpki_copy_start(path, (size_t)(bpki_disk_base_name(path) - path));
    bpk_result result = folder ? bpki_list_path(&outside, path, NULL, &review->reporter, error) : FAIL_MEMORY(error);
    if (result == BPK_OK) {
        result = bpki_decode_names(&outside, error);
    }
    if (result == BPK_OK) {
        source_file *file = source_at(&outside, 0);
        file->encoding = review->options.encoding ? review->options.encoding : "";
        review->reporter.source = folder;
        result = list_played(job, file, played, error);
        review->reporter.source = review->source.label;
    }
    bpki_source_close(&outside);
    free(folder);
    return result;
}

/* A name may fit a chart of the song and also be the path of a file. It needs no choice if both have the same bytes. */
static bpk_result require_one_meaning(const bpk_review *review, const source_file *chart, const char *typed,
                                      bpk_error *error) {
    byte_buffer inside = {0}, outside = {0};
    bpk_result result = bpki_source_read(&review->source, chart, &inside, error);
    bool is_same = result == BPK_OK && bpki_read_whole_file(typed, inside.size, &outside, NULL) == BPK_OK &&
                   outside.size == inside.size &&
                   (inside.size == 0 || memcmp(inside.data, outside.data, inside.size) == 0);
    bpki_buffer_free(&inside);
    bpki_buffer_free(&outside);
    if (result != BPK_OK || is_same) {
        return result;
    }
    char *in_song = bpki_disk_join(review->source.label, chart->name);
    result = in_song ? FAIL_IN(error, typed, BPK_ERROR_NOT_FOUND,
                               "this names two charts that differ: write ./%s for the file, or %s for the song's",
                               typed, in_song)
                     : FAIL_MEMORY(error);
    free(in_song);
    return result;
}

static bpk_result read_side(comparison *job, size_t side, const char *typed, bpk_error *error) {
    bpk_review *review = job->review;
    bpk_file_id file = BPK_NO_FILE;
    bpk_result result = bpki_find_chart(review, typed, &file, error);
    bool is_outside = result == BPK_ERROR_NOT_FOUND && bpki_is_chart_file(typed);
    if (result == BPK_OK && bpki_is_chart_file(typed)) {
        result = require_one_meaning(review, source_at(&review->source, file), typed, error);
    }
    if (result != BPK_OK && !is_outside) {
        return result;
    }
    free(review->compared[side]);
    review->compared[side] = bpki_copy_text(is_outside ? typed : source_at(&review->source, file)->name);
    if (!review->compared[side]) {
        return FAIL_MEMORY(error);
    }
    if (is_outside) {
        return list_played_outside(job, typed, &job->played[side], error);
    }
    return list_played(job, source_at(&review->source, file), &job->played[side], error);
}

static bpk_result compare(comparison *job, bpk_difference_fn differ, void *user, bpk_diff_report *report,
                          bpk_error *error) {
    difference_list differences = {0};
    uint64_t same_count = bpki_match_played(&job->played[0], &job->played[1], &job->names, &differences);
    bpk_result result = differences.failed ? FAIL_MEMORY(error) : BPK_OK;
    for (size_t i = 0; result == BPK_OK && i < differences.count; i++) {
        differ(user, &differences.items[i]);
    }
    if (result == BPK_OK && report) {
        report->first = job->review->compared[0];
        report->second = job->review->compared[1];
        report->same_count = same_count;
    }
    ARRAY_FREE(differences);
    return result;
}

bpk_result bpk_review_diff(bpk_review *review, const char *first, const char *second, const bpk_chart_options *options,
                           bpk_difference_fn differ, void *user, bpk_diff_report *report, bpk_error *error) {
    comparison job = {.review = review};
    bpk_result result = COPY_OPTIONS(bpk_chart_options, &job.draws, options, error);
    const char *const names[] = {first, second};
    for (size_t side = 0; side < COUNT_OF(names) && result == BPK_OK; side++) {
        result = read_side(&job, side, names[side], error);
    }
    result = result == BPK_OK ? compare(&job, differ, user, report, error) : result;
    ARRAY_FREE(job.played[0]);
    ARRAY_FREE(job.played[1]);
    bpki_sound_names_free(&job.names);
    return result;
}
