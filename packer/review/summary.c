/* The summary of a song that need not be packed. */
#include "packer/review/chart_names.h"
#include "packer/song/media/store.h"
#include "packer/song/open/plan.h"
#include "packer/song/source/file_kinds.h"

#include <stdlib.h>

static bpk_result copy_from_pack(const bpk_review *review, bpk_file_id only_chart, bpk_summary **summary,
                                 bpk_error *error) {
    song_summary packed = *(const song_summary *)bpk_pack_summary(review->source.pack);
    if (only_chart != BPK_NO_FILE) {
        const char *name = source_at(&review->source, only_chart)->name;
        const bpk_chart_summary *end = packed.charts + packed.song.chart_count;
        while (packed.charts < end && strcmp(packed.charts->name, name) != 0) {
            packed.charts++;
        }
        if (packed.charts == end) {
            return FAIL_IN(error, review->path, BPK_ERROR_SOURCE, "%s could not be read when it was packed", name);
        }
        packed.song.chart_count = 1;
    }
    bpk_result result = bpki_summary_copy(&packed, summary, error);
    if (result == BPK_OK) {
        (*summary)->pack_size = packed.song.pack_size;
        (*summary)->profile = packed.song.profile;
        (*summary)->layout = packed.song.layout;
    }
    return result;
}

static void count_files(song_plan *plan, bool only_used) {
    bpk_summary *song = &plan->summary.song;
    for (uint32_t i = 0; i < plan->file_count; i++) {
        const planned_file *file = &plan->files[i];
        if (only_used && !file->is_used) {
            continue;
        }
        song->file_count++;
        song->source_size += source_at(plan->source, file->number)->size;
        song->sound_count += (file->expected & EXPECT_SOUND) != 0;
        song->image_count += file->expected == EXPECT_IMAGE;
    }
}

/* With one chart, the files around it may belong to anything, so only those that it names are counted. */
static bpk_result summarise_text(bpk_review *review, bpk_file_id only_chart, bpk_summary **summary, bpk_error *error) {
    uint32_t count = source_count(&review->source);
    bool *is_wanted = bpki_allocate(NULL, count, sizeof *is_wanted, error);
    if (!is_wanted) {
        return BPK_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < count; i++) {
        is_wanted[i] =
            only_chart == BPK_NO_FILE || i == only_chart || !bpki_is_chart_name(source_at(&review->source, i)->name);
    }
    song_source part = bpki_review_part(review, is_wanted);
    song_plan plan = {0};
    bpk_result result = part.files.failed ? FAIL_MEMORY(error) : bpki_plan_open(&plan, &part, &review->reporter, error);
    if (result == BPK_OK) {
        count_files(&plan, only_chart != BPK_NO_FILE);
        result = bpki_summary_copy(&plan.summary, summary, error);
    }
    bpki_report_repeats(&review->reporter, "");
    bpki_plan_close(&plan);
    bpki_buffer_free(&part.files);
    free(is_wanted);
    return result;
}

bpk_result bpk_review_summary(bpk_review *review, const char *name, bpk_summary **summary, bpk_error *error) {
    *summary = NULL;
    bpk_file_id only_chart = review->given_chart;
    bpk_result result = name ? bpki_find_chart(review, name, &only_chart, error) : BPK_OK;
    if (result != BPK_OK) {
        return result;
    }
    return (review->source.pack ? copy_from_pack(review, only_chart, summary, error)
                                : summarise_text(review, only_chart, summary, error));
}
