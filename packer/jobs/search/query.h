/* What someone searches for, ready to be held against many charts. */
#ifndef BPKI_QUERY_H
#define BPKI_QUERY_H

#include <bmspack/library.h>

#include "chunkspec/base/buffer.h"

#define MD5_DIGITS 32u
#define SHA256_DIGITS 64u

typedef struct chart_query {
    byte_buffer hashes, words; /* search keys, as texts */
    byte_buffer key;           /* of the chart in hand; it keeps a lack of memory */
} chart_query;

/* Whatever a chart or a table's entry is known by. A text that it lacks is "". */
typedef struct chart_labels {
    const char *title, *subtitle, *artist, *subartist, *genre;
    char md5[MD5_DIGITS + 1], sha256[SHA256_DIGITS + 1]; /* in lower case */
} chart_labels;

/* Fills a zeroed query. Close it after a failure too. */
bpk_result bpki_query_open(chart_query *query, const bpk_query *given, bpk_error *error);
void bpki_query_close(chart_query *query);

chart_labels bpki_labels_of(const bpk_chart_summary *chart);
bool bpki_query_fits(chart_query *query, const chart_labels *labels);

#endif
