#include "runtime/mixer/cues.h"

#include <stdlib.h>

static void add_cue(byte_buffer *cues, mixer_cue cue) {
    cue.order = (uint32_t)ITEM_COUNT(*cues, mixer_cue);
    put_bytes(cues, &cue, sizeof cue);
}

static void add_sounds(byte_buffer *cues, const bpk_object *object) {
    mixer_cue cue = {.time_us = object->time_us,
                     .lane = object->lane < 0 ? NO_LANE : (uint8_t)object->lane,
                     .is_key = object->kind != BPK_OBJECT_BGM};
    for (const bpk_object *sound = object; sound; sound = sound->layered) {
        cue.value = sound->id;
        add_cue(cues, cue);
    }
    if (object->end_id) {
        cue.time_us = object->end_us;
        cue.value = object->end_id;
        add_cue(cues, cue);
    }
}

static int compare_cues(const void *left, const void *right) {
    const mixer_cue *a = left, *b = right;
    if (a->time_us != b->time_us) {
        return a->time_us < b->time_us ? -1 : 1;
    }
    return a->order < b->order ? -1 : 1;
}

void bpki_cues_list(const bpk_chart *chart, byte_buffer *cues) {
    for (uint32_t i = 0; i < chart->info.object_count; i++) {
        const bpk_object *object = &chart->objects[i];
        if (object->channel == CHANNEL_BGM_VOLUME || object->channel == CHANNEL_KEY_VOLUME) {
            add_cue(cues, (mixer_cue){.time_us = object->time_us,
                                      .value = (uint32_t)object->value,
                                      .is_key = object->channel == CHANNEL_KEY_VOLUME,
                                      .is_volume = true});
        } else if (object->kind <= BPK_OBJECT_LONG || object->kind == BPK_OBJECT_BGM) {
            add_sounds(cues, object);
        }
    }
    if (cues->size > 0 && !cues->failed) {
        qsort(cues->data, ITEM_COUNT(*cues, mixer_cue), sizeof(mixer_cue), compare_cues);
    }
}
