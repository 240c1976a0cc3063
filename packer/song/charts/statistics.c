#include "packer/song/charts/statistics.h"

#include <bmspack/playback.h>

#include "chunkspec/base/array.h"
#include "chunkspec/records/summary.h"

#include <math.h>
#include <stdlib.h>

/* Counts the sounds that start before a time, going on from the last call. */
typedef struct sound_counter {
    uint32_t next_object, sounds;
} sound_counter;

static uint32_t sounds_before(const bpk_chart *chart, sound_counter *counter, int64_t time_us) {
    for (; counter->next_object < chart->info.object_count; counter->next_object++) {
        const bpk_object *object = &chart->objects[counter->next_object];
        if (object->time_us >= time_us) {
            break;
        }
        counter->sounds += object->kind <= BPK_OBJECT_LONG || object->kind == BPK_OBJECT_BGM;
    }
    return counter->sounds;
}

int64_t bpki_find_preview_start(const bpk_chart *chart) {
    sound_counter to_start = {0}, to_end = {0};
    int64_t best_us = 0;
    uint32_t most = 0;
    for (uint32_t i = 0; i < chart->info.bar_count; i++) {
        int64_t start_us = chart->bars[i].time_us, end_us = start_us + BPK_PREVIEW_US;
        if (end_us > chart->info.length_us) {
            break;
        }
        uint32_t sounds = sounds_before(chart, &to_end, end_us) - sounds_before(chart, &to_start, start_us);
        if (sounds > most) {
            most = sounds;
            best_us = start_us;
        }
    }
    return best_us;
}

#define SECOND_US 1000000

typedef struct tempo_count {
    double bpm;
    uint32_t notes;
} tempo_count;

typedef ARRAY(tempo_count) tempo_counts;

static bool is_note(const bpk_object *object) {
    return object->kind <= BPK_OBJECT_LONG && object->lane >= 0;
}

static bool has_judged_release(const bpk_object *note) {
    return note->kind == BPK_OBJECT_LONG && note->long_mode >= BPK_LONG_CN;
}

static void count_kinds(const bpk_chart *chart, bpk_chart_summary *summary) {
    for (uint32_t i = 0; i < chart->info.object_count; i++) {
        const bpk_object *object = &chart->objects[i];
        summary->mines += object->kind == BPK_OBJECT_MINE && object->lane >= 0;
        if (is_note(object)) {
            uint32_t judgements = 1u + has_judged_release(object);
            summary->long_notes += object->kind == BPK_OBJECT_LONG ? judgements : 0;
            summary->scratch_notes += chart->info.scratch_lanes >> object->lane & 1 ? judgements : 0;
        }
    }
}

static void count_at_tempo(tempo_counts *counts, double bpm) {
    if (counts->count > 0 && counts->items[counts->count - 1].bpm == bpm) {
        counts->items[counts->count - 1].notes++;
    } else {
        ARRAY_ADD(*counts, (tempo_count){bpm, 1});
    }
}

static int compare_tempos(const void *left, const void *right) {
    const tempo_count *a = left, *b = right;
    return (a->bpm > b->bpm) - (a->bpm < b->bpm);
}

/* Of two tempos with as many notes, the slower. */
static double tempo_of_most_notes(tempo_count *counts, size_t count) {
    qsort(counts, count, sizeof *counts, compare_tempos);
    tempo_count best = {0};
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && counts[i - 1].bpm == counts[i].bpm) {
            counts[i].notes += counts[i - 1].notes;
        }
        if (counts[i].notes > best.notes) {
            best = counts[i];
        }
    }
    return best.bpm;
}

static bpk_result find_main_bpm(const bpk_chart *chart, bpk_chart_summary *summary, bpk_error *error) {
    tempo_counts counts = {0};
    for (uint32_t i = 0; i < chart->info.object_count; i++) {
        const bpk_object *object = &chart->objects[i];
        if (is_note(object)) {
            count_at_tempo(&counts, bpk_chart_bpm_at(chart, object->time_us));
        }
        if (is_note(object) && has_judged_release(object)) {
            count_at_tempo(&counts, bpk_chart_bpm_at(chart, object->end_us));
        }
    }
    bool failed = counts.failed;
    summary->main_bpm = counts.count > 0 ? tempo_of_most_notes(counts.items, counts.count) : chart->info.bpm;
    ARRAY_FREE(counts);
    return failed ? FAIL_MEMORY(error) : BPK_OK;
}

static size_t second_of(int64_t time_us) {
    return time_us / SECOND_US < MAX_DENSITY_SECONDS ? (size_t)(time_us / SECOND_US) : MAX_DENSITY_SECONDS;
}

/* A long note counts in each second that it reaches into. */
static void draw_graph(const bpk_chart *chart, bpk_chart_summary *summary, byte_buffer *graph) {
    int32_t changes[MAX_DENSITY_SECONDS + 2] = {0};
    size_t second_count = 0;
    for (uint32_t i = 0; i < chart->info.object_count; i++) {
        const bpk_object *object = &chart->objects[i];
        if (is_note(object)) {
            size_t end = second_of(object->end_us) + 1;
            changes[second_of(object->time_us)]++;
            changes[end]--;
            second_count = end > second_count ? end : second_count;
        }
    }
    int32_t notes = 0;
    for (size_t second = 0; second < second_count && second < MAX_DENSITY_SECONDS; second++) {
        notes += changes[second];
        put_u8(graph, notes < UINT8_MAX ? (uint8_t)notes : UINT8_MAX);
        if ((uint32_t)notes > summary->peak_density) {
            summary->peak_density = (uint32_t)notes;
        }
    }
    summary->density = graph->data;
    summary->density_count = (uint32_t)graph->size;
}

bpk_result bpki_count_statistics(const bpk_chart *chart, bpk_chart_summary *summary, byte_buffer *graph,
                                 bpk_error *error) {
    summary->has_statistics = true;
    count_kinds(chart, summary);
    draw_graph(chart, summary, graph);
    summary->preview_start_us = bpki_find_preview_start(chart);
    return graph->failed ? FAIL_MEMORY(error) : find_main_bpm(chart, summary, error);
}
