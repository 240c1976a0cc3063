/* The charts of an open song, and their summaries. */
#include "packer/review/review.h"
#include "packer/song/base/blame.h"
#include "packer/song/charts/statistics.h"

/* Keeps what holds for every draw. */
static void start_summary(bpk_review *review, const bpk_pack *pack, const char *name) {
    const bpk_chart_summary *listed;
    for (uint32_t i = 0; (listed = bpk_summary_chart(bpk_pack_summary(pack), i)); i++) {
        if (strcmp(listed->name, name) == 0) {
            review->loaded.missing_files = listed->missing_files;
            memcpy(review->loaded.md5, listed->md5, sizeof listed->md5);
            memcpy(review->loaded.sha256, listed->sha256, sizeof listed->sha256);
        }
    }
}

/* In silence, since the charts that it passes over were not asked about. */
static bpk_result find_default_chart(bpk_review *review, bpk_file_id *file, bpk_error *error) {
    song_reporter silent = silent_reporter(&review->reporter);
    bpk_pack *pack;
    bpk_chart *chart = NULL;
    bpk_result result = bpki_review_open_pack(review, BPK_NO_FILE, true, &silent, &pack, error);
    result = result == BPK_OK ? bpki_chart_load_fixed(pack, NULL, NULL, &chart, error) : result;
    *file = chart ? bpk_file_find(pack, chart->info.name) : BPK_NO_FILE;
    bpk_chart_close(chart);
    bpki_review_close_pack(review, pack);
    return result;
}

static bpk_result load_from(bpk_review *review, const bpk_pack *pack, bpk_file_id file,
                            const bpk_chart_options *options, bpk_chart **chart, bpk_error *error) {
    const char *name = file == BPK_NO_FILE ? NULL : source_at(&review->source, file)->name;
    bpk_result result = bpki_chart_load_fixed(pack, name, options, chart, error);
    if (result == BPK_OK) {
        start_summary(review, pack, (*chart)->info.name);
    }
    return blame_pack(result, review->path, error);
}

static bpk_result load(bpk_review *review, const char *name, const bpk_chart_options *options, bool trusts_names,
                       bpk_chart **chart, bpk_error *error) {
    bpk_file_id file = review->given_chart;
    bpk_result result = name ? bpki_find_chart(review, name, &file, error) : BPK_OK;
    if (result == BPK_OK && file == BPK_NO_FILE && !review->source.pack) {
        result = find_default_chart(review, &file, error);
    }
    if (result == BPK_OK && file != BPK_NO_FILE && !trusts_names) {
        result = bpki_review_fetch_rivals(review, source_at(&review->source, file), error);
    }
    if (result != BPK_OK) {
        return result;
    }
    bpk_pack *pack;
    result = bpki_review_open_pack(review, file, trusts_names, &review->reporter, &pack, error);
    result = result == BPK_OK ? load_from(review, pack, file, options, chart, error) : result;
    bpki_review_close_pack(review, pack);
    return result;
}

bpk_result bpk_review_load_chart(bpk_review *review, const char *name, const bpk_chart_options *options, uint32_t flags,
                                 bpk_chart **chart, const bpk_chart_summary **summary, bpk_error *error) {
    *chart = NULL;
    if (flags & ~BPK_REVIEW_TRUST_NAMES) {
        return FAIL_UNKNOWN_FLAGS(error);
    }
    review->loaded = (bpk_chart_summary){0};
    bpk_result result = load(review, name, options, flags & BPK_REVIEW_TRUST_NAMES, chart, error);
    if (result != BPK_OK || !summary) {
        return result;
    }
    summarise_chart(&(*chart)->info, &review->loaded);
    bpki_buffer_free(&review->density);
    result = bpki_count_statistics(*chart, &review->loaded, &review->density, error);
    if (result != BPK_OK) {
        bpk_chart_close(*chart);
        *chart = NULL;
    }
    *summary = result == BPK_OK ? &review->loaded : NULL;
    return result;
}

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

bpk_result bpk_review_summary(bpk_review *review, const char *name, bpk_summary **summary, bpk_error *error) {
    *summary = NULL;
    bpk_file_id only_chart = review->given_chart;
    bpk_result result = name ? bpki_find_chart(review, name, &only_chart, error) : BPK_OK;
    if (result != BPK_OK || review->source.pack) {
        return result == BPK_OK ? copy_from_pack(review, only_chart, summary, error) : result;
    }
    bpk_pack *pack;
    result = bpki_review_open_pack(review, only_chart, false, &review->reporter, &pack, error);
    result = result == BPK_OK ? bpki_lazy_pack_copy_summary(pack, summary, error) : result;
    if (result == BPK_OK) {
        memset((*summary)->fingerprint, 0, FINGERPRINT_SIZE);
    }
    bpki_review_close_pack(review, pack);
    return result;
}
