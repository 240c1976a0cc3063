/* The rules about notes. Each speaks once for a chart, of the earliest slip. */
#include "packer/review/checklist/rules.h"

#include <bmspack/playback.h>

#include "packer/encode/digest.h"

#define LEAD_IN_US 500000
/* So many notes without one sound among them are no oversight. */
#define KEYSOUNDLESS_NOTES 100u
/* No hand presses a key again so soon. */
#define LEAST_GAP_US 10000

static bool is_playable(const bpk_object *object) {
    return object->kind <= BPK_OBJECT_LONG && object->lane >= 0;
}

static unsigned measure_of(const drawn_chart *chart, const bpk_object *note) {
    return bpk_chart_bar_at(chart->built, note->time_us);
}

/* A bmson channel always has slots, but may name no file. Its slots are numbered in the order of the outline. */
static bool has_sound(const drawn_chart *chart, const bpk_object *note, const written_slot *first_sound) {
    if (!chart->is_bmson) {
        return bpk_chart_sound_slot(chart->built, note->id) != NULL;
    }
    for (const bpk_object *sound = note; sound; sound = sound->layered) {
        if (*written_name(chart->outline, &first_sound[sound->id - 1])) {
            return true;
        }
    }
    return false;
}

static const written_slot *first_sound_slot(const chart_outline *outline) {
    for (size_t i = 0; i < outline->slots.count; i++) {
        if (outline->slots.items[i].kind == SLOT_SOUND) {
            return &outline->slots.items[i];
        }
    }
    return NULL;
}

void bpki_check_silent_notes(const drawn_chart *chart, advice_list *list) {
    const written_slot *first_sound = first_sound_slot(chart->outline);
    const bpk_object *first = NULL;
    uint64_t count = 0;
    bool has_keysound = false, has_background = false;
    for (uint32_t i = 0; i < chart->built->info.object_count; i++) {
        const bpk_object *note = &chart->built->objects[i];
        has_background |= note->kind == BPK_OBJECT_BGM;
        if (!is_playable(note)) {
            continue;
        }
        if (first_sound && has_sound(chart, note, first_sound)) {
            has_keysound = true;
        } else if (count++ == 0) {
            first = note;
        }
    }
    /* Some charts are played along to one recording. */
    if (has_background && !has_keysound && count >= KEYSOUNDLESS_NOTES) {
        return;
    }
    if (first && chart->is_bmson) {
        bpki_advise(list, chart->name, 0, count, "a note in measure %u is in a sound channel without a name%s",
                    measure_of(chart, first), bpki_and_more(count).text);
    } else if (first) {
        bpki_advise(list, chart->name, bpki_line_of_note(chart, first), count, "a note in measure %u has no #WAV%s%s%s",
                    measure_of(chart, first), bpki_id_text(first->id, chart->built->info.id_base).text, chart->when,
                    bpki_and_more(count).text);
    }
}

void bpki_check_first_note(const drawn_chart *chart, advice_list *list) {
    for (uint32_t i = 0; i < chart->built->info.object_count; i++) {
        const bpk_object *note = &chart->built->objects[i];
        if (!is_playable(note)) {
            continue;
        }
        if (note->time_us < LEAD_IN_US) {
            bpki_advise(list, chart->name, bpki_line_of_note(chart, note), 1,
                        "the first note comes %.2f seconds after the start%s", (double)note->time_us / 1e6,
                        chart->when);
        }
        return;
    }
}

typedef struct overlaps {
    uint64_t count;
    /* Of the earliest. */
    double at;
    uint32_t line, measure;
    const char *how;
    const bpk_object *note; /* if its line has yet to be looked up */
} overlaps;

static void add_overlap(overlaps *found, overlaps one) {
    one.count = ++found->count;
    if (found->count == 1 || one.at < found->at) {
        *found = one;
    }
}

/* The builder lets the later line replace the earlier without a word, since overlaying lines is normal practice. */
static void find_replaced(const drawn_chart *chart, overlaps *found) {
    const written_note *notes = chart->notes.items;
    for (size_t i = 1; i < chart->notes.count; i++) {
        const written_note *note = &notes[i], *before = &notes[i - 1];
        bool is_same_place = note->lane == before->lane && note->count == before->count;
        if (is_same_place) {
            add_overlap(found, (overlaps){.at = note->count,
                                          .line = note->line,
                                          .measure = note->measure,
                                          .how = "lies on another of its lane"});
        }
    }
}

/* The builder has moved these to the background. `next` is the first written note that may lie in this lane's long
 * notes. */
