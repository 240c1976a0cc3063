/* Where a chart's preview starts. */
#ifndef BPKI_PREVIEW_START_H
#define BPKI_PREVIEW_START_H

#include "runtime/chart/chart.h"

/* The bar line that most sounds follow, which in most songs opens a chorus. Notes and background count alike, so all
 * the charts of a song tend to agree. */
int64_t bpki_find_preview_start(const bpk_chart *chart);

#endif
