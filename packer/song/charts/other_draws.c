#include "packer/song/charts/other_draws.h"

#include "chunkspec/base/deflate.h"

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
    for (size_t i = 0; i < ITEM_COUNT(records->headers, header_record); i++) {
        const header_record *header = &ITEMS(records->headers, header_record)[i];
        if (header->field == FIELD_BPM) {
            slowest = fmin(slowest, header->number);
        }
    }
    const byte_buffer *tables[] = {&records->bars.numbers, &records->timing.numbers};
    for (size_t table = 0; table < COUNT_OF(tables); table++) {
        for (size_t i = 0; i < ITEM_COUNT(*tables[table], number_record); i++) {
            const number_record *record = &ITEMS(*tables[table], number_record)[i];
            largest[record->table] = fmax(largest[record->table], fabs(record->number));
            if (record->table == TABLE_BPM && record->number != 0) {
                slowest = fmin(slowest, fabs(record->number));
            }
        }
    }
    size_t change_count = ITEM_COUNT(records->timing.objects, object_record);
    double changes = (double)change_count;
    double measures = (MEASURE_COUNT + 1) * largest[TABLE_LENGTH] + changes * largest[TABLE_STOP] / 192;
    double counts = measures * BPK_COUNTS_PER_MEASURE;
    double time_us = counts * microseconds_per_count(slowest) + changes * largest[TABLE_PAUSE] * 1000;
    return !(time_us < MAX_TIME_US / 2) || !isfinite(2 * counts * largest[TABLE_SCROLL]);
}

typedef struct draw_search {
    const chart_draft *draft;
    chart_input input;
    byte_buffer ranges, draws; /* a uint32_t for each #RANDOM and #SWITCH */
    size_t count;
    uint32_t widest_range;
    double combinations;
    bool has_found;
} draw_search;

static void list_ranges(draw_search *search) {
    const byte_buffer *controls = &search->draft->records.controls;
    search->combinations = 1;
    for (size_t i = 0; i < ITEM_COUNT(*controls, control_record); i++) {
        const control_record *control = &ITEMS(*controls, control_record)[i];
        if (control->op == OP_RANDOM || control->op == OP_SWITCH) {
            uint32_t range = control->value > 1 ? (uint32_t)control->value : 1;
            put_bytes(&search->ranges, &range, sizeof range);
            put_bytes(&search->draws, &(uint32_t){1}, sizeof(uint32_t));
            search->count++;
            search->widest_range = range > search->widest_range ? range : search->widest_range;
            search->combinations *= range;
        }
    }
}

static void warn(const draw_search *search, const char *cause) {
    char shown[DRAWS_SHOWN * sizeof "4294967295," + sizeof ",..."] = "";
    size_t length = 0;
    for (size_t i = 0; i < search->count && i < DRAWS_SHOWN; i++) {
        length += (size_t)snprintf(shown + length, sizeof shown - length, "%s%" PRIu32, i ? "," : "",
                                   ITEMS(search->draws, uint32_t)[i]);
    }
    bpki_report(search->draft->resolver->reporter, BPK_FINDING_UNDECODABLE, search->draft->name, 0,
                "a game cannot load the chart when #RANDOM draws %s%s: %s", shown,
                search->count > DRAWS_SHOWN ? ",..." : "", cause);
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
    uint32_t *draws = ITEMS(search->draws, uint32_t);
    for (size_t i = 0; i < search->count; i++) {
        if (draws[i]++ < ITEMS(search->ranges, uint32_t)[i]) {
            return;
        }
        draws[i] = 1;
    }
}

/* For too many combinations. The first trials give each line each of its values, and the rest mix them. */
static void step_through_some(draw_search *search, uint64_t trial) {
    for (size_t i = 0; i < search->count; i++) {
        uint64_t choice = trial;
        if (trial >= search->widest_range) {
            uint8_t place[8];
            store_little_endian(place, trial << 32 | i, sizeof place);
            choice = bpki_crc32(0, place, sizeof place) * 0x9E3779B97F4A7C15u >> 32;
        }
        ITEMS(search->draws, uint32_t)[i] = 1 + (uint32_t)(choice % ITEMS(search->ranges, uint32_t)[i]);
    }
}

bpk_result bpki_try_other_draws(const chart_draft *draft, const byte_buffer parts[PART_COUNT], bpk_error *error) {
    if (draft->records.controls.size == 0 || !time_could_overflow(&draft->records)) {
        return BPK_OK;
    }
    draw_search search = {.draft = draft, .input = bpki_draft_input(draft, parts)};
    list_ranges(&search);
    search.input.options.draws = ITEMS(search.draws, uint32_t);
    search.input.options.draw_count = search.count;
    uint64_t affordable = MIN_TRIALS + WORK_BUDGET / (MEASURE_COUNT + draft->object_count + draft->other_count);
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
    bpki_buffer_free(&search.ranges);
    bpki_buffer_free(&search.draws);
    return result;
}
