#ifndef BPKI_CHART_SUMMARY_H
#define BPKI_CHART_SUMMARY_H

#include <bmspack/chart.h>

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
