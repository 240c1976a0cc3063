/* A loaded chart from the inside. */
#ifndef BPKI_CHART_H
#define BPKI_CHART_H

#include <bmspack/chart.h>

#include "chunkspec/records/chart.h"

#define COUNTS_PER_BEAT (BPK_COUNTS_PER_MEASURE / 4.0)
#define MAX_LANES 52u
/* Half of what int64_t holds, so that adding two times is safe. */
#define MAX_TIME_US 4.6e18

static inline double microseconds_per_count(double bpm) {
    return 60e6 / COUNTS_PER_BEAT / bpm;
}

/* Rounds, and clamps to MAX_TIME_US either way. */
static inline int64_t round_time(double time_us) {
    if (!(time_us > -MAX_TIME_US && time_us < MAX_TIME_US)) {
        return (int64_t)(time_us < 0 ? -MAX_TIME_US : MAX_TIME_US);
    }
    return (int64_t)(time_us < 0 ? time_us - 0.5 : time_us + 0.5);
}

typedef struct timing_point {
    bpk_timing shown;
    double time_us, stop_us; /* before rounding */
} timing_point;

typedef struct speed_point {
    double count, factor;
} speed_point;

typedef struct sound_entry {
    bpk_sound_slot shown;
    bool declared;
} sound_entry;

typedef struct image_entry {
    bpk_image_slot shown;
    bpk_file_id own_file; /* what #BMP says, which a crop of the same id hides */
    uint32_t crop_source;
    bool declared, has_file;
} image_entry;

typedef struct position_range {
    double low, high;
} position_range;

/* Equal for two loads of one chart with the same draws, whichever handle of the pack they came from. */
typedef struct chart_identity {
    uint8_t fingerprint[16]; /* the pack's; zeroes for a chart that was built from text */
    uint32_t file_count;
    uint64_t name_and_draws; /* a hash */
} chart_identity;

struct bpk_chart {
    bpk_chart_info info;
    chart_identity identity;
    memory_heap heap;
    char *text; /* what the headers and the info point into */
    bpk_header *headers;
    uint32_t *draws;
    sound_entry *sound_slots;
    image_entry *image_slots;
    bpk_bar *bars;
    timing_point *timing;
    speed_point *speeds;
    uint32_t speed_count;
    bpk_object *objects, *layered;
    uint16_t lane_channels[MAX_LANES];
    /* Object numbers, grouped by channel with gaps between. */
    uint32_t *by_channel;
    uint32_t channel_start[CHANNEL_COUNT + 1], channel_end[CHANNEL_COUNT + 1];
    /* A binary tree over runs of objects: the positions that each node's objects reach. The root is node 1. */
    position_range *window_tree;
    uint32_t window_leaves;
};

/* Hears of each place where the builder departs from what the author wrote. `what` is a string constant. */
typedef struct repair_listener {
    void (*hear)(void *user, uint32_t line, const char *what);
    void *user;
} repair_listener;

typedef struct chart_input {
    const char *name;
    byte_cursor parts[PART_COUNT];
    uint32_t file_count;
    bpk_chart_options options;
    repair_listener listener;
} chart_input;

/* The one builder, for the runtime and the packer alike. With neither a list nor a seed, every draw is 1. The chart
 * keeps no pointer into `input`. */
bpk_result bpki_chart_build(const chart_input *input, const memory_heap *heap, bpk_chart **chart, bpk_error *error);

/* As bpk_chart_load(), but with neither a list nor a seed every draw is 1, as it is in a summary. */
bpk_result bpki_chart_load_fixed(const bpk_pack *pack, const char *name, const bpk_chart_options *options,
                                 bpk_chart **chart, bpk_error *error);

/* Fails with BPK_ERROR_ARGUMENT unless the chart was loaded from this pack, or from a copy of it. */
bpk_result bpki_chart_check_pack(const bpk_chart *chart, const bpk_pack *pack, bpk_error *error);

/* What beatoraja takes for a chart with no #TOTAL. */
double bpki_default_total(bpk_mode mode, uint32_t total_notes);

/* The visible channel of each lane of a mode. Returns how many there are, or 0 for an unknown mode. */
uint32_t bpki_mode_channels(uint32_t mode, uint16_t channels[MAX_LANES]);

#endif
