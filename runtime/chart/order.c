/* Puts the events in order of position, keeping file order within one, and lets later lines replace earlier ones.
 *
 * Sorting is most of the work of loading a chart, so events are dealt into buckets by position: about two for each
 * event of a measure. Nearly every bucket then holds one position, and is in order already. */
#include "runtime/chart/build.h"

typedef struct measure_buckets {
    uint32_t first, count;
    double per_offset;
} measure_buckets;

static bool comes_after(const chart_event *a, const chart_event *b) {
    if (a->measure != b->measure) {
        return a->measure > b->measure;
    }
    return a->offset > b->offset || (a->offset == b->offset && a->written_measure > b->written_measure);
}

static void merge_sort(chart_event *events, chart_event *spare, size_t count) {
    if (count < 2) {
        return;
    }
    size_t half = count / 2;
    merge_sort(events, spare, half);
    merge_sort(events + half, spare, count - half);
    if (!comes_after(&events[half - 1], &events[half])) {
        return;
    }
    memcpy(spare, events, half * sizeof *events);
    for (size_t left = 0, right = half, out = 0; left < half; out++) {
        events[out] = right < count && comes_after(&spare[left], &events[right]) ? events[right++] : spare[left++];
    }
}

/* Returns how many buckets there are. */
static uint32_t plan_buckets(const chart_builder *builder, measure_buckets *measures, uint32_t measure_count) {
    double span = BPK_COUNTS_PER_MEASURE;
    for (uint32_t i = 0; i < builder->event_count; i++) {
        measures[builder->events[i].measure].count += 2;
        span = builder->events[i].offset > span ? builder->events[i].offset : span;
    }
    uint32_t total = 0;
    for (uint32_t i = 0; i < measure_count; i++) {
        measures[i].first = total;
        measures[i].per_offset = measures[i].count / span;
        total += measures[i].count + 1;
    }
    return total;
}

/* Each event's `link` is its bucket. Sorts the buckets that are out of order. */
static void sort_buckets(chart_event *events, chart_event *spare, uint32_t count, const uint32_t *ends) {
    for (uint32_t i = 1; i < count; i++) {
        if (comes_after(&events[i - 1], &events[i])) {
            uint32_t bucket = events[i].link, start = bucket ? ends[bucket - 1] : 0;
            merge_sort(events + start, spare, ends[bucket] - start);
            i = ends[bucket];
        }
    }
}

bpk_result bpki_sort_events(chart_builder *builder) {
    const memory_heap *heap = &builder->chart->heap;
    measure_buckets measures[MEASURE_COUNT + 1] = {0};
    uint32_t bucket_count = plan_buckets(builder, measures, COUNT_OF(measures)), count = builder->event_count;
    chart_event *events = builder->events, *sorted = builder_allocate(builder, count, sizeof *sorted);
    uint32_t *next = sorted ? bpki_allocate_zeroed(heap, bucket_count + 1ull, sizeof *next, builder->error) : NULL;
    if (!next) {
        bpki_release(heap, sorted);
        return BPK_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < count; i++) {
        const measure_buckets *measure = &measures[events[i].measure];
        events[i].link = measure->first + (uint32_t)(events[i].offset * measure->per_offset);
        next[events[i].link + 1]++;
    }
    for (uint32_t bucket = 1; bucket < bucket_count; bucket++) {
        next[bucket] += next[bucket - 1];
    }
    for (uint32_t i = 0; i < count; i++) {
        sorted[next[events[i].link]++] = events[i];
    }
    sort_buckets(sorted, events, count, next);
    bpki_release(heap, next);
    bpki_release(heap, events);
    builder->events = sorted;
    return BPK_OK;
}

bpk_result bpki_merge_events(chart_builder *builder) {
    const uint32_t never_merged = 1u << BPK_OBJECT_BGM | 1u << BPK_OBJECT_BAR | 1u << ROLE_PAUSE | 1u << ROLE_LAYERED;
    uint32_t latest[CHANNEL_COUNT + 1] = {0}; /* an event's number plus 1 */
    chart_event *events = builder->events;
    for (uint32_t i = 0, place_start = 0; i < builder->event_count; i++) {
        place_start = same_place(&events[place_start], &events[i]) ? place_start : i;
        if (never_merged >> events[i].role & 1) {
            continue;
        }
        uint32_t *earlier = &latest[events[i].channel == CHANNEL_TEMPO_ID ? CHANNEL_TEMPO : events[i].channel];
        if (*earlier > place_start) {
            events[*earlier - 1].role = ROLE_DROPPED;
        }
        *earlier = i + 1;
    }
    return BPK_OK;
}
