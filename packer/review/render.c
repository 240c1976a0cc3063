/* Rendering a chart that is not packed, through an instant pack in memory that holds only what is played. */
#include "packer/export/render.h"
#include "chunkspec/writer.h"
#include "packer/build/assemble.h"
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

/* The chart's warnings were reported when it was loaded, and here it would also miss each file that is not played. */
static bpk_result pack_part(bpk_review *review, const bool *is_wanted, uint32_t threads, byte_buffer *bytes,
                            bpk_error *error) {
    bpk_packer_options options = {.struct_size = sizeof options, .profile = BPK_PROFILE_INSTANT, .threads = threads};
    song_source part = bpki_review_part(review, is_wanted);
    part.options = &options;
    song_plan plan = {0};
    song_reporter silent = silent_reporter(&review->reporter);
    bpk_result result = part.files.failed ? FAIL_MEMORY(error) : bpki_plan_open(&plan, &part, &silent, error);
    plan.reporter = &review->reporter;
    if (result == BPK_OK) {
        result = bpki_assemble(&plan, bpki_write_to_buffer, bytes, error);
    }
    bpki_report_repeats(&review->reporter, "");
    bpki_plan_close(&plan);
    ARRAY_FREE(part.files);
    return bytes->failed ? FAIL_MEMORY(error) : result;
}

static bpk_result pack_played_sounds(bpk_review *review, const bpk_chart *chart, const bpk_render_options *options,
                                     byte_buffer *bytes, bpk_error *error) {
    bpk_file_id chart_file;
    bpk_result result = bpki_find_chart(review, chart->info.name, &chart_file, error);
    if (result != BPK_OK) {
        return result;
    }
    sound_choice choice = {.file_count = source_count(&review->source),
                           .until_us = bpki_render_needs_until_us(options)};
    choice.is_wanted = bpki_allocate_zeroed(NULL, choice.file_count, sizeof *choice.is_wanted, error);
    if (!choice.is_wanted) {
        return BPK_ERROR_MEMORY;
    }
    choice.is_wanted[chart_file] = true;
    bpki_chart_visit_uses(chart, want_if_heard, &choice);
    result = bpki_review_fetch(review, choice.is_wanted, error);
    if (result == BPK_OK) {
        result = pack_part(review, choice.is_wanted, options->threads, bytes, error);
    }
    free(choice.is_wanted);
    return result;
}

/* Files have other numbers in the new pack, so the chart is loaded again from there. */
static bpk_result render_again(const byte_buffer *bytes, const bpk_chart_info *info, const bpk_render_options *options,
                               byte_sink sink, bpk_render_report *report, bpk_error *error) {
    bpk_open_options trusting = {.struct_size = sizeof trusting, .flags = BPK_OPEN_SKIP_CHECKSUMS};
    bpk_chart_options draws = {.struct_size = sizeof draws, .draws = info->draws, .draw_count = info->draw_count};
    bpk_pack *pack;
    bpk_chart *chart = NULL;
    bpk_result result = bpk_pack_open_memory(bytes->data, bytes->size, &trusting, &pack, error);
    if (result == BPK_OK) {
        result = bpk_chart_load(pack, info->name, &draws, &chart, error);
    }
    if (result == BPK_OK) {
        result = bpk_export_render(pack, chart, options, sink.take, sink.user, report, error);
    }
    bpk_chart_close(chart);
    bpk_pack_close(pack);
    return result;
}

bpk_result bpk_review_render(bpk_review *review, const bpk_chart *chart, const bpk_render_options *options,
                             bpk_send_fn send, void *user, bpk_render_report *report, bpk_error *error) {
    if (review->source.pack) {
        return bpk_export_render(review->source.pack, chart, options, send, user, report, error);
    }
    bpk_render_options settled;
    byte_buffer bytes = {0};
    bpk_result result = bpki_take_render_options(&settled, options, NULL, chart, error);
    settled.struct_size = sizeof settled;
    if (result == BPK_OK) {
        result = pack_played_sounds(review, chart, &settled, &bytes, error);
    }
    if (result == BPK_OK) {
        result = render_again(&bytes, &chart->info, &settled, (byte_sink){send, user}, report, error);
    }
    bpki_buffer_free(&bytes);
    return result;
}
