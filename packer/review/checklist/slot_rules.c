/* The rules about what #WAV and #BMP define. They go by the text, so every branch counts. */
#include "packer/review/checklist/rules.h"

#include <stdlib.h>

#define LONGEST_SOUND_US 60000000
/* Cutting a song into keysounds nearly always leaves a few over. */
#define DEFINITIONS_PER_LEFTOVER 20u

/* The ids that a chart's lines use, as sounds and as images. */
typedef struct id_uses {
    bool *is_used[SLOT_IMAGE + 1];
    uint32_t id_count;
} id_uses;

static bool is_image_channel(uint32_t channel) {
    return channel == CHANNEL_BASE || channel == CHANNEL_MISS || channel == CHANNEL_LAYER || channel == CHANNEL_LAYER_2;
}

static bool is_sound_channel(uint32_t channel) {
    return channel == CHANNEL_BGM || channel_in_group(channel, GROUP_NOTE) || channel_in_group(channel, GROUP_LONG) ||
           channel_in_group(channel, GROUP_INVISIBLE);
}

static void mark_lines(const data_records *data, bool is_bmson, const id_uses *uses) {
    size_t object = 0;
    for (size_t i = 0; i < data->lines.count; i++) {
        const line_record *line = &data->lines.items[i];
        bool has_sounds = is_sound_channel(line->channel) || (is_bmson && channel_in_group(line->channel, GROUP_MINE));
        bool has_slots = has_sounds || is_image_channel(line->channel);
        for (size_t end = object + line->object_count; object < end; object++) {
            uint32_t id = data->objects.items[object].id;
            if (has_slots && id < uses->id_count) {
                uses->is_used[has_sounds ? SLOT_SOUND : SLOT_IMAGE][id] = true;
            }
        }
    }
}

static const written_slot *slots_end(const chart_outline *outline) {
    return outline->slots.count ? outline->slots.items + outline->slots.count : NULL;
}

static bool is_bmson_slot(const written_slot *slot) {
    return slot->line == 0;
}

/* Free `is_used[0]` afterwards. Returns false for lack of memory. */
static bool find_uses(const chart_outline *outline, id_uses *uses) {
    const written_slot *slots = outline->slots.items, *end = slots_end(outline);
    uses->id_count = MAX_BMS_ID + 1 + (uint32_t)outline->slots.count;
    uses->is_used[SLOT_SOUND] = calloc(uses->id_count, 2 * sizeof(bool));
    if (!uses->is_used[SLOT_SOUND]) {
        return false;
    }
    uses->is_used[SLOT_IMAGE] = uses->is_used[SLOT_SOUND] + uses->id_count;
    /* The sound of a mine, and the first miss image. */
    uses->is_used[SLOT_SOUND][0] = uses->is_used[SLOT_IMAGE][0] = true;
    mark_lines(&outline->data, slots != end && is_bmson_slot(slots), uses);
    for (const written_slot *slot = slots; slot != end; slot++) {
        if (slot->kind == SLOT_CROP && uses->is_used[SLOT_IMAGE][slot->id]) {
            uses->is_used[SLOT_IMAGE][slot->crop_source] = true;
        }
    }
    return true;
}

typedef void (*slot_visitor)(void *user, const compiled_chart *chart, const written_slot *slot, bool is_used);

/* Visits each definition that names a file. Returns false for lack of memory. */
static bool visit_slots(const compiled_chart *chart, slot_visitor visit, void *user) {
    id_uses uses;
    if (!find_uses(&chart->outline, &uses)) {
        return false;
    }
    const written_slot *end = slots_end(&chart->outline);
    for (const written_slot *slot = chart->outline.slots.items; slot != end; slot++) {
        if (*written_name(&chart->outline, slot)) {
            visit(user, chart, slot, uses.is_used[slot->kind][slot->id]);
        }
    }
    free(uses.is_used[SLOT_SOUND]);
    return true;
}

/* The charts of a song usually share one list of definitions, of which each uses a part. */
typedef struct definition_check {
    lookup_table all;
    lookup_table settled; /* those that are used, or have been counted */
    /* Of the chart at hand: the unused ones that no earlier chart has. */
    const written_slot *first;
    uint64_t count;
} definition_check;

static bool add_is_new(lookup_table *definitions, const written_slot *slot) {
    const uint32_t key[] = {slot->kind, slot->id, slot->file};
    size_t count = definitions->count;
    bpki_table_add(definitions, key, sizeof key, 0);
    return definitions->count > count;
}

static void note_definition(void *user, const compiled_chart *chart, const written_slot *slot, bool is_used) {
    (void)chart;
    definition_check *check = user;
    add_is_new(&check->all, slot);
    if (is_used) {
        add_is_new(&check->settled, slot);
    }
}

static void count_if_unused(void *user, const compiled_chart *chart, const written_slot *slot, bool is_used) {
    (void)chart;
    (void)is_used;
    definition_check *check = user;
    if (add_is_new(&check->settled, slot) && check->count++ == 0) {
        check->first = slot;
    }
}

void bpki_check_definitions(const song_plan *plan, advice_list *list) {
    definition_check check = {0};
    for (uint32_t i = 0; i < plan->summary.song.chart_count; i++) {
        list->failed |= !visit_slots(plan->files[i].chart, note_definition, &check);
    }
    bool are_many = (check.all.count - check.settled.count) * DEFINITIONS_PER_LEFTOVER > check.all.count;
    for (uint32_t i = 0; i < plan->summary.song.chart_count && are_many; i++) {
        const compiled_chart *chart = plan->files[i].chart;
        check.count = 0;
        list->failed |= !visit_slots(chart, count_if_unused, &check);
        if (check.count > 0) {
            bpki_advise(list, chart->summary.name, check.first->line, check.count,
                        "no chart uses this definition of %s%s", written_name(&chart->outline, check.first),
                        bpki_and_more(check.count).text);
        }
    }
    list->failed |= check.all.failed || check.settled.failed;
    bpki_table_free(&check.all);
    bpki_table_free(&check.settled);
}

typedef struct length_check {
    const song_plan *plan;
    advice_list *list;
    bool *is_advised; /* by file */
} length_check;

/* A bmson chart is meant to cut up long sounds, and the players that mishandle them do not read it. */
static void advise_if_long(void *user, const compiled_chart *chart, const written_slot *slot, bool is_used) {
    length_check *check = user;
    if (!is_used || slot->kind != SLOT_SOUND || slot->file == BPK_NO_FILE || is_bmson_slot(slot)) {
        return;
    }
    int64_t length_us = check->plan->sound_lengths_us[slot->file];
    if (length_us > LONGEST_SOUND_US && !check->is_advised[slot->file]) {
        check->is_advised[slot->file] = true;
        bpki_advise(check->list, chart->summary.name, slot->line, 1, "%s lasts %.1f seconds",
                    source_at(check->plan->source, slot->file)->name, (double)length_us / 1e6);
    }
}

void bpki_check_sound_lengths(const song_plan *plan, advice_list *list) {
    length_check check = {.plan = plan, .list = list, .is_advised = calloc((size_t)plan->file_count + 1, sizeof(bool))};
    list->failed |= !check.is_advised;
    for (uint32_t i = 0; i < plan->summary.song.chart_count && !list->failed; i++) {
        list->failed |= !visit_slots(plan->files[i].chart, advise_if_long, &check);
    }
    free(check.is_advised);
}
