/* A song with its charts compiled and its files put in order: all that has to be known before the first byte of its
 * pack is written. */
#ifndef BPKI_PLAN_H
#define BPKI_PLAN_H

#include "chunkspec/records/summary.h"
#include "packer/song/charts/compile.h"

typedef struct planned_file {
    uint32_t number; /* its index in the source */
    unsigned expected;
    bool is_used; /* by us, or by some other player */
    int64_t first_use_us;
    compiled_chart *chart; /* if it is a readable one */
} planned_file;

typedef struct song_plan {
    song_source *source;
    song_reporter *reporter;
    planned_file *files; /* charts by name, then the rest in order of first use */
    uint32_t file_count;
    int64_t *sound_lengths_us; /* by index in the source: filled in by assembling, and 0 for what is no sound */
    song_summary summary;
} song_plan;

/* Close the plan after a failure too. */
bpk_result bpki_plan_open(song_plan *plan, song_source *source, song_reporter *reporter, bpk_error *error);
bpk_result bpki_plan_open_with_outlines(song_plan *plan, song_source *source, song_reporter *reporter,
                                        bpk_error *error);
void bpki_plan_close(song_plan *plan);

#endif
