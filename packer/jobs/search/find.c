/* Finding charts by their words and hashes. */
#include "packer/jobs/search/search.h"

typedef struct chart_search {
    library_search search;
    bpk_chart_found_fn found;
} chart_search;

static bool tell_charts(void *user, uint32_t pack_number, const bpk_summary *song) {
    chart_search *job = user;
    for (uint32_t i = 0; i < song->chart_count; i++) {
        const bpk_chart_summary *chart = bpk_summary_chart(song, i);
        chart_labels labels = bpki_labels_of(chart);
        if (bpki_query_fits(&job->search.query, &labels)) {
            job->found(job->search.options.user, pack_at(&job->search.packs, pack_number), chart);
        }
    }
    return true;
}

bpk_result bpk_library_find(const char *library, const bpk_query *query, const bpk_packer_options *options,
                            bpk_chart_found_fn found, bpk_error *error) {
    chart_search job = {.found = found};
    bpk_result result = bpki_search_open(&job.search, library, query, options, error);
    if (result == BPK_OK) {
        result = bpki_search_summaries(&job.search, tell_charts, &job, error);
    }
    bpki_search_close(&job.search);
    return result;
}
