/* Checking a song, by making an instant pack of it and throwing that away: that decodes every sound and image. */
#include "packer/jobs/review/check.h"

#include "packer/build/assemble.h"
#include "packer/build/selection.h"
#include "packer/jobs/options.h"
#include "packer/jobs/review/checklist/checklist.h"
#include "packer/source/open.h"

static bool write_nowhere(void *user, uint64_t offset, const void *data, size_t size) {
    (void)user;
    (void)offset;
    (void)data;
    (void)size;
    return true;
}

bpk_result bpki_take_check_options(bpk_packer_options *options, const bpk_packer_options *given, bpk_error *error) {
    bpk_result result = bpki_take_options(options, given, error);
    options->profile = BPK_PROFILE_INSTANT;
    options->flags &= ~BPK_PACKER_STRICT;
    return result;
}

bpk_result bpki_check_song(song_source *song, song_reporter *reporter, bpk_advice_fn advise, void *user,
                           bpk_summary **summary, bpk_error *error) {
    bpk_result result = bpki_select_files(song, reporter, error);
    if (result != BPK_OK) {
        return result;
    }
    song_plan plan;
    result = (advise ? bpki_plan_open_with_outlines : bpki_plan_open)(&plan, song, reporter, error);
    plan.decodes_all = true;
    if (result == BPK_OK) {
        result = bpki_assemble(&plan, write_nowhere, NULL, error);
    }
    bpki_report_repeats(reporter, "");
    if (result == BPK_OK && advise) {
        result = bpki_run_checklist(&plan, advise, user, error);
    }
    if (result == BPK_OK && summary) {
        memset(plan.summary.song.fingerprint, 0, FINGERPRINT_SIZE);
        result = bpki_summary_copy(&plan.summary, summary, error);
    }
    bpki_plan_close(&plan);
    return result;
}

bpk_result bpk_review_check(const char *source, const bpk_packer_options *options, bpk_advice_fn advise,
                            bpk_summary **summary, bpk_error *error) {
    if (summary) {
        *summary = NULL;
    }
    bpk_packer_options chosen;
    bpk_result result = bpki_take_check_options(&chosen, options, error);
    song_source song = empty_source(source, &chosen);
    song_reporter reporter = {.listener = &chosen, .source = source, .tells_all = true};
    if (result == BPK_OK) {
        result = bpki_source_open(&song, NULL, &reporter, error);
    }
    if (result == BPK_OK) {
        result = bpki_check_song(&song, &reporter, advise, chosen.user, summary, error);
    }
    if (summary && *summary) {
        (*summary)->profile = options ? options->profile : BPK_PROFILE_COMPACT;
    }
    bpki_source_close(&song);
    return result;
}

bpk_result bpk_packer_check(const char *source, const bpk_packer_options *options, bpk_summary **summary,
                            bpk_error *error) {
    return bpk_review_check(source, options, NULL, summary, error);
}
