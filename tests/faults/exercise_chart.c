#include "tests/faults/exercise_chart.h"

#include "tests/faults/digest.h"

#include <math.h>

static void read_info(const bpk_chart *chart, uint32_t file_count, uint64_t *digest) {
    const bpk_chart_info *info = bpk_chart_get_info(chart);
    const char *texts[] = {info->name,      info->title, info->subtitle, info->artist,
                           info->subartist, info->genre, info->level};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        digest_text(digest, texts[i]);
    }
    DIGEST_FIELDS(digest, info, scratch_lanes, image_slot_count);
    digest_data(digest, info->draws, info->draw_count * sizeof *info->draws);
    digest_data(digest, info->lane_channels, info->lane_count * sizeof *info->lane_channels);
    require(info->min_bpm > 0 && info->min_bpm <= info->max_bpm && isfinite(info->max_bpm));
    require(info->length_us >= 0 && info->end_us >= info->length_us && isfinite(info->total));
    const bpk_file_id files[] = {info->stage_image, info->banner_image, info->back_image, info->preview_sound};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        require(files[i] < file_count || files[i] == BPK_NO_FILE);
    }
    for (uint32_t i = 0; i < info->header_count; i++) {
        digest_text(digest, bpk_chart_header(chart, i)->key);
        digest_text(digest, bpk_chart_header(chart, i)->value);
    }
    require(info->header_count == 0 || bpk_chart_find_header(chart, bpk_chart_header(chart, 0)->key));
}

static void read_slots(const bpk_chart *chart, uint32_t file_count, uint64_t *digest) {
    const bpk_chart_info *info = bpk_chart_get_info(chart);
    for (uint32_t id = 0; id <= info->sound_slot_count; id++) {
        const bpk_sound_slot *slot = bpk_chart_sound_slot(chart, id);
        if (slot) {
            require(slot->file < file_count || slot->file == BPK_NO_FILE);
            DIGEST_FIELDS(digest, slot, start_us, sample_rate);
        }
    }
    for (uint32_t id = 0; id <= info->image_slot_count; id++) {
        const bpk_image_slot *slot = bpk_chart_image_slot(chart, id);
        if (slot) {
            require(slot->file < file_count || slot->file == BPK_NO_FILE);
            DIGEST_FIELDS(digest, slot, file, keyed);
        }
    }
}

static void read_timeline(const bpk_chart *chart, uint64_t *digest) {
    const bpk_chart_info *info = bpk_chart_get_info(chart);
    require(info->bar_count > 0 && info->timing_count > 0);
    for (uint32_t i = 0; i < info->bar_count; i++) {
        const bpk_bar *bar = bpk_chart_bar(chart, i);
        require(bar->time_us >= (i ? bpk_chart_bar(chart, i - 1)->time_us : 0));
        require(isfinite(bar->count) && bar->length >= 0);
        DIGEST_FIELDS(digest, bar, time_us, scale);
    }
    for (uint32_t i = 0; i < info->timing_count; i++) {
        const bpk_timing *timing = bpk_chart_timing(chart, i);
        require(timing->time_us >= (i ? bpk_chart_timing(chart, i - 1)->time_us : 0));
        require(timing->bpm > 0 && timing->stop_us >= 0 && isfinite(timing->position));
        DIGEST_FIELDS(digest, timing, time_us, scroll);
    }
}

static void read_objects(const bpk_chart *chart, uint64_t *digest) {
    const bpk_chart_info *info = bpk_chart_get_info(chart);
    for (uint32_t i = 0; i < info->object_count; i++) {
        const bpk_object *object = bpk_chart_object(chart, i);
        require(object->time_us >= (i ? bpk_chart_object(chart, i - 1)->time_us : 0));
        require(object->end_us >= object->time_us && isfinite(object->position) && isfinite(object->end_position));
        require(object->lane >= -1 && object->lane < (int)info->lane_count);
        require(object->kind <= BPK_OBJECT_OTHER && object->long_mode <= BPK_LONG_HCN);
        require(object->kind != BPK_OBJECT_BAR || object->id < info->bar_count);
        require(bpk_chart_channel_object(chart, object->channel, 0));
        for (; object; object = object->layered) {
            DIGEST_FIELDS(digest, object, time_us, end_position);
            DIGEST_FIELDS(digest, object, id, long_mode);
        }
    }
}

static void play_frame(const bpk_chart *chart, int64_t time_us, uint64_t *digest) {
    const bpk_chart_info *info = bpk_chart_get_info(chart);
    double count = bpk_chart_count_at(chart, time_us), position = bpk_chart_position_at(chart, time_us);
    const double clock[] = {count, position, bpk_chart_bpm_at(chart, time_us), bpk_chart_speed_at(chart, time_us)};
    digest_data(digest, clock, sizeof clock);
    digest_number(digest, (uint64_t)bpk_chart_time_at(chart, count));
    require(bpk_chart_bar_at(chart, time_us) < info->bar_count);
    const bpk_object *objects[4];
    size_t found = bpk_chart_window(chart, position, position + 4, objects, COUNT_OF(objects));
    require(found <= info->object_count);
    for (size_t i = 0; i < found && i < COUNT_OF(objects); i++) {
        digest_number(digest, objects[i]->id);
    }
    for (uint32_t lane = 0; lane <= info->lane_count; lane++) {
        const bpk_object *note = bpk_chart_lane_sound(chart, lane, time_us);
        digest_number(digest, note ? note->id : 0);
    }
    for (bpk_layer layer = BPK_LAYER_BASE; layer <= BPK_LAYER_MISS; layer++) {
        int64_t since_us;
        const bpk_image_slot *slot = bpk_chart_image_at(chart, layer, time_us, &since_us);
        digest_number(digest, slot ? slot->file + (uint64_t)since_us : 0);
        digest_number(digest, bpk_chart_opacity_at(chart, layer, time_us));
    }
}

void exercise_chart(const bpk_chart *chart, uint32_t file_count, uint64_t *digest) {
    read_info(chart, file_count, digest);
    read_slots(chart, file_count, digest);
    read_timeline(chart, digest);
    read_objects(chart, digest);
    int64_t length_us = bpk_chart_get_info(chart)->length_us;
    const int64_t times[] = {INT64_MIN, 0, length_us / 3, length_us, INT64_MAX};
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        play_frame(chart, times[i], digest);
    }
}

bpk_result exercise_cursor(const bpk_chart *chart, uint64_t *digest, bpk_error *error) {
    bpk_cursor *cursor;
    bpk_result result = bpk_cursor_open(chart, NULL, &cursor, error);
    if (result != BPK_OK) {
        require(!cursor);
        return result;
    }
    const bpk_chart_info *info = bpk_chart_get_info(chart);
    for (uint32_t i = 0; i <= info->object_count; i++) {
        require(bpk_cursor_next(cursor, INT64_MAX) == bpk_chart_object(chart, i));
    }
    require(bpk_cursor_ended(cursor));
    bpk_cursor_seek(cursor, info->length_us / 2);
    const bpk_object *next = bpk_cursor_next(cursor, INT64_MAX);
    require(!next || next->time_us >= info->length_us / 2);
    digest_number(digest, next ? next->id : 0);
    bpk_cursor_close(cursor);
    return BPK_OK;
}
