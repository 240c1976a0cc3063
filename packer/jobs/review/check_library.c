/* Checking every song below a folder. A worker hands over each piece of advice, and then what the summary says. */
#include "packer/jobs/library_run.h"
#include "packer/jobs/review/check.h"

enum handed_over { HANDED_ADVICE, HANDED_SUMMARY };

typedef struct library_check {
    bpk_packer_options options;
    bpk_advice_fn advise;
    bpk_checked_fn done;
} library_check;

static void put_advice(void *result, const bpk_advice *advice) {
    put_u8(result, HANDED_ADVICE);
    put_bytes(result, advice, sizeof *advice);
    put_text(result, advice->file);
    put_text(result, advice->message);
}

static bpk_result check_one(void *user, const library_song *song, byte_buffer *result, bpk_error *error) {
    const library_check *job = user;
    bpk_summary *summary = NULL;
    bpk_result outcome =
        bpki_check_song(song->source, song->reporter, job->advise ? put_advice : NULL, result, &summary, error);
    if (outcome == BPK_OK) {
        const bpk_chart_summary *first = bpk_summary_chart(summary, 0);
        put_u8(result, HANDED_SUMMARY);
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
    while (result.left > 0 && take_u8(&result) == HANDED_ADVICE) {
        bpk_advice advice;
        take_copy(&result, &advice, sizeof advice);
        advice.source = ending->source;
        advice.file = take_text(&result);
        advice.message = take_text(&result);
        job->advise(job->options.user, &advice);
    }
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

bpk_result bpk_review_check_library(const char *root, const bpk_packer_options *options, bpk_advice_fn advise,
                                    bpk_checked_fn done, bpk_error *error) {
    library_check job = {.advise = advise, .done = done};
    bpk_result result = bpki_take_check_options(&job.options, options, error);
    if (result != BPK_OK) {
        return result;
    }
    mapped_disk disk;
    result = bpki_map_disk(&disk, root, &job.options, error);
    if (result == BPK_OK) {
        library_work work = {.user = &job, .work_on = check_one, .ended = tell_of_song, .tells_all = true};
        result = bpki_run_library(&disk, &work, error);
    }
    bpki_map_free(&disk.map);
    return result;
}
