/* Puts the events in order of position, keeping file order within one, and lets later lines replace earlier ones.
 *
 * Sorting is much of the work of loading a chart, so events are dealt into buckets by position, one for each event of
 * a measure. Nearly every bucket then holds one position, and is in order already. */
#include "runtime/chart/build.h"

/* The events lie at the start of the chart's objects, which are not filled yet, and the sort borrows the room after
 * them. Each array has one number for each event, but for `starts`. */
typedef struct sort_room {
    uint32_t *order;   /* event numbers, which is the result; the sorted events are then written past it */
    uint32_t *buckets; /* by event */
    uint32_t *spare;
    uint32_t *starts; /* by bucket: there is one for each event and each measure, and the objects have room for both */
} sort_room;

_Static_assert(sizeof(bpk_object) >= sizeof(chart_event) + 4 * sizeof(uint32_t), "the sort's room fits in the objects");

static sort_room room_after_events(const chart_builder *builder) {
    uint32_t count = builder->event_count, *first = (uint32_t *)(void *)(builder->events + count);
    return (sort_room){
        .order = first, .buckets = first + count, .spare = first + 2 * count, .starts = first + 3 * count};
}

static bool comes_after(const chart_event *a, const chart_event *b) {
    return same_place(a, b) ? a->written_measure > b->written_measure : lies_before(b, a);
}

/* Sorts event numbers. Stable, and quick on runs that are in order. */
static void merge_sort(const chart_event *events, uint32_t *order, uint32_t *spare, size_t count) {
    if (count < 2) {
        return;
    }
    size_t half = count / 2;
    merge_sort(events, order, spare, half);
    merge_sort(events, order + half, spare, count - half);
    if (!comes_after(&events[order[half - 1]], &events[order[half]])) {
        return;
    }
    memcpy(spare, order, half * sizeof *order);
    for (size_t left = 0, right = half, out = 0; left < half; out++) {
        order[out] =
            right < count && comes_after(&events[spare[left]], &events[order[right]]) ? order[right++] : spare[left++];
    }
}

/* Returns how many buckets there are. */
static uint32_t choose_buckets(const chart_builder *builder, uint32_t *buckets) {
    struct {
        uint32_t first;
        double per_offset;
    } measures[MEASURE_COUNT + 1];
    uint32_t total = 0, last = builder->moved_to[builder->last_measure + 1];
    for (uint32_t i = 0; i <= last; i++) {
        measures[i].first = total;
        measures[i].per_offset = builder->measure_counts[i] / builder->highest_offset;
        total += builder->measure_counts[i] + 1;
    }
    for (uint32_t i = 0, count = builder->event_count; i < count; i++) {
        const chart_event *event = &builder->events[i];
        /* Only a #STP can lie past the closing bar. */
        buckets[i] = event->measure > last ? total
                                           : measures[event->measure].first +
                                                 (uint32_t)(event->offset * measures[event->measure].per_offset);
    }
    return total + 1;
}

/* Fills `order`, and `starts` with where each bucket starts in it, and after those where the last one ends. */
static void deal(const uint32_t *buckets, uint32_t count, uint32_t *starts, uint32_t bucket_count, uint32_t *ranks,
                 uint32_t *order) {
    memset(starts, 0, (bucket_count + 1) * sizeof *starts);
    for (uint32_t i = 0; i < count; i++) {
        ranks[i] = starts[buckets[i]]++;
    }
    for (uint32_t bucket = 0, start = 0; bucket <= bucket_count; bucket++) {
        uint32_t size = starts[bucket];
        starts[bucket] = start;
        start += size;
    }
    /* Apart, so that no read has to wait to learn where an earlier write went. */
    for (uint32_t i = 0; i < count; i++) {
        ranks[i] += starts[buckets[i]];
    }
    for (uint32_t i = 0; i < count; i++) {
        order[ranks[i]] = i;
    }
}

static void finish_buckets(const chart_event *events, uint32_t count, const uint32_t *buckets, const uint32_t *starts,
                           uint32_t *order, uint32_t *spare) {
    for (uint32_t i = 1; i < count; i++) {
        const chart_event *a = &events[order[i - 1]], *b = &events[order[i]];
        /* Without branches, since nearly all pairs are in order and yet differ in unpredictable ways. */
        if ((a->measure >= b->measure) & ((a->offset > b->offset) | (a->written_measure > b->written_measure)) &&
            comes_after(a, b)) {
            const uint32_t *bounds = &starts[buckets[order[i]]];
            merge_sort(events, order + bounds[0], spare, bounds[1] - bounds[0]);
            i = bounds[1];
        }
    }
}

static void put_in_order(chart_builder *builder, const uint32_t *order) {
    const chart_event *events = builder->events;
    chart_event *sorted =
        (chart_event *)(void *)(builder->chart->objects + builder->event_count + 1) - builder->event_count;
    const chart_event *previous = &(chart_event){.offset = -1};
    for (uint32_t i = 0, count = builder->event_count; i < count; i++) {
        const chart_event *event = &events[order[i]];
        sorted[i] = *event;
        sorted[i].starts_place = (event->offset != previous->offset) | (event->measure != previous->measure);
        previous = event;
    }
    builder->events = sorted;
}

static void merge_events(chart_event *events, uint32_t count) {
    const uint32_t never_merged = 1u << BPK_OBJECT_BGM | 1u << BPK_OBJECT_BAR | 1u << ROLE_PAUSE | 1u << ROLE_LAYERED;
    uint32_t latest[CHANNEL_COUNT + 1] = {0}; /* an event's number plus 1 */
    for (uint32_t i = 0, place_start = 0; i < count; i++) {
        place_start = events[i].starts_place ? i : place_start;
        if (never_merged >> events[i].role & 1) {
            continue;
        }
        uint32_t *earlier = &latest[merging_channel(events[i].channel)];
        if (*earlier > place_start) {
            events[*earlier - 1].role = ROLE_DROPPED;
        }
        *earlier = i + 1;
    }
}

bpk_result bpki_sort_and_merge(chart_builder *builder) {
    uint32_t count = builder->event_count;
    sort_room room = room_after_events(builder);
    deal(room.buckets, count, room.starts, choose_buckets(builder, room.buckets), room.spare, room.order);
    finish_buckets(builder->events, count, room.buckets, room.starts, room.order, room.spare);
    put_in_order(builder, room.order);
    if (builder->lines_may_overlap || builder->is_bmson) {
        merge_events(builder->events, count);
    }
    return BPK_OK;
}

void bpki_sort_any_events(chart_builder *builder) {
    sort_room room = room_after_events(builder);
    for (uint32_t i = 0; i < builder->event_count; i++) {
        room.order[i] = i;
    }
    merge_sort(builder->events, room.order, room.spare, builder->event_count);
    put_in_order(builder, room.order);
}
