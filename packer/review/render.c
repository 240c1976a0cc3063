/* Rendering a chart of an open song, which reads only the sounds that are played. */
#include "packer/export/render.h"
#include "packer/review/review.h"
#include "runtime/chart/first_use.h"

#include <stdlib.h>

typedef struct sound_choice {
    bool *is_wanted; /* by index in the source */
    uint32_t file_count;
    int64_t until_us;
} sound_choice;

static void want_if_heard(void *user, const file_use *use) {
    const sound_choice *choice = user;
    if (!use->is_image && use->heard_us <= choice->until_us && use->file < choice->file_count) {
        choice->is_wanted[use->file] = true;
    }
}

/* A loader's threads would read them too, but findings have to come on the calling thread, and in one order. */
static bpk_result read_played_sounds(bpk_review *review, const bpk_pack *pack, const bpk_chart *chart,
                                     const bpk_render_options *options, bpk_error *error) {
    bpk_render_options settled;
    bpk_result result = bpki_take_render_options(&settled, options, pack, chart, error);
    if (result != BPK_OK) {
        return result;
    }
    sound_choice choice = {.file_count = source_count(&review->source),
                           .until_us = bpki_render_needs_until_us(&settled)};
    choice.is_wanted = bpki_allocate_zeroed(NULL, choice.file_count, sizeof *choice.is_wanted, error);
    if (!choice.is_wanted) {
        return BPK_ERROR_MEMORY;
    }
    bpki_chart_visit_uses(chart, want_if_heard, &choice);
    result = bpki_review_fetch(review, choice.is_wanted, error);
    for (bpk_file_id id = 0; id < choice.file_count && result == BPK_OK; id++) {
        if (choice.is_wanted[id]) {
            result = pack->supplier->read(pack, id, error);
            result = result == BPK_OK ? check_for_cancel(&review->reporter, error) : result;
        }
    }
    free(choice.is_wanted);
    bpki_report_repeats(&review->reporter, "");
    return result;
}

bpk_result bpk_review_render(bpk_review *review, const bpk_chart *chart, const bpk_render_options *options,
                             bpk_send_fn send, void *user, bpk_render_report *report, bpk_error *error) {
    if (review->source.pack) {
        return bpk_export_render(review->source.pack, chart, options, send, user, report, error);
    }
    bpk_file_id file;
    bpk_result result = bpki_find_chart(review, chart->info.name, &file, error);
    if (result != BPK_OK) {
        return result;
    }
    /* The chart's own warnings were reported when it was loaded. */
    song_reporter silent = silent_reporter(&review->reporter);
    bpk_pack *pack;
    result = bpki_review_open_pack(review, file, true, &silent, &pack, error);
    if (result != BPK_OK) {
        return result;
    }
    bpki_lazy_pack_report_to(pack, &review->reporter);
    result = read_played_sounds(review, pack, chart, options, error);
    bpki_lazy_pack_report_to(pack, &silent);
    result = result == BPK_OK ? bpk_export_render(pack, chart, options, send, user, report, error) : result;
    bpki_review_close_pack(review, pack);
    return result;
}
