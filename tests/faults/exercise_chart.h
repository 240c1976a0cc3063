#ifndef FAULTS_EXERCISE_CHART_H
#define FAULTS_EXERCISE_CHART_H

#include "tests/support/support.h"

/* Both fail the test if the chart breaks a promise of the public headers, and add what they saw to `digest`. */

/* Reads every table, and makes every playback call that does not allocate. */
void exercise_chart(const bpk_chart *chart, uint32_t file_count, uint64_t *digest);
bpk_result exercise_cursor(const bpk_chart *chart, uint64_t *digest, bpk_error *error);

#endif
