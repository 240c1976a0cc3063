/* Finding what is on screen. Scroll may run backwards and long notes may be long, so positions are in no order; a
 * tree of the ranges that runs of objects reach lets the search skip nearly all of them. */
#include <bmspack/playback.h>

#include "runtime/chart/build.h"

#include <math.h>

#define OBJECTS_PER_LEAF 16u

static position_range join(position_range a, position_range b) {
    return (position_range){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

static position_range reach_of(const bpk_object *object) {
    position_range head = {object->position, object->position}, tail = {object->end_position, object->end_position};
    return join(head, tail);
}

static bool is_drawn(const bpk_object *object) {
    return object->kind <= BPK_OBJECT_MINE || object->kind == BPK_OBJECT_BAR;
}

bpk_result bpki_index_positions(chart_builder *builder) {
    bpk_chart *chart = builder->chart;
    uint32_t count = chart->info.object_count, leaves = 1;
    while (leaves * OBJECTS_PER_LEAF < count) {
        leaves *= 2;
    }
    position_range *tree = chart->window_tree = builder_allocate(builder, 2ull * leaves, sizeof *tree);
    if (!tree) {
        return BPK_ERROR_MEMORY;
    }
    chart->window_leaves = leaves;
    for (uint32_t leaf = 0, i = 0; leaf < leaves; leaf++) {
        position_range range = {INFINITY, -INFINITY};
        for (; i < count && i < (leaf + 1) * OBJECTS_PER_LEAF; i++) {
            range = join(range, reach_of(&chart->objects[i]));
        }
        tree[leaves + leaf] = range;
    }
    for (size_t node = leaves - 1; node > 0; node--) {
        tree[node] = join(tree[2 * node], tree[2 * node + 1]);
    }
    return BPK_OK;
}

typedef struct window_search {
    position_range window;
    const bpk_object **found;
    size_t capacity, count;
} window_search;

static bool overlaps(position_range a, position_range b) {
    return a.low <= b.high && a.high >= b.low;
}

static void search_node(const bpk_chart *chart, uint32_t node, window_search *search) {
    if (!overlaps(chart->window_tree[node], search->window)) {
        return;
    }
    if (node < chart->window_leaves) {
        search_node(chart, 2 * node, search);
        search_node(chart, 2 * node + 1, search);
        return;
    }
    uint32_t first = (node - chart->window_leaves) * OBJECTS_PER_LEAF;
    for (uint32_t i = first; i < first + OBJECTS_PER_LEAF && i < chart->info.object_count; i++) {
        const bpk_object *object = &chart->objects[i];
        if (is_drawn(object) && overlaps(reach_of(object), search->window) && search->count++ < search->capacity) {
            search->found[search->count - 1] = object;
        }
    }
}

size_t bpk_chart_window(const bpk_chart *chart, double from, double to, const bpk_object **objects, size_t capacity) {
    window_search search = {{from < to ? from : to, from < to ? to : from}, objects, capacity, 0};
    search_node(chart, 1, &search);
    return search.count;
}
