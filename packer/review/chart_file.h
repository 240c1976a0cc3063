/* The song of a chart that was given as a file. */
#ifndef BPKI_CHART_FILE_H
#define BPKI_CHART_FILE_H

#include "packer/review/review.h"

/* Fills the review's empty source, and sets its `folder` and `given_chart`.
 *
 * The chart may lie in a home folder or on top of a library, so no more is listed than its names call for: the files
 * beside it, then the folders below, and then those above that hold a chart. */
bpk_result bpki_list_around_chart(bpk_review *review, bpk_error *error);

#endif
