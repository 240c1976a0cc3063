#include "packer/export/preview_start.h"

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
