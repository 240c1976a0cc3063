/* Where a chart's preview starts. */
#ifndef BPKI_STATISTICS_H
#define BPKI_STATISTICS_H

#include "runtime/chart/chart.h"

/* The bar line that most sounds follow, which in most songs opens a chorus. Notes and background count alike, so all
 * the charts of a song tend to agree. */
int64_t bpki_find_preview_start(const bpk_chart *chart);

/* ---- What a song list shows of a chart's notes, counted as beatoraja counts it, and where to start its preview. */

/* Fills in the summary's statistics. Its `density` points into `graph`, which starts empty and is the caller's. */
bpk_result bpki_count_statistics(const bpk_chart *chart, bpk_chart_summary *summary, byte_buffer *graph,
                                 bpk_error *error);

/* The #TOTAL that beatoraja gives a chart without one. */
double bpki_default_total(bpk_mode mode, uint32_t total_notes);

#endif
