/* Walks the events in order, giving each its time, and fills the object, bar and timing tables. */
#include "runtime/chart/build.h"

#include <math.h>

#define DEFAULT_BPM 130

typedef struct chart_place {
    double offset, time_us, count, position;
} chart_place;

/* The changes at the current position. They take effect once everything there has its time. */
typedef struct timing_changes {
    bool any;
    double bpm, scroll, stop_192ths, pause_ms;
} timing_changes;

typedef struct timeline {
    chart_builder *builder;
    bpk_chart *chart;
    uint32_t measure;
    double measure_count; /* where the measure starts */
    /* Times are taken from the last bar line or change, not from the start, so that a tiny measure late in a long chart
     * keeps its precision. */
    chart_place anchor, here;
    int64_t here_us;
    double us_per_count, beats_per_count;
    timing_changes changes;
    bpk_object *next_layered;
    bpk_object *held[COLUMN_COUNT]; /* the latest long note of each column */
    bpk_object *last_sound;
    uint32_t chosen_releases; /* what the player's choice of a long-note mode adds to the notes */
} timeline;

static chart_place place_at(const timeline *walk, double offset) {
    double scale = walk->builder->scales[walk->measure], counts = (offset - walk->anchor.offset) * scale;
    return (chart_place){offset, walk->anchor.time_us + counts * walk->us_per_count,
                         walk->measure_count + offset * scale, walk->anchor.position + counts * walk->beats_per_count};
}

static void move_to(timeline *walk, const chart_event *event) {
    for (; walk->measure < event->measure; walk->measure++) {
        walk->anchor = place_at(walk, BPK_COUNTS_PER_MEASURE);
        walk->anchor.offset = 0;
        walk->measure_count = walk->anchor.count;
    }
    walk->here = place_at(walk, event->offset);
    walk->here_us = round_time(walk->here.time_us);
}

static void apply_changes(timeline *walk) {
    bpk_chart_info *info = &walk->chart->info;
    timing_changes *changes = &walk->changes;
    walk->us_per_count = microseconds_per_count(changes->bpm);
    walk->beats_per_count = changes->scroll / COUNTS_PER_BEAT;
    double stop_us =
        changes->stop_192ths * (BPK_COUNTS_PER_MEASURE / 192.0) * walk->us_per_count + changes->pause_ms * 1000;
    const chart_place *here = &walk->here;
    walk->chart->timing[info->timing_count++] =
        (timing_point){{walk->here_us, round_time(stop_us), here->count, here->position, changes->bpm, changes->scroll},
                       here->time_us,
                       stop_us};
    if (info->timing_count == 1) {
        info->min_bpm = info->max_bpm = info->bpm = info->bpm > 0 ? info->bpm : changes->bpm;
    }
    info->min_bpm = fmin(info->min_bpm, changes->bpm);
    info->max_bpm = fmax(info->max_bpm, changes->bpm);
    walk->anchor = *here;
    walk->anchor.time_us += stop_us;
    *changes = (timing_changes){.bpm = changes->bpm, .scroll = changes->scroll};
}

static void note_change(timeline *walk, const chart_event *event) {
    const number_list *table = &walk->builder->tables[TABLE_BPM + event->role - ROLE_TEMPO];
    double number = event->channel == CHANNEL_TEMPO ? event->id : table->numbers[event->id];
    timing_changes *changes = &walk->changes;
    changes->any |= event->role != ROLE_SPEED;
    switch (event->role) {
    case ROLE_TEMPO:
        changes->bpm = number;
        break;
    case ROLE_STOP:
        changes->stop_192ths = number;
        break;
    case ROLE_PAUSE:
        changes->pause_ms += number;
        break;
    case ROLE_SCROLL:
        changes->scroll = number;
        break;
    default:
        walk->chart->speeds[walk->chart->speed_count++] = (speed_point){walk->here.count, number};
    }
}

static void add_bar(timeline *walk, const chart_event *event, bpk_object *object) {
    bpk_chart *chart = walk->chart;
    bpk_bar *bar = &chart->bars[object->id = chart->info.bar_count++];
    *bar = (bpk_bar){.time_us = object->time_us, .count = object->count};
    if (object->id > 0 && walk->builder->is_bmson) {
        bar[-1].length = bar->count - bar[-1].count;
        bar[-1].scale = bar[-1].length / BPK_COUNTS_PER_MEASURE;
    } else if (object->id > 0) {
        bar[-1].scale = walk->builder->scales[event->written_measure - 1];
        bar[-1].length = bar[-1].scale * BPK_COUNTS_PER_MEASURE;
    }
}

