#include "packer/jobs/search/search.h"

#include "packer/jobs/options.h"

typedef struct summary_scan {
    const library_search *search;
    summary_visitor visit;
    void *user;
} summary_scan;

bpk_result bpki_search_open(library_search *search, const char *library, const bpk_query *query,
                            const bpk_packer_options *options, bpk_error *error) {
    bpk_result result = bpki_take_options(&search->options, options, error);
    if (result == BPK_OK) {
        result = bpki_query_open(&search->query, query, error);
    }
    return result == BPK_OK ? bpki_list_packs(&search->packs, library, &search->options, error) : result;
}

void bpki_search_close(library_search *search) {
    bpki_query_close(&search->query);
    bpki_pack_list_free(&search->packs);
}

static bpk_result visit_pack(void *user, uint32_t number, bpk_error *fault) {
    const summary_scan *scan = user;
    bpk_summary *song;
    bpk_result result = bpk_summary_open_file(pack_at(&scan->search->packs, number), NULL, &song, fault);
    if (result != BPK_OK) {
        return result;
    }
    bool has_memory = scan->visit(scan->user, number, song) && !scan->search->query.key.failed;
    bpk_summary_close(song);
    return has_memory ? BPK_OK : FAIL_MEMORY(fault);
}

bpk_result bpki_search_summaries(library_search *search, summary_visitor visit, void *user, bpk_error *error) {
    summary_scan scan = {search, visit, user};
    return bpki_visit_packs(&search->packs, &search->options, visit_pack, &scan, error);
}
