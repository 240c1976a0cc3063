#include "runtime/chart/first_use.h"

typedef struct use_visitor {
    const bpk_chart *chart;
    void (*visit)(void *user, const file_use *use);
    void *user;
} use_visitor;

static void visit_sound(const use_visitor *visitor, uint32_t id, int64_t time_us) {
    const bpk_sound_slot *slot = bpk_chart_sound_slot(visitor->chart, id);
    if (slot && slot->file != BPK_NO_FILE) {
        visitor->visit(visitor->user, &(file_use){.file = slot->file,
                                                  .time_us = time_us - slot->start_us,
                                                  .heard_us = time_us,
                                                  .length_us = slot->length_us,
                                                  .sample_rate = slot->sample_rate});
    }
}

static void visit_image(const use_visitor *visitor, uint32_t id, int64_t time_us, uint16_t channel) {
    const bpk_image_slot *slot = bpk_chart_image_slot(visitor->chart, id);
    if (slot && slot->file != BPK_NO_FILE) {
        visitor->visit(
            visitor->user,
            &(file_use){
                .file = slot->file, .time_us = time_us, .heard_us = time_us, .channel = channel, .is_image = true});
    }
}

void bpki_chart_visit_uses(const bpk_chart *chart, void (*visit)(void *user, const file_use *use), void *user) {
    use_visitor visitor = {chart, visit, user};
    visit_image(&visitor, 0, 0, CHANNEL_MISS);
    for (uint32_t i = 0; i < chart->info.object_count; i++) {
        const bpk_object *object = &chart->objects[i];
        if (object->kind == BPK_OBJECT_IMAGE) {
            visit_image(&visitor, object->id, object->time_us, object->channel);
        }
        for (const bpk_object *sound = object; sound && object->kind <= BPK_OBJECT_BGM; sound = sound->layered) {
            visit_sound(&visitor, sound->id, object->time_us);
        }
        if (object->end_id) {
            visit_sound(&visitor, object->end_id, object->end_us);
        }
    }
}

static void note_sound(void *has_sound, const file_use *use) {
    *(bool *)has_sound |= !use->is_image;
}

chart_worth bpki_chart_worth(const bpk_chart *chart) {
    bool has_sound = false;
    bpki_chart_visit_uses(chart, note_sound, &has_sound);
    /* Which chart is the default must not depend on the draws. */
    if (has_sound || chart->info.draw_count > 0) {
        return HAS_SOUND;
    }
    return chart->info.total_notes > 0 ? HAS_NOTES : HAS_NOTHING;
}
