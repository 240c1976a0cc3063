/* The objects of each channel, and what a channel holds at a given time. */
#include <bmspack/playback.h>

#include "runtime/chart/build.h"
#include "runtime/chart/search.h"

#include <math.h>

/* The timeline fills the lists as it goes, so each gets room for all that could end up on its channel. */
bpk_result bpki_make_room_for_channels(chart_builder *builder) {
    bpk_chart *chart = builder->chart;
    const uint32_t *roles = builder->role_counts;
    uint32_t *counts = builder->channel_counts, total = 0;
    counts[CHANNEL_BAR] = roles[BPK_OBJECT_BAR];
    counts[CHANNEL_BGM] += roles[BPK_OBJECT_NOTE] + roles[ROLE_LONG_MARK];
    for (uint32_t column = 0; column < COLUMN_COUNT; column++) {
        counts[GROUP_NOTE * 36 + column] += counts[GROUP_LONG * 36 + column];
    }
    for (uint32_t channel = 0; channel < CHANNEL_COUNT; channel++) {
        chart->channel_start[channel] = chart->channel_end[channel] = total;
        total += counts[channel];
    }
    chart->by_channel = builder_allocate(builder, total, sizeof *chart->by_channel);
    return chart->by_channel ? BPK_OK : BPK_ERROR_MEMORY;
}

static object_list objects_of(const bpk_chart *chart, uint32_t channel) {
    uint32_t start = chart->channel_start[channel];
    return (object_list){chart->objects, chart->by_channel + start, chart->channel_end[channel] - start};
}

const bpk_object *bpk_chart_channel_object(const bpk_chart *chart, uint16_t channel, uint32_t index) {
    object_list list = channel < CHANNEL_COUNT ? objects_of(chart, channel) : (object_list){0};
    return index < list.count ? &list.objects[list.numbers[index]] : NULL;
}

const bpk_object *bpk_chart_lane_note(const bpk_chart *chart, uint32_t lane, uint32_t index) {
    return lane < chart->info.lane_count ? bpk_chart_channel_object(chart, chart->lane_channels[lane], index) : NULL;
}

static const bpk_object *latest_on(const bpk_chart *chart, uint32_t channel, int64_t time_us) {
    object_list list = objects_of(chart, channel);
    uint32_t due = count_due(&list, time_us);
    return due ? &list.objects[list.numbers[due - 1]] : NULL;
}

const bpk_object *bpk_chart_lane_sound(const bpk_chart *chart, uint32_t lane, int64_t time_us) {
    if (lane >= chart->info.lane_count) {
        return NULL;
    }
    uint16_t visible = chart->lane_channels[lane];
    uint16_t invisible = (uint16_t)(visible + (GROUP_INVISIBLE - GROUP_NOTE) * 36);
    /* On a tie the visible note wins, since that is the one being hit. */
    const bpk_object *note = latest_on(chart, visible, time_us), *hidden = latest_on(chart, invisible, time_us);
    if (note || hidden) {
        return !hidden || (note && note->count >= hidden->count) ? note : hidden;
    }
    note = bpk_chart_channel_object(chart, visible, 0);
    hidden = bpk_chart_channel_object(chart, invisible, 0);
    return !hidden || (note && note->count <= hidden->count) ? note : hidden;
}

static double distance_us(const bpk_object *note, int64_t time_us) {
    return note ? fabs((double)note->time_us - (double)time_us) : HUGE_VAL;
}

const bpk_object *bpk_chart_pressed_note(const bpk_chart *chart, uint32_t lane, int64_t time_us) {
    if (lane >= chart->info.lane_count) {
        return NULL;
    }
    object_list notes = objects_of(chart, chart->lane_channels[lane]);
    uint32_t due = count_due(&notes, time_us);
    const bpk_object *last = due ? bpk_chart_lane_note(chart, lane, due - 1) : NULL;
    const bpk_object *next = bpk_chart_lane_note(chart, lane, due);
    const bpk_object *nearest = distance_us(next, time_us) < distance_us(last, time_us) ? next : last;
    return distance_us(nearest, time_us) <= BPK_PRESS_REACH_US ? nearest : bpk_chart_lane_sound(chart, lane, time_us);
}

const bpk_image_slot *bpk_chart_image_at(const bpk_chart *chart, bpk_layer layer, int64_t time_us, int64_t *since_us) {
    static const uint16_t channels[] = {CHANNEL_BASE, CHANNEL_LAYER, CHANNEL_LAYER_2, CHANNEL_MISS};
    const bpk_object *object = (size_t)layer < COUNT_OF(channels) ? latest_on(chart, channels[layer], time_us) : NULL;
    if (since_us) {
        *since_us = object ? object->time_us : 0;
    }
    if (!object) {
        return layer == BPK_LAYER_MISS ? bpk_chart_image_slot(chart, 0) : NULL;
    }
    return bpk_chart_image_slot(chart, object->id);
}

uint8_t bpk_chart_opacity_at(const bpk_chart *chart, bpk_layer layer, int64_t time_us) {
    const bpk_object *object =
        (size_t)layer <= BPK_LAYER_MISS ? latest_on(chart, CHANNEL_OPACITY + (uint32_t)layer, time_us) : NULL;
    return (uint8_t)(object ? object->value : UINT8_MAX);
}