/* Returns false if the object has to go. */
static bool put_on_lane(timeline *walk, const chart_event *event, bpk_object *object) {
    const chart_builder *builder = walk->builder;
    bpk_chart_info *info = &walk->chart->info;
    bool playable = event->role <= BPK_OBJECT_LONG;
    object->lane = builder->lane_of_column[column_of(event->channel)];
    if (object->lane < 0) {
        report_repair(builder, event->line,
                      playable ? "a note on a channel with no lane is moved to the background"
                               : "a mine or invisible note on a channel with no lane is dropped");
        object->kind = BPK_OBJECT_BGM;
        object->channel = CHANNEL_BGM;
        return playable;
    }
    info->total_notes += playable;
    if (event->role == BPK_OBJECT_LONG) {
        bool has_own_mode = builder->is_bmson && event->extra >= BPK_LONG_LN && event->extra <= BPK_LONG_HCN;
        object->long_mode = (uint8_t)(has_own_mode ? event->extra : info->long_mode);
        object->channel = info->lane_channels[object->lane];
        if (object->long_mode == BPK_LONG_PLAYER_CHOOSES) {
            object->long_mode = (uint8_t)builder->input->options.long_mode;
            walk->chosen_releases += object->long_mode >= BPK_LONG_CN;
        }
        walk->held[column_of(event->channel)] = object;
        info->total_notes += object->long_mode >= BPK_LONG_CN;
    } else if (event->role == BPK_OBJECT_MINE) {
        object->value = builder->is_bmson ? (float)event->extra / 1000 : (float)event->id;
        object->id = builder->is_bmson ? event->id : 0;
    }
    return true;
}

static void add_object(timeline *walk, const chart_event *event) {
    bpk_chart *chart = walk->chart;
    const chart_place *here = &walk->here;
    int64_t time_us = walk->here_us;
    bpk_object *object = &chart->objects[chart->info.object_count];
    *object = (bpk_object){.time_us = time_us,
                           .end_us = time_us,
                           .count = here->count,
                           .end_count = here->count,
                           .position = here->position,
                           .end_position = here->position,
                           .id = event->id,
                           .channel = event->role == BPK_OBJECT_BGM ? CHANNEL_BGM : event->channel,
                           .lane = -1,
                           .kind = event->role};
    if (event->role <= BPK_OBJECT_INVISIBLE) {
        if (!put_on_lane(walk, event, object)) {
            return;
        }
        walk->last_sound = object;
    } else if (event->role == BPK_OBJECT_BAR) {
        add_bar(walk, event, object);
    } else if (event->role == BPK_OBJECT_OTHER && channel_is_opacity_or_volume(event->channel)) {
        object->value = event->id < 255 ? (float)event->id : 255;
    }
    chart->by_channel[chart->channel_end[object->channel]++] = chart->info.object_count++;
}

static void end_long_note(const timeline *walk, const chart_event *tail) {
    bpk_object *object = walk->held[column_of(tail->channel)];
    if (object) {
        object->end_us = walk->here_us;
        object->end_count = walk->here.count;
        object->end_position = walk->here.position;
        object->end_id = tail->id != object->id ? tail->id : 0;
    }
}

static void add_layered_sound(timeline *walk, const chart_event *event) {
    if (walk->last_sound) {
        bpk_object *layered = walk->next_layered++;
        *layered = *walk->last_sound;
        layered->id = event->id;
        walk->last_sound->layered = layered;
        walk->last_sound = layered;
    }
}

static void take_event(timeline *walk, const chart_event *event) {
    if (event->role < ROLE_TEMPO) {
        add_object(walk, event);
    } else if (event->role <= ROLE_SPEED) {
        note_change(walk, event);
    } else if (event->role == ROLE_TAIL) {
        end_long_note(walk, event);
    } else if (event->role == ROLE_LAYERED) {
        add_layered_sound(walk, event);
    }
}

