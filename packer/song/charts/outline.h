/* What a chart's text says and where, in every branch. A pack's records leave that out, and only a review needs it. */
#ifndef BPKI_OUTLINE_H
#define BPKI_OUTLINE_H

#include "runtime/chart/chart.h"

/* A line of 0 means a bmson file, here and below. */
typedef struct written_header {
    uint32_t line, branch, field;
} written_header;

typedef struct written_slot {
    uint32_t line, branch, kind, id;
    bpk_file_id file;
    uint32_t crop_source; /* of a SLOT_CROP */
    size_t name;          /* where the name that the chart gives the file starts in `names` */
} written_slot;

typedef struct chart_outline {
    byte_buffer headers, slots, names; /* in file order */
    data_records data;                 /* the lines of notes, sounds and images */
    uint32_t widest_draw;              /* the most values that a #RANDOM or #SWITCH has; 0 if there is none */
} chart_outline;

static inline const char *written_name(const chart_outline *outline, const written_slot *slot) {
    return (const char *)outline->names.data + slot->name;
}

/* Completes an outline whose headers and slots are there, by taking over what it needs of the finished records. */
bpk_result bpki_outline_finish(chart_outline *outline, chart_records *records, bpk_error *error);
void bpki_outline_free(chart_outline *outline);

/* Gives a flag for each branch, in malloc's memory: whether it is live under the input's draws. */
bpk_result bpki_find_live_branches(const chart_input *input, bool **live, bpk_error *error);

#endif
