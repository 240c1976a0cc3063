/* The "info" of a bmson file, as headers. Those that BMS has too get its names; the rest keep their own. */
#include "packer/song/charts/bms.h"
#include "packer/song/charts/bmson.h"
#include "packer/song/charts/statistics.h"

#include <math.h>

/* beatoraja takes a judge_rank below this for a #RANK. */
#define LEAST_JUDGE_PERCENT 5

typedef struct info_rule {
    const char *key, *header;
    uint32_t field;
    const char *yields_to; /* the key whose field this one fills only if that has no value */
} info_rule;

static const info_rule rules[] = {
    {"title", "TITLE", FIELD_TITLE, NULL},
    {"subtitle", "SUBTITLE", FIELD_SUBTITLE, NULL},
    /* A song list has only the subtitle to tell the charts of a song apart. */
    {"chart_name", "CHART_NAME", FIELD_SUBTITLE, "subtitle"},
    {"artist", "ARTIST", FIELD_ARTIST, NULL},
    {"subartists", "SUBARTIST", FIELD_SUBARTIST, NULL},
    {"genre", "GENRE", FIELD_GENRE, NULL},
    {"level", "PLAYLEVEL", FIELD_LEVEL, NULL},
    {"init_bpm", "BPM", FIELD_BPM, NULL},
    {"initBPM", "BPM", FIELD_BPM, "init_bpm"},
    {"judge_rank", "DEFEXRANK", FIELD_JUDGE_PERCENT, NULL},
    {"judgeRank", "DEFEXRANK", FIELD_JUDGE_PERCENT, "judge_rank"},
    {"total", "TOTAL", FIELD_TOTAL_PERCENT, NULL},
    {"ln_type", "LNMODE", FIELD_LNMODE, NULL},
    {"eyecatch_image", "STAGEFILE", FIELD_STAGE, NULL},
    {"banner_image", "BANNER", FIELD_BANNER, NULL},
    {"back_image", "BACKBMP", FIELD_BACK, NULL},
    {"title_image", "TITLE_IMAGE", FIELD_BACK, "back_image"},
    {"preview_music", "PREVIEW", FIELD_PREVIEW, NULL},
};

static void put_value(byte_buffer *text, const json_t *value) {
    if (json_is_string(value)) {
        put_bytes(text, json_string_value(value), json_string_length(value));
    } else if (json_is_array(value)) {
        for (size_t i = 0; i < json_array_size(value); i++) {
            put_bytes(text, ", ", i ? 2 : 0);
            put_value(text, json_array_get(value, i));
        }
    } else if (json_is_number(value) || json_is_boolean(value)) {
        char number[64];
        size_t length = json_dumpb(value, number, sizeof number, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
        text->failed |= length == 0;
        bool is_whole = length > 2 && length <= sizeof number && memcmp(number + length - 2, ".0", 2) == 0;
        put_bytes(text, number, length > sizeof number ? 0 : is_whole ? length - 2 : length);
    }
}

static const char *text_of(parsed_chart *parsed, const json_t *value) {
    byte_buffer text = {0};
    put_value(&text, value);
    put_u8(&text, 0);
    if (text.failed) {
        bpki_buffer_free(&text);
    }
    return bpki_parsed_own(parsed, (char *)text.data);
}

static info_rule rule_for(parsed_chart *parsed, const char *key) {
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (strcmp(rules[i].key, key) == 0) {
            return rules[i];
        }
    }
    char *header = strdup(key);
    for (char *at = header; at && *at; at++) {
        *at = ascii_upper(*at);
    }
    return (info_rule){key, bpki_parsed_own(parsed, header), FIELD_NONE, NULL};
}

static bool gives_number(const json_t *info, const char *key, uint32_t field) {
    double number = bpki_json_number(json_object_get(info, key));
    return bpki_header_number_is_valid(field, number) || (field == FIELD_JUDGE_PERCENT && number == 0);
}

static void read_number(parsed_chart *parsed, info_rule rule, const char *text, double number) {
    if (rule.field == FIELD_JUDGE_PERCENT && number >= 0 && number < LEAST_JUDGE_PERCENT) {
        NOTE_REPAIR(parsed, "info.%s is %.40s, which is too narrow for a percentage, so it is read as a #RANK",
                    rule.key, text);
        bpki_parsed_header(parsed, FIELD_RANK, "RANK", text, floor(number));
    } else if (bpki_header_number_is_valid(rule.field, number)) {
        bpki_parsed_header(parsed, rule.field, rule.header, text, number);
    } else {
        NOTE_REPAIR(parsed, "info.%s cannot be \"%.40s\", so it is ignored", rule.key, text);
    }
}

