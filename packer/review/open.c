/* Opening a song of any kind. */
#include "packer/input/open.h"
#include "packer/build/selection.h"
#include "packer/pack/options.h"
#include "packer/review/chart_file.h"
#include "packer/song/os/paths.h"
#include "packer/song/source/file_kinds.h"

#include <stdlib.h>

/* Odd files that no chart may ever ask for are a matter for `check`, so the listing is silent. */
static bpk_result list_song(bpk_review *review, bpk_error *error) {
    review->source = empty_source(review->path, &review->options);
    review->reporter =
        (song_reporter){.listener = listener_of(&review->options), .source = review->path, .muted = true};
    bool is_chart = bpki_is_chart_name(bpki_disk_base_name(review->path)) && kind_at(review->path) == OS_FILE;
    bpk_result result;
    if (is_chart) {
        result = bpki_list_around_chart(review, error);
    } else {
        review->source.lasting_archive = &review->archive;
        result = bpki_source_open(&review->source, NULL, &review->reporter, error);
    }
    if (result == BPK_OK && !is_chart) {
        bpki_apply_reading_options(&review->source);
    }
    review->reporter.source = review->source.label;
    review->reporter.muted = false;
    return result;
}

bpk_result bpk_review_open(const char *source, const bpk_packer_options *options, bpk_review **review,
                           bpk_error *error) {
    *review = NULL;
    bpk_review *opened = bpki_allocate_zeroed(NULL, 1, sizeof *opened, error);
    if (!opened) {
        return BPK_ERROR_MEMORY;
    }
    opened->given_chart = BPK_NO_FILE;
    opened->path = bpki_copy_text(source);
    bpk_result result = opened->path ? bpki_take_options(&opened->options, options, 0, error) : FAIL_MEMORY(error);
    if (result == BPK_OK) {
        result = list_song(opened, error);
    }
    if (result != BPK_OK) {
        bpk_review_close(opened);
        return result;
    }
    *review = opened;
    return BPK_OK;
}

void bpk_review_close(bpk_review *review) {
    if (!review) {
        return;
    }
    bpki_source_close(&review->source);
    bpki_archive_close(&review->archive);
    bpki_buffer_free(&review->density);
    free(review->compared[0]);
    free(review->compared[1]);
    free(review->folder);
    free(review->path);
    free(review);
}
