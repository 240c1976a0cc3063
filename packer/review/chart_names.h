/* Finding the chart that a person means. */
#ifndef BPKI_CHART_NAMES_H
#define BPKI_CHART_NAMES_H

#include "packer/review/review.h"

/* Gives its index in the review's source, by the rules in bmspack/review.h. */
bpk_result bpki_find_chart(const bpk_review *review, const char *typed, bpk_file_id *file, bpk_error *error);

/* The source's chart that is the file at `path`, or BPK_NO_FILE. */
bpk_file_id bpki_find_chart_on_disk(const song_source *source, const char *path);

#endif