static void read_entry(parsed_chart *parsed, const json_t *info, const char *key, const json_t *value) {
    info_rule rule = rule_for(parsed, key);
    const char *text = text_of(parsed, value);
    if (!*text) {
        return;
    }
    if (rule.field >= FIELD_BPM && rule.field < FIELD_STAGE) {
        if (!rule.yields_to || !gives_number(info, rule.yields_to, rule.field)) {
            read_number(parsed, rule, text, bpki_json_number(value));
        }
        return;
    }
    const char *chart_name = strcmp(key, "subtitle") == 0 ? text_of(parsed, json_object_get(info, "chart_name")) : "";
    if (*chart_name) {
        text = bpki_parsed_own(parsed, bpki_format("%s [%s]", text, chart_name));
    }
    bool yields = rule.yields_to && *text_of(parsed, json_object_get(info, rule.yields_to));
    uint32_t field = yields ? FIELD_NONE : rule.field;
    if (rule.field >= FIELD_STAGE) {
        bpki_parsed_file_header(parsed, field, rule.header, text, field == FIELD_PREVIEW ? ROLE_SOUND : ROLE_VISUAL);
    } else {
        bpki_parsed_header(parsed, field, rule.header, text, 0);
    }
}

static void choose_mode(bmson_reader *reader, const char *hint) {
    static const struct {
        const char *hint;
        uint32_t mode, lanes_used;
    } modes[] = {{"beat-7k", BPK_MODE_7K, 8},        {"beat-5k", BPK_MODE_5K, 6},
                 {"beat-10k", BPK_MODE_10K, 12},     {"beat-14k", BPK_MODE_14K, 16},
                 {"popn-5k", BPK_MODE_9K, 5},        {"popn-9k", BPK_MODE_9K, 9},
                 {"keyboard-24k", BPK_MODE_24K, 26}, {"keyboard-24k-double", BPK_MODE_48K, 52}};
    size_t chosen = COUNT_OF(modes) - 1;
    while (chosen > 0 && strcmp(modes[chosen].hint, hint) != 0) {
        chosen--;
    }
    if (*hint && strcmp(modes[chosen].hint, hint) != 0) {
        NOTE_REPAIR(reader->parsed, "the mode_hint \"%.40s\" is not known, so the chart is read as beat-7k", hint);
    }
    reader->parsed->records.mode = modes[chosen].mode;
    reader->lane_count = modes[chosen].lanes_used;
    reader->has_beat_lanes = modes[chosen].hint[0] == 'b';
    bpki_mode_channels(modes[chosen].mode, reader->lane_channels);
}

static bool is_keyboard(const parsed_chart *parsed) {
    return parsed->records.mode == BPK_MODE_24K || parsed->records.mode == BPK_MODE_48K;
}

bpk_result bpki_bmson_read_info(bmson_reader *reader, json_t *info, bpk_error *error) {
    parsed_chart *parsed = reader->parsed;
    if (!gives_number(info, "init_bpm", FIELD_BPM) && !gives_number(info, "initBPM", FIELD_BPM)) {
        return FAIL(error, BPK_ERROR_SOURCE, "it has no info.init_bpm above 0");
    }
    choose_mode(reader, bpki_json_text(info, "mode_hint"));
    bpki_parsed_header(parsed, FIELD_JUDGE_PERCENT, "DEFEXRANK", "100", 100);
    if (is_keyboard(parsed) && !gives_number(info, "total", FIELD_TOTAL_PERCENT)) {
        bpki_parsed_header(parsed, FIELD_TOTAL_PERCENT, "TOTAL", "100", 100);
    }
    for (void *entry = json_object_iter(info); entry; entry = json_object_iter_next(info, entry)) {
        read_entry(parsed, info, json_object_iter_key(entry), json_object_iter_value(entry));
    }
    return BPK_OK;
}

bpk_result bpki_bmson_settle_keyboard_total(parsed_chart *parsed, bpk_error *error) {
    if (!is_keyboard(parsed)) {
        return BPK_OK;
    }
    bpk_chart *chart;
    bpk_result result = bpki_parsed_preview(parsed, &chart, error);
    if (result != BPK_OK) {
        return result;
    }
    double default_total = bpki_default_total(chart->info.mode, chart->info.total_notes);
    bpk_chart_close(chart);
    for (size_t i = 0; i < parsed->records.headers.count; i++) {
        header_record *header = &parsed->records.headers.items[i];
        if (header->field == FIELD_TOTAL_PERCENT) {
            header->field = FIELD_TOTAL;
            header->number = default_total * header->number / 100;
        }
    }
    return BPK_OK;
}
