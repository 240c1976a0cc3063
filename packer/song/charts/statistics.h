/* What a song list shows of a chart, counted as beatoraja counts it, and where to start its preview. */
#ifndef BPKI_STATISTICS_H
#define BPKI_STATISTICS_H

#include <bmspack/chart.h>

#include "runtime/chart/chart.h"

/* The bar line that most sounds follow, which in most songs opens a chorus. Notes and background count alike, so all
 * the charts of a song tend to agree. */
int64_t bpki_find_preview_start(const bpk_chart *chart);

/* Fills in the summary's statistics. Its `density` points into `graph`, which starts empty and is the caller's. */
bpk_result bpki_count_statistics(const bpk_chart *chart, bpk_chart_summary *summary, byte_buffer *graph,
                                 bpk_error *error);

/* Fills in what depends on the draws, and so not the hashes or the missing files. The texts are borrowed. */
static inline void summarise_chart(const bpk_chart_info *info, bpk_chart_summary *summary) {
    summary->name = info->name;
    summary->title = info->title;
    summary->subtitle = info->subtitle;
    summary->artist = info->artist;
    summary->subartist = info->subartist;
    summary->genre = info->genre;
    summary->level = info->level;
    summary->bpm = info->bpm;
    summary->min_bpm = info->min_bpm;
    summary->max_bpm = info->max_bpm;
    summary->length_us = info->length_us;
    summary->mode = info->mode;
    summary->difficulty = info->difficulty;
    summary->total_notes = info->total_notes;
    summary->draw_count = info->draw_count;
}

#endif
