/* The rules about what #WAV and #BMP define. They go by the text, so every branch counts. */
#include "packer/jobs/review/checklist/rules.h"

#include <stdlib.h>

#define LONGEST_SOUND_US 60000000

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
    for (size_t i = 0; i < ITEM_COUNT(data->lines, line_record); i++) {
        const line_record *line = &ITEMS(data->lines, line_record)[i];
        bool has_sounds = is_sound_channel(line->channel) || (is_bmson && channel_in_group(line->channel, GROUP_MINE));
        bool has_slots = has_sounds || is_image_channel(line->channel);
        for (size_t end = object + line->object_count; object < end; object++) {
            uint32_t id = ITEMS(data->objects, object_record)[object].id;
            if (has_slots && id < uses->id_count) {
                uses->is_used[has_sounds ? SLOT_SOUND : SLOT_IMAGE][id] = true;
            }
        }
    }
}

static const written_slot *slots_end(const chart_outline *outline) {
    return outline->slots.size ? ITEMS(outline->slots, written_slot) + ITEM_COUNT(outline->slots, written_slot) : NULL;
}

static bool is_bmson_slot(const written_slot *slot) {
    return slot->line == 0;
}

/* Free `is_used[0]` afterwards. Returns false for lack of memory. */
static bool find_uses(const chart_outline *outline, id_uses *uses) {
    const written_slot *slots = ITEMS(outline->slots, written_slot), *end = slots_end(outline);
    uses->id_count = MAX_BMS_ID + 1 + (uint32_t)ITEM_COUNT(outline->slots, written_slot);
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

/* Visits each definition of a file that the song has. Returns false for lack of memory. */
static bool visit_slots(const compiled_chart *chart, slot_visitor visit, void *user) {
    id_uses uses;
    if (!find_uses(&chart->outline, &uses)) {
        return false;
    }
    const written_slot *end = slots_end(&chart->outline);
    for (const written_slot *slot = ITEMS(chart->outline.slots, written_slot); slot != end; slot++) {
        if (slot->file != BPK_NO_FILE) {
            visit(user, chart, slot, uses.is_used[slot->kind][slot->id]);
        }
    }
    free(uses.is_used[SLOT_SOUND]);
    return true;
}

typedef struct slot_check {
    const song_plan *plan;
    advice_list *list;
    bool *is_settled; /* by file: it needs no advice, or has had it */
    /* Of the chart at hand. */
    const written_slot *first;
    uint64_t count;
} slot_check;

static void settle_if_used(void *user, const compiled_chart *chart, const written_slot *slot, bool is_used) {
    (void)chart;
    ((slot_check *)user)->is_settled[slot->file] |= is_used;
}

static void count_if_unsettled(void *user, const compiled_chart *chart, const written_slot *slot, bool is_used) {
    (void)chart;
    (void)is_used;
    slot_check *check = user;
    if (!check->is_settled[slot->file] && check->count++ == 0) {
        check->first = slot;
    }
    check->is_settled[slot->file] = true;
}

/* The charts of a song usually share one list of definitions, of which each uses a part. */
void bpki_check_definitions(const song_plan *plan, advice_list *list) {
    slot_check check = {.plan = plan, .list = list, .is_settled = calloc((size_t)plan->file_count + 1, sizeof(bool))};
    list->failed |= !check.is_settled;
    for (uint32_t i = 0; i < plan->summary.song.chart_count && !list->failed; i++) {
        list->failed |= !visit_slots(plan->files[i].chart, settle_if_used, &check);
    }
    for (uint32_t i = 0; i < plan->summary.song.chart_count && !list->failed; i++) {
        const compiled_chart *chart = plan->files[i].chart;
        check.count = 0;
        list->failed |= !visit_slots(chart, count_if_unsettled, &check);
        if (check.count > 0) {
            bpki_advise(list, chart->summary.name, check.first->line, check.count,
                        "%s is defined, and no chart uses it%s", written_name(&chart->outline, check.first),
                        bpki_and_more(check.count).text);
        }
    }
    free(check.is_settled);
}

/* A bmson chart is meant to cut up long sounds, and the players that mishandle them do not read it. */
static void advise_if_long(void *user, const compiled_chart *chart, const written_slot *slot, bool is_used) {
    slot_check *check = user;
    int64_t length_us = check->plan->sound_lengths_us[slot->file];
    bool is_played = is_used && slot->kind == SLOT_SOUND && !is_bmson_slot(slot);
    if (is_played && length_us > LONGEST_SOUND_US && !check->is_settled[slot->file]) {
        check->is_settled[slot->file] = true;
        bpki_advise(check->list, chart->summary.name, slot->line, 1, "%s lasts %.1f seconds",
                    source_at(check->plan->source, slot->file)->name, (double)length_us / 1e6);
    }
}

void bpki_check_sound_lengths(const song_plan *plan, advice_list *list) {
    slot_check check = {.plan = plan, .list = list, .is_settled = calloc((size_t)plan->file_count + 1, sizeof(bool))};
    list->failed |= !check.is_settled;
    for (uint32_t i = 0; i < plan->summary.song.chart_count && !list->failed; i++) {
        list->failed |= !visit_slots(plan->files[i].chart, advise_if_long, &check);
    }
    free(check.is_settled);
}
