/* The sound and image slots that the live branches declare. */
#include "chunkspec/format.h"
#include "runtime/chart/build.h"

static int64_t clamp(int64_t value, int64_t low, int64_t high) {
    return value < low ? low : value > high ? high : value;
}

static void declare_sound(sound_entry *slot, const slot_record *record) {
    const int64_t *values = record->values;
    *slot = (sound_entry){.shown.file = record->file, .declared = true};
    if (record->value_count) {
        slot->shown.start_us = clamp(values[SOUND_START_US], 0, (int64_t)MAX_TIME_US);
        slot->shown.length_us = clamp(values[SOUND_LENGTH_US], 0, (int64_t)MAX_TIME_US);
        slot->shown.volume = (int32_t)clamp(values[SOUND_VOLUME], -10000, 0);
        slot->shown.pan = (int32_t)clamp(values[SOUND_PAN], -10000, 10000);
        slot->shown.sample_rate = (uint32_t)clamp(values[SOUND_RATE], 0, MAX_SAMPLE_RATE);
    }
}

static void declare_image(image_entry *slot, const slot_record *record) {
    bpk_image_slot *shown = &slot->shown;
    slot->declared = true;
    if (record->kind == SLOT_IMAGE) {
        slot->has_file = true;
        slot->own_file = record->file;
        shown->keyed = record->value_count > 0;
        shown->color_key = (uint32_t)record->values[0];
        return;
    }
    shown->cropped = true;
    slot->crop_source = (uint32_t)record->values[CROP_SOURCE];
    int32_t *const fields[] = {&shown->crop_x,      &shown->crop_y, &shown->crop_width,
                               &shown->crop_height, &shown->draw_x, &shown->draw_y};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        *fields[i] = (int32_t)clamp(record->values[CROP_X + i], INT32_MIN / 2, INT32_MAX / 2);
    }
}

/* A crop may be declared before the image that it cuts. */
static void find_image_files(bpk_chart *chart) {
    for (uint32_t id = 0; id < chart->info.image_slot_count; id++) {
        image_entry *slot = &chart->image_slots[id];
        uint32_t source = slot->shown.cropped ? slot->crop_source : id;
        bool found = source < chart->info.image_slot_count && chart->image_slots[source].has_file;
        slot->shown.file = found ? chart->image_slots[source].own_file : BPK_NO_FILE;
    }
}

/* Makes a table reach `id`, with zeroes for the ids that it gains. */
static void *reach_slot(byte_buffer *table, uint32_t id, size_t slot_size) {
    uint64_t size = (id + 1ull) * slot_size;
    if (size > table->size) {
        size_t gain = (size_t)(size - table->size);
        uint8_t *room = buffer_extend(table, gain);
        if (!room) {
            return NULL;
        }
        memset(room, 0, gain);
    }
    return table->data + id * slot_size;
}

bpk_result bpki_read_slots(chart_builder *builder) {
    bpk_chart *chart = builder->chart;
    byte_cursor in = builder->input->parts[PART_SLOTS];
    uint32_t count = take_count(&in, 4);
    cursor_require(&in, count <= 2 * MAX_CHART_OBJECTS);
    byte_buffer sounds = {.heap = &chart->heap}, images = {.heap = &chart->heap};
    slot_record record = {0};
    for (uint32_t i = 0; i < count && !in.failed; i++) {
        bpki_slot_decode(&in, &record);
        bool has_valid_file = record.file < builder->input->file_count || record.file == BPK_NO_FILE;
        if (!cursor_require(&in, has_valid_file && (record.id <= MAX_BMS_ID || record.id <= count)) ||
            !branch_is_live(builder, record.branch) || record.kind > SLOT_CROP) {
            continue;
        }
        void *slot = record.kind == SLOT_SOUND ? reach_slot(&sounds, record.id, sizeof(sound_entry))
                                               : reach_slot(&images, record.id, sizeof(image_entry));
        if (slot && record.kind == SLOT_SOUND) {
            declare_sound(slot, &record);
        } else if (slot) {
            declare_image(slot, &record);
        }
    }
    chart->sound_slots = ITEMS(sounds, sound_entry);
    chart->image_slots = ITEMS(images, image_entry);
    chart->info.sound_slot_count = (uint32_t)ITEM_COUNT(sounds, sound_entry);
    chart->info.image_slot_count = (uint32_t)ITEM_COUNT(images, image_entry);
    find_image_files(chart);
    if (sounds.failed || images.failed) {
        return FAIL_MEMORY(builder->error);
    }
    return in.failed ? FAIL_RECORDS(builder->error) : BPK_OK;
}

const bpk_sound_slot *bpk_chart_sound_slot(const bpk_chart *chart, uint32_t id) {
    return id < chart->info.sound_slot_count && chart->sound_slots[id].declared ? &chart->sound_slots[id].shown : NULL;
}

const bpk_image_slot *bpk_chart_image_slot(const bpk_chart *chart, uint32_t id) {
    return id < chart->info.image_slot_count && chart->image_slots[id].declared ? &chart->image_slots[id].shown : NULL;
}