static void find_covered(const drawn_chart *chart, const bpk_object *held, size_t *next, overlaps *found) {
    const written_note *notes = chart->notes.items;
    size_t count = chart->notes.count;
    for (; *next < count && notes[*next].lane <= held->lane; ++*next) {
        const written_note *note = &notes[*next];
        if (note->lane < held->lane || note->count <= held->count + SAME_COUNT) {
            continue;
        }
        if (note->count >= held->end_count - SAME_COUNT) {
            break;
        }
        if (!note->is_long_mark) {
            add_overlap(found, (overlaps){.at = note->count,
                                          .line = note->line,
                                          .measure = note->measure,
                                          .how = "lies inside a long note"});
        }
    }
}

void bpki_check_overlaps(const drawn_chart *chart, advice_list *list) {
    overlaps found = {0};
    find_replaced(chart, &found);
    const bpk_object *latest[MAX_LANES] = {0};
    size_t next_written[MAX_LANES] = {0};
    for (uint32_t i = 0; i < chart->built->info.object_count; i++) {
        const bpk_object *note = &chart->built->objects[i];
        if (!is_playable(note)) {
            continue;
        }
        const bpk_object *before = latest[note->lane];
        if (before && note->time_us - before->time_us < LEAST_GAP_US) {
            add_overlap(&found, (overlaps){.at = note->count,
                                           .measure = measure_of(chart, note),
                                           .how = "comes under 10 ms after another of its lane",
                                           .note = note});
        }
        if (note->kind == BPK_OBJECT_LONG) {
            find_covered(chart, note, &next_written[note->lane], &found);
        }
        latest[note->lane] = note;
    }
    if (found.count > 0) {
        bpki_advise(list, chart->name, found.note ? bpki_line_of_note(chart, found.note) : found.line, found.count,
                    "a note in measure %u %s%s%s", (unsigned)found.measure, found.how, chart->when,
                    bpki_and_more(found.count).text);
    }
}

/* ---- A chart that has been saved twice, even with other line ends, comments or encoding. */

static void add_value(running_digest *digest, const void *value, size_t size) {
    digest_add(digest, cursor_over(value, size));
}

static void add_play(running_digest *digest, const bpk_chart *chart) {
    for (uint32_t i = 0; i < chart->info.object_count; i++) {
        for (const bpk_object *object = &chart->objects[i]; object; object = object->layered) {
            const int64_t whole[] = {object->time_us, object->end_us,  object->id,       object->end_id,
                                     object->kind,    object->channel, object->long_mode};
            const double fractional[] = {object->position, object->value};
            add_value(digest, whole, sizeof whole);
            add_value(digest, fractional, sizeof fractional);
        }
    }
    add_value(digest, chart->speeds, chart->speed_count * sizeof *chart->speeds);
}

/* One draw says nothing of the other branches, so there the bytes have to be the same. */
static bool digest_chart(const song_plan *plan, const compiled_chart *compiled, uint8_t out[DIGEST_SIZE]) {
    if (compiled->summary.draw_count > 0) {
        memcpy(out, compiled->summary.sha256, DIGEST_SIZE);
        return true;
    }
    chart_input input = bpki_compiled_input(compiled, plan->file_count, (bpk_chart_options){0});
    bpk_chart *chart;
    if (bpki_chart_build(&input, NULL, &chart, NULL) != BPK_OK) {
        return false;
    }
    running_digest digest = digest_start();
    digest_add(&digest, input.parts[PART_HEADERS]);
    digest_add(&digest, input.parts[PART_SLOTS]);
    digest_add(&digest, buffer_cursor(&compiled->outline.names));
    add_play(&digest, chart);
    digest_finish(&digest, out);
    bpk_chart_close(chart);
    return true;
}

void bpki_check_duplicates(const song_plan *plan, advice_list *list) {
    lookup_table first_with = {0};
    for (uint32_t i = 0; i < plan->summary.song.chart_count && !list->failed; i++) {
        uint8_t digest[DIGEST_SIZE] = {0};
        list->failed |= !digest_chart(plan, plan->files[i].chart, digest);
        uint32_t first = bpki_table_add(&first_with, digest, sizeof digest, i);
        list->failed |= first_with.failed;
        if (!list->failed && first != i) {
            bpki_advise(list, plan->summary.charts[i].name, 0, 1, "it is the same chart as %s",
                        plan->summary.charts[first].name);
        }
    }
    bpki_table_free(&first_with);
}
