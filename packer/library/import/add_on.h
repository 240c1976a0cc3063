/* One chart in search of its song. */
#ifndef BPKI_ADD_ON_H
#define BPKI_ADD_ON_H

#include <bmspack/library.h>

#include "packer/build/fingerprint.h"
#include "packer/song/charts/candidates.h"

typedef struct route_candidate {
    uint32_t pack; /* its number in the library */
    uint32_t found_count;
    bool holds_chart;
} route_candidate;

typedef struct add_on {
    uint32_t file; /* in its bundle */
    file_digest digest;
    byte_buffer companions; /* of uint32_t: the files of its bundle that it names */
    byte_buffer sound_keys; /* as texts, of what it needs of a pack. One that reads in two ways has keys for both. */
    uint32_t sound_count;
    uint32_t candidate_count;
    route_candidate candidates[BPK_ROUTE_CANDIDATES]; /* best first */
    bpk_route_status status;
    bpk_error error; /* if it has failed */
} add_on;

/* Fills a zeroed add-on from a chart of the bundle that the index has. Free it after a failure too. */
bpk_result bpki_read_add_on(add_on *chart, name_index *bundle, uint32_t file, bpk_error *error);
void bpki_add_on_free(add_on *chart);

/* The same for all the names that a player takes for one sound. Returns malloc's memory, or NULL. */
char *bpki_sound_key(const char *name);

#endif
