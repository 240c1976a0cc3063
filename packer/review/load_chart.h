/* Loading and summarising the charts of an open song, from its pack or from their text. */
#ifndef BPKI_LOAD_CHART_H
#define BPKI_LOAD_CHART_H

#include "packer/review/review.h"
#include "packer/song/charts/compile.h"

/* Compiles a chart of the review's song, or one outside it, and builds it with the caller's draws. `flags` are those of
 * bpk_review_load_chart(). Free `compiled` after a failure too. */
bpk_result bpki_review_compile(bpk_review *review, const source_file *file, const bpk_chart_options *options,
                               uint32_t flags, compiled_chart *compiled, bpk_chart **chart, bpk_error *error);

#endif
