/* What every search of a library has in common. */
#ifndef BPKI_SEARCH_H
#define BPKI_SEARCH_H

#include <bmspack/library.h>

#include "chunkspec/base/buffer.h"
#include "packer/library/pack_list.h"

#define MD5_DIGITS 32u
#define SHA256_DIGITS 64u

/* What someone searches for, ready to be held against many charts. */
typedef struct chart_query {
    byte_buffer hashes, words; /* search keys, as texts */
    const char *level;
    double lowest_level, highest_level; /* NaN unless that is a number or a range */
    bpk_mode mode;
    byte_buffer key; /* of the chart in hand; it keeps a lack of memory */
} chart_query;

/* Whatever a chart or a table's entry is known by. A text that it lacks is "". */
typedef struct chart_labels {
    const char *title, *subtitle, *artist, *subartist, *genre, *level;
    bpk_mode mode;
    char md5[MD5_DIGITS + 1], sha256[SHA256_DIGITS + 1]; /* in lower case */
} chart_labels;

chart_labels bpki_labels_of(const bpk_chart_summary *chart);
bool bpki_query_fits(chart_query *query, const chart_labels *labels);

typedef struct library_search {
    bpk_packer_options options;
    chart_query query;
    pack_list packs;
} library_search;

/* Fills a zeroed search. Close it after a failure too. */
bpk_result bpki_search_open(library_search *search, const char *library, const bpk_query *query,
                            const bpk_packer_options *options, bpk_error *error);
void bpki_search_close(library_search *search);

/* Returns false for lack of memory. */
typedef bool (*summary_visitor)(void *user, uint32_t pack_number, const bpk_summary *song);

/* Visits the summary of each pack that can be read. */
bpk_result bpki_search_summaries(library_search *search, summary_visitor visit, void *user, bpk_error *error);

#endif
