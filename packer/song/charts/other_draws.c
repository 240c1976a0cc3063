/* Whether some draws of #RANDOM would keep a game from loading a chart. */
#include "chunkspec/base/deflate.h"
#include "packer/song/charts/parsed_chart.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* How many records all the trials of one chart may go through. */
#define WORK_BUDGET 4000000u
#define MIN_TRIALS 16u
#define DRAWS_SHOWN 12u
/* Channel 03 gives whole numbers. */
#define SLOWEST_WITHOUT_AN_ID 1.0

/* An overflow is the one failure that depends on the draws. Taking the worst number of each table, from whatever
 * branch, to hold everywhere clears nearly every chart without building it again. */
static bool time_could_overflow(const chart_records *records) {
    double slowest = SLOWEST_WITHOUT_AN_ID, largest[TABLE_COUNT] = {[TABLE_LENGTH] = 1, [TABLE_SCROLL] = 1};
    for (size_t i = 0; i < records->headers.count; i++) {
        const header_record *header = &records->headers.items[i];
        if (header->field == FIELD_BPM) {
            slowest = fmin(slowest, header->number);
        }
    }
    const number_records *tables[] = {&records->bars.numbers, &records->timing.numbers};
    for (size_t table = 0; table < COUNT_OF(tables); table++) {
        for (size_t i = 0; i < tables[table]->count; i++) {
            const number_record *record = &tables[table]->items[i];
            largest[record->table] = fmax(largest[record->table], fabs(record->number));
            if (record->table == TABLE_BPM && record->number != 0) {
                slowest = fmin(slowest, fabs(record->number));
            }
        }
    }
    size_t change_count = records->timing.objects.count;
    double changes = (double)change_count;
    double measures = (MEASURE_COUNT + 1) * largest[TABLE_LENGTH] + changes * largest[TABLE_STOP] / 192;
    double counts = measures * BPK_COUNTS_PER_MEASURE;
    double time_us = counts * microseconds_per_count(slowest) + changes * largest[TABLE_PAUSE] * 1000;
    return !(time_us < MAX_TIME_US / 2) || !isfinite(2 * counts * largest[TABLE_SCROLL]);
}

typedef struct draw_search {
    const parsed_chart *parsed;
    chart_input input;
    ARRAY(uint32_t) ranges, draws; /* for each #RANDOM and #SWITCH */
    uint32_t widest_range;
    double combinations;
    bool has_found;
} draw_search;

static void list_ranges(draw_search *search) {
    const control_records *controls = &search->parsed->records.controls;
    search->combinations = 1;
    for (size_t i = 0; i < controls->count; i++) {
        const control_record *control = &controls->items[i];
        if (control->op == OP_RANDOM || control->op == OP_SWITCH) {
            uint32_t range = control->value > 1 ? (uint32_t)control->value : 1;
            ARRAY_ADD(search->ranges, range);
            ARRAY_ADD(search->draws, 1);
            search->widest_range = range > search->widest_range ? range : search->widest_range;
            search->combinations *= range;
        }
    }
}

static void warn(const draw_search *search, const char *cause) {
    char shown[DRAWS_SHOWN * sizeof "4294967295," + sizeof ",..."] = "";
    size_t length = 0;
    for (size_t i = 0; i < search->draws.count && i < DRAWS_SHOWN; i++) {
        length +=
            (size_t)snprintf(shown + length, sizeof shown - length, "%s%" PRIu32, i ? "," : "", search->draws.items[i]);
    }
    bpki_report(search->parsed->resolver->reporter, BPK_FINDING_UNDECODABLE, search->parsed->name, 0,
                "a game cannot load the chart when #RANDOM draws %s%s: %s", shown,
                search->draws.count > DRAWS_SHOWN ? ",..." : "", cause);
}

static bpk_result try_draws(draw_search *search, bpk_error *error) {
    bpk_chart *chart;
    bpk_error fault;
    bpk_result result = bpki_chart_build(&search->input, NULL, &chart, &fault);
    bpk_chart_close(chart);
    if (result == BPK_ERROR_MEMORY) {
        return FAIL_MEMORY(error);
    }
    if (result != BPK_OK) {
        warn(search, fault.message);
        search->has_found = true;
    }
    return BPK_OK;
}

/* Counts on like an odometer, so that `combinations` steps pass through them all. */
static void step_through_all(draw_search *search) {
    uint32_t *draws = search->draws.items;
    for (size_t i = 0; i < search->draws.count; i++) {
        if (draws[i]++ < search->ranges.items[i]) {
            return;
        }
        draws[i] = 1;
    }
}

/* For too many combinations. The first trials give each line each of its values, and the rest mix them. */
static void step_through_some(draw_search *search, uint64_t trial) {
    for (size_t i = 0; i < search->draws.count; i++) {
        uint64_t choice = trial;
        if (trial >= search->widest_range) {
            uint8_t place[8];
            store_little_endian(place, trial << 32 | i, sizeof place);
            choice = bpki_crc32(0, place, sizeof place) * 0x9E3779B97F4A7C15u >> 32;
        }
        search->draws.items[i] = 1 + (uint32_t)(choice % search->ranges.items[i]);
    }
}

bpk_result bpki_try_other_draws(const parsed_chart *parsed, const byte_buffer parts[PART_COUNT], bpk_error *error) {
    if (parsed->records.controls.count == 0 || !time_could_overflow(&parsed->records)) {
        return BPK_OK;
    }
    draw_search search = {.parsed = parsed, .input = bpki_parsed_input(parsed, parts)};
    list_ranges(&search);
    search.input.options.draws = search.draws.items;
    search.input.options.draw_count = search.draws.count;
    uint64_t affordable = MIN_TRIALS + WORK_BUDGET / (MEASURE_COUNT + parsed->object_count + parsed->other_count);
    bool tries_all = search.combinations <= (double)affordable;
    uint64_t trial_count = tries_all ? (uint64_t)search.combinations : affordable;
    bpk_result result = search.ranges.failed || search.draws.failed ? FAIL_MEMORY(error) : BPK_OK;
    /* Trial 0, with every draw 1, is the chart that has been built. */
    for (uint64_t trial = 1; trial < trial_count && result == BPK_OK && !search.has_found; trial++) {
        if (tries_all) {
            step_through_all(&search);
        } else {
            step_through_some(&search, trial);
        }
        result = try_draws(&search, error);
    }
    ARRAY_FREE(search.ranges);
    ARRAY_FREE(search.draws);
    return result;
}
