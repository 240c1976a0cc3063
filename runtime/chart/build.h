/* The stages of building a chart, and what they hand each other.
 *
 * Touching fresh memory costs more than the stages themselves, so they work inside the chart's array of objects. With
 * n events, those read from the lines fill its first 32n bytes, sorting uses what follows, and the sorted events end
 * with object n + 1. Writing the 80-byte objects from the start then never catches up with the event being read. */
#ifndef BPKI_BUILD_H
#define BPKI_BUILD_H

#include "runtime/chart/chart.h"

#define NO_EVENT UINT32_MAX
/* A key on either side: its visible channel less 36. */
#define COLUMN_COUNT 72u
#define FAIL_RECORDS(error) FAIL(error, BPK_ERROR_CORRUPT, "the chart's records make no sense")

/* What an event is. The roles below ROLE_TEMPO are the values of bpk_object_kind. */
enum event_role {
    ROLE_TEMPO = BPK_OBJECT_OTHER + 1,
    ROLE_STOP,
    ROLE_PAUSE,
    ROLE_SCROLL,
    ROLE_SPEED,
    ROLE_LONG_MARK, /* on 5x or 6x, and not yet paired */
    ROLE_RUN_END,   /* where a run of #LNTYPE 2 stops */
    ROLE_TAIL,
    ROLE_LAYERED, /* another sound of the event before it */
    ROLE_DROPPED,
    ROLE_COUNT
};

/* One non-zero slot of a live line. */
typedef struct chart_event {
    double offset; /* into its measure, in 9600ths of that measure; equal fractions give equal doubles */
    uint32_t id, line;
    uint32_t extra;           /* bmson: the record's; else the line's slot count */
    uint32_t link;            /* to another event, while long notes are paired */
    uint16_t measure;         /* never one of length 0 */
    uint16_t written_measure; /* before it was moved out of such a measure */
    uint16_t channel;
    uint8_t role;
    bool starts_place; /* once sorted: it is the first at its position */
} chart_event;

_Static_assert(sizeof(bpk_object) >= 2 * sizeof(chart_event) + sizeof(uint32_t),
               "events are sorted inside the objects");

typedef struct number_list {
    double *numbers; /* by id; NaN where none is defined */
    uint32_t count;
} number_list;

typedef struct chart_builder {
    const chart_input *input;
    bpk_chart *chart;
    bpk_error *error;
    bool *live; /* by branch */
    uint32_t branch_count;
    bool is_bmson, long_notes_are_runs;
    uint32_t fixed_mode, long_end_id;
    double total_percent;
    number_list tables[TABLE_COUNT];
    /* With the measure of the closing bar. */
    double scales[MEASURE_COUNT + 1];
    uint16_t moved_to[MEASURE_COUNT + 1];
    uint32_t last_measure;
    uint64_t keys_used[2]; /* by side, a bit for each key */
    int8_t lane_of_column[COLUMN_COUNT];
    chart_event *events;
    uint32_t event_count;
    /* Most charts give each channel its measures in order and once each, and then nothing can need merging. */
    uint16_t next_measure_of[CHANNEL_COUNT + 1];
    bool lines_may_overlap;
    /* These four are as first read, so they are upper bounds. */
    uint32_t measure_counts[MEASURE_COUNT + 1];
    double highest_offset;
    uint32_t role_counts[ROLE_COUNT];
    uint32_t channel_counts[CHANNEL_COUNT + 1];
} chart_builder;

static inline bool branch_is_live(const chart_builder *builder, uint32_t branch) {
    return branch < builder->branch_count && builder->live[branch];
}

static inline void report_repair(const chart_builder *builder, uint32_t line, const char *what) {
    if (builder->input->listener.hear) {
        builder->input->listener.hear(builder->input->listener.user, line, what);
    }
}

static inline void *builder_allocate(const chart_builder *builder, uint64_t count, size_t item_size) {
    return bpki_allocate(&builder->chart->heap, count, item_size, builder->error);
}

static inline bool same_place(const chart_event *a, const chart_event *b) {
    return a->offset == b->offset && a->measure == b->measure;
}

static inline bool lies_before(const chart_event *a, const chart_event *b) {
    return a->measure < b->measure || (a->measure == b->measure && a->offset < b->offset);
}

/* The two tempo channels replace each other's events. */
static inline uint32_t merging_channel(uint32_t channel) {
    return channel == CHANNEL_TEMPO_ID ? CHANNEL_TEMPO : channel;
}

/* Of an event on any channel of the four note groups, whose numbers are all odd on side 1. */
static inline uint32_t column_of(uint32_t channel) {
    return (channel + 36) % COLUMN_COUNT;
}

/* Sorts events at the start of the objects that are not spread as the counts above say. Slower, and does not merge. */
void bpki_sort_any_events(chart_builder *builder);

/* In the order in which they run. */
bpk_result bpki_draw_branches(chart_builder *builder);
bpk_result bpki_read_headers(chart_builder *builder);
bpk_result bpki_read_slots(chart_builder *builder);
bpk_result bpki_read_events(chart_builder *builder);
bpk_result bpki_choose_lanes(chart_builder *builder);
bpk_result bpki_sort_and_merge(chart_builder *builder);
bpk_result bpki_join_runs(chart_builder *builder);
bpk_result bpki_pair_long_notes(chart_builder *builder);
bpk_result bpki_make_room_for_channels(chart_builder *builder);
bpk_result bpki_walk_timeline(chart_builder *builder);
bpk_result bpki_index_positions(chart_builder *builder);

#endif
