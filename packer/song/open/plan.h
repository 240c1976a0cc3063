/* A song with its charts compiled and its files put in order: all that has to be known before the first byte of its
 * pack is written. */
#ifndef BPKI_PLAN_H
#define BPKI_PLAN_H

#include "chunkspec/records/summary.h"
#include "packer/song/charts/compile.h"

/* A chart's stage image, banner and background, in the order in which they suit a song's cover. */
#define COVER_RANKS 3u

typedef struct planned_file {
    uint32_t number; /* its index in the source */
    unsigned expected;
    bool is_used;  /* by us, or by some other player */
    bool is_tried; /* as a chart */
    int64_t first_use_us;
    compiled_chart *chart; /* if it is a readable one, which then names the next two */
    bpk_file_id covers[COVER_RANKS], preview;
} planned_file;

typedef struct song_plan {
    song_source *source;
    song_reporter *reporter;
    planned_file *files; /* charts by name, then the rest in order of first use */
    uint32_t file_count;
    int64_t *sound_lengths_us; /* by index in the source: filled in by assembling, and 0 for what is no sound */
    song_summary summary;
    uint32_t counted_files; /* in its size */
    /* While charts are being compiled. */
    file_resolver resolver;
    bool keeps_outlines;
    bpk_error first_fault;
} song_plan;

/* Close the plan after a failure too. */
bpk_result bpki_plan_open(song_plan *plan, song_source *source, song_reporter *reporter, bpk_error *error);
bpk_result bpki_plan_open_with_outlines(song_plan *plan, song_source *source, song_reporter *reporter,
                                        bpk_error *error);
void bpki_plan_close(song_plan *plan);

/* ---- The same step by step, for a song that is read only as far as it is needed. Its files stay in the source's
 * order. */

bpk_result bpki_plan_start(song_plan *plan, song_source *source, song_reporter *reporter, bpk_error *error);

/* Compiles the file if it is a chart that has not been tried. One that makes no sense is only a finding. */
bpk_result bpki_plan_chart(song_plan *plan, bpk_file_id id, bpk_error *error);

/* The same for a chart that was asked for by itself, where that is a failure. */
bpk_result bpki_plan_only_chart(song_plan *plan, bpk_file_id id, bpk_error *error);

/* What the file should be, by its name and the charts so far. */
unsigned bpki_plan_expectation(const song_plan *plan, bpk_file_id file);

/* Fills in the summary from the charts so far, or from only one unless that is BPK_NO_FILE. Sounds and images are
 * counted by what they should be. */
bpk_result bpki_plan_summarise(song_plan *plan, bpk_file_id only_chart, bpk_error *error);

/* Says why none of the charts that have been tried can be read. */
bpk_result bpki_plan_fail_without_chart(const song_plan *plan, bpk_error *error);

#endif
