/* A chart's records while a parser is making them. */
#ifndef BPKI_PARSED_CHART_H
#define BPKI_PARSED_CHART_H

#include "packer/song/charts/resolve.h"
#include "runtime/chart/chart.h"

/* ---- What a chart's text says and where, in every branch. A pack's records leave that out, and only a review needs
 * it. A line of 0 means a bmson file. */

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
    ARRAY(written_header) headers; /* in file order, as the slots are */
    ARRAY(written_slot) slots;
    byte_buffer names;
    data_records data;    /* the lines of notes, sounds and images */
    uint32_t widest_draw; /* the most values that a #RANDOM or #SWITCH has; 0 if there is none */
} chart_outline;

static inline const char *written_name(const chart_outline *outline, const written_slot *slot) {
    return (const char *)outline->names.data + slot->name;
}

/* Completes an outline whose headers and slots are there, by taking over what it needs of the finished records. */
bpk_result bpki_outline_finish(chart_outline *outline, chart_records *records, bpk_error *error);
void bpki_outline_free(chart_outline *outline);

/* Gives a flag for each branch, in malloc's memory: whether it is live under the input's draws. */
bpk_result bpki_find_live_branches(const chart_input *input, bool **live, bpk_error *error);

/* ---- The records. */

typedef struct parsed_chart {
    const char *name;
    const char *guessed_encoding; /* NULL if the encoding is known */
    file_resolver *resolver;
    chart_records records;
    chart_outline *outline; /* to fill as well, or NULL */
    lookup_table missing;
    ARRAY(char *) owned;   /* what headers point to, besides the chart's text */
    uint32_t line, branch; /* of the records being added */
    uint64_t object_count, other_count;
} parsed_chart;

void bpki_parsed_free(parsed_chart *parsed);

/* Takes over malloc's memory, or NULL, and returns text that lives as long as the records. */
const char *bpki_parsed_own(parsed_chart *parsed, char *text);

void bpki_parsed_control(parsed_chart *parsed, control_record control);
void bpki_parsed_header(parsed_chart *parsed, uint32_t field, const char *key, const char *value, double number);
void bpki_parsed_number(parsed_chart *parsed, uint32_t table, uint32_t id, double number);

/* `name` is the one that the chart gives the slot's file, or "". */
void bpki_parsed_slot(parsed_chart *parsed, slot_record slot, const char *name);

/* Objects belong to the latest line of their channel's part. */
void bpki_parsed_line(parsed_chart *parsed, uint32_t measure, uint32_t channel, uint32_t slot_count);
void bpki_parsed_object(parsed_chart *parsed, uint32_t channel, object_record object);

bpk_file_id bpki_parsed_file(parsed_chart *parsed, const char *name, uint8_t role);

/* Adds a header whose value names a file. `field` may be FIELD_NONE. */
void bpki_parsed_file_header(parsed_chart *parsed, uint32_t field, const char *key, const char *value, uint8_t role);

static inline void note_repair(const parsed_chart *parsed, const char *what) {
    bpki_report_repair(parsed->resolver->reporter, parsed->name, parsed->line, what);
}

#define NOTE_REPAIR(parsed, ...)                                                                                       \
    bpki_report((parsed)->resolver->reporter, BPK_FINDING_REPAIR, (parsed)->name, (parsed)->line, __VA_ARGS__)

/* Fails if the chart has passed a limit, or run out of memory. */
bpk_result bpki_parsed_check(const parsed_chart *parsed, bpk_error *error);

/* What the chart builder needs, given the encoded records. */
chart_input bpki_parsed_input(const parsed_chart *parsed, const byte_buffer parts[PART_COUNT]);

/* Encodes the records into empty `parts`, and builds the chart from those with every draw 1. */
bpk_result bpki_parsed_build(parsed_chart *parsed, byte_buffer parts[PART_COUNT], bpk_chart **chart, bpk_error *error);

/* Builds the chart as it is so far, and reports no repairs. `chart` is NULL after a failure. */
bpk_result bpki_parsed_preview(parsed_chart *parsed, bpk_chart **chart, bpk_error *error);

/* The parsers. `text` is UTF-8, and is cut up in place. They fail with BPK_ERROR_SOURCE or _LIMIT for a bad chart. */
bpk_result bpki_parse_bms(parsed_chart *parsed, char *text, bpk_error *error);
bpk_result bpki_parse_bmson(parsed_chart *parsed, char *text, bpk_error *error);

/* A chart is compiled with every #RANDOM drawing 1. This warns of the first other draws that it finds to fail a game.
 * `parts` are the encoded records. Fails only for lack of memory. */
bpk_result bpki_try_other_draws(const parsed_chart *parsed, const byte_buffer parts[PART_COUNT], bpk_error *error);

#endif
