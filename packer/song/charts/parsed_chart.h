/* What a chart's text says and where, in every branch. A pack's records leave that out, and only a review needs it. */
#ifndef BPKI_PARSED_CHART_H
#define BPKI_PARSED_CHART_H

#include "packer/song/charts/resolve.h"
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

/* ---- A chart's records while a parser is making them. */

typedef struct chart_draft {
    const char *name;
    const char *guessed_encoding; /* NULL if the encoding is known */
    file_resolver *resolver;
    chart_records records;
    chart_outline *outline; /* to fill as well, or NULL */
    lookup_table missing;
    byte_buffer owned;     /* of char *: what headers point to, besides the chart's text */
    uint32_t line, branch; /* of the records being added */
    uint64_t object_count, other_count;
} chart_draft;

void bpki_draft_free(chart_draft *draft);

/* Takes over malloc's memory, or NULL, and returns text that lives as long as the draft. */
const char *bpki_draft_own(chart_draft *draft, char *text);

/* Adds a control, header, slot, number or line to one of the draft's arrays. */
void bpki_draft_add(chart_draft *draft, byte_buffer *records, const void *record, size_t size);
void bpki_draft_header(chart_draft *draft, uint32_t field, const char *key, const char *value, double number);
void bpki_draft_number(chart_draft *draft, uint32_t table, uint32_t id, double number);

/* `name` is the one that the chart gives the slot's file, or "". */
void bpki_draft_slot(chart_draft *draft, slot_record slot, const char *name);

/* Objects belong to the latest line of their channel's part. */
void bpki_draft_line(chart_draft *draft, uint32_t measure, uint32_t channel, uint32_t slot_count);
void bpki_draft_object(chart_draft *draft, uint32_t channel, object_record object);

bpk_file_id bpki_draft_file(chart_draft *draft, const char *name, uint8_t role);

/* Adds a header whose value names a file. `field` may be FIELD_NONE. */
void bpki_draft_file_header(chart_draft *draft, uint32_t field, const char *key, const char *value, uint8_t role);

static inline void draft_repair(const chart_draft *draft, const char *what) {
    bpki_report_repair(draft->resolver->reporter, draft->name, draft->line, what);
}

#define DRAFT_REPAIR(draft, ...)                                                                                       \
    bpki_report((draft)->resolver->reporter, BPK_FINDING_REPAIR, (draft)->name, (draft)->line, __VA_ARGS__)

/* Fails if the draft has passed a limit, or run out of memory. */
bpk_result bpki_draft_check(const chart_draft *draft, bpk_error *error);

/* What the chart builder needs, given the encoded records. */
chart_input bpki_draft_input(const chart_draft *draft, const byte_buffer parts[PART_COUNT]);

/* Encodes the records into empty `parts`, and builds the chart from those with every draw 1. */
bpk_result bpki_draft_build(chart_draft *draft, byte_buffer parts[PART_COUNT], bpk_chart **chart, bpk_error *error);

/* Builds the chart as it is so far, and reports no repairs. `chart` is NULL after a failure. */
bpk_result bpki_draft_preview(chart_draft *draft, bpk_chart **chart, bpk_error *error);

/* The parsers. `text` is UTF-8, and is cut up in place. They fail with BPK_ERROR_SOURCE or _LIMIT for a bad chart. */
bpk_result bpki_parse_bms(chart_draft *draft, char *text, bpk_error *error);
bpk_result bpki_parse_bmson(chart_draft *draft, char *text, bpk_error *error);

#endif
