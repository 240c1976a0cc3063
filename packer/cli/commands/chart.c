#include <bmspack/playback.h>

#include "packer/cli/describe.h"
#include "packer/cli/operands.h"

#include <inttypes.h>

#define BMSON_ID_BASE 10u

static bool is_opacity_or_volume(uint16_t channel) {
    bool is_opacity = channel >= BPK_CHANNEL('0', 'B') && channel <= BPK_CHANNEL('0', 'E');
    return is_opacity || channel == BPK_CHANNEL('9', '7') || channel == BPK_CHANNEL('9', '8');
}

static short_text format_id(uint32_t id, uint32_t base) {
    static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    short_text text = {{digits[id / base % base], digits[id % base]}};
    if (base == BMSON_ID_BASE) {
        (void)snprintf(text.text, sizeof text.text, "%" PRIu32, id);
    }
    return text;
}

/* The id as the chart wrote it: a BMS mine's is its damage, and opacity and volume are hexadecimal. */
static short_text id_of(const bpk_chart_info *info, const bpk_object *object) {
    if (object->kind == BPK_OBJECT_MINE && info->id_base != BMSON_ID_BASE) {
        return format_id((uint32_t)object->value, 36);
    }
    return is_opacity_or_volume(object->channel) ? format_id((uint32_t)object->value, 16)
                                                 : format_id(object->id, info->id_base);
}

static void describe_object(json_writer *json, const bpk_chart_info *info, const bpk_object *object) {
    static const char *const kinds[] = {"normal", "long", "mine", "invisible", "bgm", "bar", "image", "other"};
    json_open(json, NULL, '{');
    json_put_integer(json, "time_us", object->time_us);
    json_put_number(json, "count", object->count);
    json_put_text(json, "channel",
                  format_id(object->lane >= 0 ? info->lane_channels[object->lane] : object->channel, 36).text);
    if (object->lane >= 0) {
        json_put_integer(json, "lane", object->lane);
    } else {
        json_put_text(json, "lane", NULL);
    }
    json_put_text(json, "kind", kinds[object->kind]);
    json_put_text(json, "id", id_of(info, object).text);
    if (object->kind == BPK_OBJECT_LONG) {
        json_put_integer(json, "end_us", object->end_us);
        json_put_number(json, "end_count", object->end_count);
        json_put_text(json, "end_id", object->end_id ? format_id(object->end_id, info->id_base).text : NULL);
        json_put_integer(json, "long_mode", object->long_mode);
    } else if (object->kind == BPK_OBJECT_MINE) {
        json_put_number(json, "damage", object->value);
    }
    if (object->layered) {
        json_open(json, "layered", '[');
        for (const bpk_object *sound = object->layered; sound; sound = sound->layered) {
            json_put_text(json, NULL, format_id(sound->id, info->id_base).text);
        }
        json_close(json, ']');
    }
    json_close(json, '}');
}

static void describe_objects(json_writer *json, const char *key, const bpk_chart *chart, uint8_t first_kind,
                             uint8_t last_kind) {
    json_open(json, key, '[');
    const bpk_object *object;
    for (uint32_t i = 0; (object = bpk_chart_object(chart, i)); i++) {
        if (object->kind >= first_kind && object->kind <= last_kind) {
            describe_object(json, bpk_chart_get_info(chart), object);
        }
    }
    json_close(json, ']');
}

