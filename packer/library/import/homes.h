/* Searching a library for the songs of add-on charts. */
#ifndef BPKI_HOMES_H
#define BPKI_HOMES_H

#include <bmspack/library.h>

#include "packer/library/import/catalog.h"
#include "packer/library/import/match.h"

typedef struct home_candidate {
    catalog_entry *entry;
    chart_fit fit;
} home_candidate;

/* One chart in search of its song. */
typedef struct add_on {
    song_files *files; /* that it came with */
    uint32_t file;
    chart_traits traits;
    byte_buffer sounds[READING_COUNT]; /* as texts, those that it does not bring along */
    uint32_t sound_count, candidate_count;
    home_candidate candidates[BPK_ROUTE_CANDIDATES]; /* best first */
    bpk_route_status status;
    bool is_sure;
    bpk_error *error; /* malloc's, or NULL */
} add_on;

/* Fills a zeroed add-on, whose status is BPK_ROUTE_FAILED if the chart cannot be read. Free it after a failure too. */
bpk_result bpki_read_add_on(add_on *chart, song_files *files, uint32_t file, bpk_error *error);
void bpki_add_on_free(add_on *chart);

/* Leaves the chart out, for this reason. */
bpk_result bpki_refuse_add_on(add_on *chart, bpk_route_status status, const bpk_error *reason, bpk_error *error);

/* Gives each chart its candidates, and a status: BPK_ROUTE_ADDED if the first is its song, else _NO_MATCH or _TIE. */
bpk_result bpki_find_homes(library_catalog *catalog, add_on *charts, uint32_t count, const bpk_packer_options *options,
                           bpk_error *error);

#endif
