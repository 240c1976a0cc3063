/* #LNTYPE 2: an unbroken run of slots is one long note. Each run becomes a head and an end, to be paired as usual. */
#include "runtime/chart/build.h"

/* Where the slot of this event stops. */
static chart_event end_of_slot(const chart_builder *builder, const chart_event *event) {
    chart_event end = *event;
    end.role = ROLE_RUN_END;
    if (event->measure == event->written_measure) {
        double slot_count = event->extra;
        double next_slot = (double)(uint64_t)(event->offset * slot_count / BPK_COUNTS_PER_MEASURE + 1.5);
        bool last = next_slot >= slot_count;
        end.offset = last ? 0 : BPK_COUNTS_PER_MEASURE * next_slot / slot_count;
        end.measure = last ? builder->moved_to[event->measure + 1] : event->measure;
    }
    end.written_measure = end.measure;
    return end;
}

bpk_result bpki_join_runs(chart_builder *builder) {
    if (!builder->long_notes_are_runs || builder->is_bmson) {
        return BPK_OK;
    }
    uint32_t count = builder->event_count;
    chart_event *events = builder->events = memmove(builder->chart->objects, builder->events, count * sizeof *events);
    chart_event *run_ends[COLUMN_COUNT] = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (events[i].role != ROLE_LONG_MARK) {
            continue;
        }
        chart_event end = end_of_slot(builder, &events[i]), **run_end = &run_ends[column_of(events[i].channel)];
        if (!*run_end || lies_before(*run_end, &events[i])) {
            *run_end = &events[builder->event_count++];
            **run_end = end;
        } else {
            events[i].role = ROLE_DROPPED;
            **run_end = lies_before(*run_end, &end) ? end : **run_end;
        }
    }
    bpki_sort_any_events(builder);
    return BPK_OK;
}
