/* The objects of each channel, and what a channel holds at a given time. */
#include <bmspack/playback.h>

#include "runtime/chart/build.h"
#include "runtime/chart/search.h"

bpk_result bpki_index_channels(chart_builder *builder) {
    bpk_chart *chart = builder->chart;
    chart->by_channel = builder_allocate(builder, chart->info.object_count, sizeof *chart->by_channel);
    if (!chart->by_channel) {
        return BPK_ERROR_MEMORY;
    }
    uint32_t *start = chart->channel_start, count = chart->info.object_count;
    /* The timeline has left each channel's count in its start. */
    for (uint32_t channel = 0, sum = 0; channel <= CHANNEL_COUNT; channel++) {
        start[channel] = sum += start[channel];
    }
    for (uint32_t i = count; i-- > 0;) {
        chart->by_channel[--start[chart->objects[i].channel]] = i;
    }
    return BPK_OK;
}

static object_list objects_of(const bpk_chart *chart, uint32_t channel) {
    const uint32_t *start = &chart->channel_start[channel];
    return (object_list){chart->objects, chart->by_channel + start[0], start[1] - start[0]};
}

const bpk_object *bpk_chart_channel_object(const bpk_chart *chart, uint16_t channel, uint32_t index) {
    object_list list = channel < CHANNEL_COUNT ? objects_of(chart, channel) : (object_list){0};
    return index < list.count ? &list.objects[list.numbers[index]] : NULL;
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