static bool allocate_tables(const chart_builder *builder) {
    bpk_chart *chart = builder->chart;
    const uint32_t *counts = builder->role_counts;
    uint64_t changes = 1ull + counts[ROLE_TEMPO] + counts[ROLE_STOP] + counts[ROLE_PAUSE] + counts[ROLE_SCROLL];
    chart->layered = builder_allocate(builder, counts[ROLE_LAYERED], sizeof *chart->layered);
    chart->bars = builder_allocate(builder, counts[BPK_OBJECT_BAR], sizeof *chart->bars);
    chart->timing = builder_allocate(builder, changes, sizeof *chart->timing);
    chart->speeds = builder_allocate(builder, counts[ROLE_SPEED], sizeof *chart->speeds);
    return chart->layered && chart->bars && chart->timing && chart->speeds;
}

static bool is_keyboard(bpk_mode mode) {
    return mode == BPK_MODE_24K || mode == BPK_MODE_48K;
}

double bpki_default_total(bpk_mode mode, uint32_t total_notes) {
    double notes = total_notes;
    if (is_keyboard(mode)) {
        return fmax(300, 7.605 * (notes + 100) / (0.01 * notes + 6.5));
    }
    return fmax(260, 7.605 * notes / (0.01 * notes + 6.5));
}

static void settle_total(const timeline *walk) {
    bpk_chart_info *info = &walk->chart->info;
    double default_total = bpki_default_total(info->mode, info->total_notes);
    if (info->total == 0) {
        info->total = default_total * walk->builder->total_percent / 100;
    } else if (is_keyboard(info->mode)) {
        /* Only bmson has these modes. A pack stores its share of the default worked out, for no choice of mode. */
        info->total *= default_total / bpki_default_total(info->mode, info->total_notes - walk->chosen_releases);
    }
}

static bpk_result finish(const timeline *walk) {
    bpk_chart_info *info = &walk->chart->info;
    if (info->bar_count == 0) {
        return FAIL_RECORDS(walk->builder->error);
    }
    /* The walk has stopped at the closing bar, or at whatever lies after it. */
    double end_us = place_at(walk, walk->here.offset).time_us + BPK_COUNTS_PER_MEASURE * walk->us_per_count;
    if (!(end_us < MAX_TIME_US) || !isfinite(walk->here.count) || !isfinite(walk->here.position)) {
        return FAIL(walk->builder->error, BPK_ERROR_LIMIT,
                    "the chart's time overflows: look for a tiny BPM, or a huge stop, scroll or measure length");
    }
    info->length_us = walk->chart->bars[info->bar_count - 1].time_us;
    info->end_us = round_time(end_us);
    if (info->long_mode == BPK_LONG_PLAYER_CHOOSES) {
        info->long_mode = walk->builder->input->options.long_mode;
    }
    settle_total(walk);
    return BPK_OK;
}

bpk_result bpki_walk_timeline(chart_builder *builder) {
    if (!allocate_tables(builder)) {
        return BPK_ERROR_MEMORY;
    }
    bpk_chart *chart = builder->chart;
    timeline walk = {.builder = builder,
                     .chart = chart,
                     .measure = builder->moved_to[0],
                     .changes = {.any = true, .bpm = chart->info.bpm > 0 ? chart->info.bpm : DEFAULT_BPM, .scroll = 1},
                     .next_layered = chart->layered};
    bool has_moved = false;
    for (uint32_t i = 0; i < builder->event_count; i++) {
        const chart_event *event = &builder->events[i];
        has_moved |= event->starts_place;
        if (event->role == ROLE_PAUSE && event->written_measure > builder->last_measure) {
            report_repair(builder, event->line, "a #STP after the last measure is ignored");
            continue;
        }
        if (has_moved && (event->offset > 0 || event->measure != walk.measure)) {
            if (walk.changes.any) {
                apply_changes(&walk);
            }
            move_to(&walk, event);
        }
        has_moved = false;
        take_event(&walk, event);
    }
    if (walk.changes.any) {
        apply_changes(&walk);
    }
    return finish(&walk);
}

const bpk_bar *bpk_chart_bar(const bpk_chart *chart, uint32_t index) {
    return index < chart->info.bar_count ? &chart->bars[index] : NULL;
}

const bpk_timing *bpk_chart_timing(const bpk_chart *chart, uint32_t index) {
    return index < chart->info.timing_count ? &chart->timing[index].shown : NULL;
}

const bpk_object *bpk_chart_object(const bpk_chart *chart, uint32_t index) {
    return index < chart->info.object_count ? &chart->objects[index] : NULL;
}
