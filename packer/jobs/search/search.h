/* What every search of a library has in common. */
#ifndef BPKI_SEARCH_H
#define BPKI_SEARCH_H

#include "packer/jobs/pack_list.h"
#include "packer/jobs/search/query.h"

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
