/* The binary search behind every question about a moment of a chart. */
#ifndef BPKI_SEARCH_H
#define BPKI_SEARCH_H

#include "runtime/chart/chart.h"

/* How many of `count` items lie at or before `key`, given that `reached` holds for the first ones only. */
static inline uint32_t count_reached(const void *items, uint32_t count, const void *key,
                                     bool (*reached)(const void *items, uint32_t index, const void *key)) {
    uint32_t low = 0;
    while (low < count) {
        uint32_t middle = low + (count - low) / 2;
        if (reached(items, middle, key)) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

/* Some of a chart's objects, by number and in order. */
typedef struct object_list {
    const bpk_object *objects;
    const uint32_t *numbers;
    uint32_t count;
} object_list;

static inline bool object_is_due(const void *items, uint32_t index, const void *time_us) {
    const object_list *list = items;
    return list->objects[list->numbers[index]].time_us <= *(const int64_t *)time_us;
}

static inline uint32_t count_due(const object_list *list, int64_t time_us) {
    return count_reached(list, list->count, &time_us, object_is_due);
}

#endif