static void describe_tables(json_writer *json, const bpk_chart *chart) {
    json_open(json, "bars", '[');
    const bpk_bar *bar;
    for (uint32_t i = 0; (bar = bpk_chart_bar(chart, i)); i++) {
        json_open(json, NULL, '{');
        json_put_integer(json, "time_us", bar->time_us);
        json_put_number(json, "count", bar->count);
        json_put_number(json, "length", bar->length);
        json_put_number(json, "scale", bar->scale);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_open(json, "timing", '[');
    const bpk_timing *timing;
    for (uint32_t i = 0; (timing = bpk_chart_timing(chart, i)); i++) {
        json_open(json, NULL, '{');
        json_put_integer(json, "time_us", timing->time_us);
        json_put_number(json, "count", timing->count);
        json_put_number(json, "bpm", timing->bpm);
        json_put_integer(json, "stop_us", timing->stop_us);
        json_put_number(json, "scroll", timing->scroll);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void describe_sounds(json_writer *json, const bpk_review *review, const bpk_chart *chart) {
    const bpk_chart_info *info = bpk_chart_get_info(chart);
    json_open(json, "sounds", '{');
    for (uint32_t id = 0; id < info->sound_slot_count; id++) {
        const bpk_sound_slot *slot = bpk_chart_sound_slot(chart, id);
        if (slot) {
            json_put_text(json, format_id(id, info->id_base).text, bpk_review_file_name(review, slot->file));
        }
    }
    json_close(json, '}');
    json_open(json, "slices", '{');
    for (uint32_t id = 0; id < info->sound_slot_count; id++) {
        const bpk_sound_slot *slot = bpk_chart_sound_slot(chart, id);
        if (slot && (slot->start_us || slot->length_us)) {
            json_open(json, format_id(id, info->id_base).text, '{');
            json_put_integer(json, "start_us", slot->start_us);
            json_put_integer(json, "length_us", slot->length_us);
            json_close(json, '}');
        }
    }
    json_close(json, '}');
}

static void describe_images(json_writer *json, const bpk_review *review, const bpk_chart *chart) {
    const bpk_chart_info *info = bpk_chart_get_info(chart);
    json_open(json, "images", '{');
    for (uint32_t id = 0; id < info->image_slot_count; id++) {
        const bpk_image_slot *slot = bpk_chart_image_slot(chart, id);
        if (slot) {
            json_put_text(json, format_id(id, info->id_base).text, bpk_review_file_name(review, slot->file));
        }
    }
    json_close(json, '}');
    json_open(json, "crops", '{');
    for (uint32_t id = 0; id < info->image_slot_count; id++) {
        const bpk_image_slot *slot = bpk_chart_image_slot(chart, id);
        if (slot && slot->cropped) {
            json_open(json, format_id(id, info->id_base).text, '{');
            json_put_integer(json, "x", slot->crop_x);
            json_put_integer(json, "y", slot->crop_y);
            json_put_integer(json, "width", slot->crop_width);
            json_put_integer(json, "height", slot->crop_height);
            json_put_integer(json, "draw_x", slot->draw_x);
            json_put_integer(json, "draw_y", slot->draw_y);
            json_close(json, '}');
        }
    }
    json_close(json, '}');
}

static void describe_info(json_writer *json, const bpk_chart_summary *summary, const bpk_chart *chart) {
    const bpk_chart_info *info = bpk_chart_get_info(chart);
    describe_chart(json, summary);
    json_put_integer(json, "end_us", info->end_us);
    json_put_number(json, "total", info->total);
    json_put_integer(json, "rank", info->rank);
    json_put_number(json, "judge_percent", info->judge_percent);
    json_put_number(json, "volume", info->volume);
    json_put_integer(json, "long_mode", info->long_mode);
    json_open(json, "draws", '[');
    for (uint32_t i = 0; i < info->draw_count; i++) {
        json_put_integer(json, NULL, info->draws[i]);
    }
    json_close(json, ']');
    json_open(json, "headers", '[');
    const bpk_header *header;
    for (uint32_t i = 0; (header = bpk_chart_header(chart, i)); i++) {
        json_open(json, NULL, '{');
        json_put_text(json, "key", header->key);
        json_put_text(json, "value", header->value);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void print_text(const bpk_chart *chart, const bpk_chart_summary *summary) {
    const bpk_chart_info *info = bpk_chart_get_info(chart);
    print_chart_summary(summary);
    for (uint32_t i = 0; i < info->draw_count; i++) {
        printf("%s%" PRIu32 "%s", i ? "," : "    draws: ", info->draws[i], i + 1 == info->draw_count ? "\n" : "");
    }
    printf("\n%7s %10s %8s %10s %6s\n", "measure", "seconds", "length", "BPM", "notes");
    const bpk_bar *bar;
    for (uint32_t i = 0, next = 0; (bar = bpk_chart_bar(chart, i + 1)); i++) {
        uint32_t notes = 0;
        for (const bpk_object *object; (object = bpk_chart_object(chart, next)) && object->count < bar->count; next++) {
            notes += object->kind <= BPK_OBJECT_LONG;
        }
        bar = bpk_chart_bar(chart, i);
        printf("%7" PRIu32 " %10.3f %8g %10g %6" PRIu32 "\n", i, (double)bar->time_us / 1e6, bar->scale,
               bpk_chart_bpm_at(chart, bar->time_us), notes);
    }
    printf("%7s %10.3f\n", "end", (double)info->length_us / 1e6);
}

static int show_chart(const command_line *line, const chosen_chart *chosen) {
    const bpk_chart *chart = chosen->chart;
    if (!line->json) {
        print_text(chart, chosen->summary);
        return STATUS_OK;
    }
    json_writer json = {0};
    json_open(&json, NULL, '{');
    describe_info(&json, chosen->summary, chart);
    describe_tables(&json, chart);
    describe_objects(&json, "notes", chart, BPK_OBJECT_NOTE, BPK_OBJECT_BGM);
    describe_objects(&json, "events", chart, BPK_OBJECT_IMAGE, BPK_OBJECT_OTHER);
    describe_sounds(&json, chosen->review, chart);
    describe_images(&json, chosen->review, chart);
    json_close(&json, '}');
    return STATUS_OK;
}

static int run_chart(command_line *line) {
    return with_chosen_chart(line, line->json ? NEEDS_FILE_NAMES : NEEDS_NOTES, show_chart);
}

const command chart_command = {
    .name = "chart",
    .operands = "SOURCE [NAME]",
    .summary = "Show a chart as a game gets it",
    .details = CHART_OPERANDS_HELP "--json gives every bar, timing change, note and slot.",
    .options = " encoding random seed json ",
    .min_operands = 1,
    .max_operands = 2,
    .takes_names = true,
    .run = run_chart,
};
