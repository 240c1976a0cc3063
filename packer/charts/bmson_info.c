/* The "info" of a bmson file, as headers. Those that BMS has too get its names; the rest keep their own. */
#include "packer/charts/bms.h"
#include "packer/charts/bmson.h"

#include <math.h>

#define MAX_RESOLUTION (1u << 24)

typedef struct info_rule {
    const char *key, *header;
    uint32_t field;
} info_rule;

static const info_rule rules[] = {
    {"title", "TITLE", FIELD_TITLE},
    {"subtitle", "SUBTITLE", FIELD_SUBTITLE},
    {"artist", "ARTIST", FIELD_ARTIST},
    {"subartists", "SUBARTIST", FIELD_SUBARTIST},
    {"genre", "GENRE", FIELD_GENRE},
    {"level", "PLAYLEVEL", FIELD_LEVEL},
    {"init_bpm", "BPM", FIELD_BPM},
    {"initBPM", "BPM", FIELD_BPM},
    {"judge_rank", "DEFEXRANK", FIELD_JUDGE_PERCENT},
    {"judgeRank", "DEFEXRANK", FIELD_JUDGE_PERCENT},
    {"total", "TOTAL", FIELD_TOTAL_PERCENT},
    {"ln_type", "LNMODE", FIELD_LNMODE},
    {"eyecatch_image", "STAGEFILE", FIELD_STAGE},
    {"banner_image", "BANNER", FIELD_BANNER},
    {"back_image", "BACKBMP", FIELD_BACK},
    {"preview_music", "PREVIEW", FIELD_PREVIEW},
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
        bool is_whole = length > 2 && length <= sizeof number && memcmp(number + length - 2, ".0", 2) == 0;
        put_bytes(text, number, length > sizeof number ? 0 : is_whole ? length - 2 : length);
    }
}

static const char *text_of(chart_draft *draft, const json_t *value) {
    byte_buffer text = {0};
    put_value(&text, value);
    put_u8(&text, 0);
    if (text.failed) {
        bpki_buffer_free(&text);
    }
    return bpki_draft_own(draft, (char *)text.data);
}

static info_rule rule_for(chart_draft *draft, const char *key) {
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (strcmp(rules[i].key, key) == 0) {
            return rules[i];
        }
    }
    char *header = strdup(key);
    for (char *at = header; at && *at; at++) {
        *at = ascii_upper(*at);
    }
    return (info_rule){key, bpki_draft_own(draft, header), FIELD_NONE};
}

static void read_entry(chart_draft *draft, const char *key, const json_t *value) {
    info_rule rule = rule_for(draft, key);
    const char *text = text_of(draft, value);
    if (!*text) {
        return;
    }
    if (rule.field >= FIELD_STAGE) {
        bpki_draft_file_header(draft, rule.field, rule.header, text,
                               rule.field == FIELD_PREVIEW ? ROLE_SOUND : ROLE_VISUAL);
        return;
    }
    double number = json_is_number(value) ? json_number_value(value) : NAN;
    if (rule.field < FIELD_BPM || bpki_header_number_is_valid(rule.field, number)) {
        bpki_draft_header(draft, rule.field, rule.header, text, number);
    } else if (number != 0) { /* Editors write 0 for "not set". */
        DRAFT_REPAIR(draft, "info.%s cannot be \"%.40s\", so it is ignored", key, text);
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
        DRAFT_REPAIR(reader->draft, "the mode_hint \"%.40s\" is not known, so the chart is read as beat-7k", hint);
    }
    reader->draft->records.mode = modes[chosen].mode;
    reader->lane_count = modes[chosen].lanes_used;
    reader->has_beat_lanes = modes[chosen].hint[0] == 'b';
    bpki_mode_channels(modes[chosen].mode, reader->lane_channels);
}

bpk_result bpki_bmson_read_info(bmson_reader *reader, json_t *info, bool is_legacy, bpk_error *error) {
    chart_draft *draft = reader->draft;
    const json_t *bpm = json_object_get(info, is_legacy ? "initBPM" : "init_bpm");
    if (!bpki_header_number_is_valid(FIELD_BPM, json_number_value(bpm))) {
        return FAIL(error, BPK_ERROR_SOURCE, "it has no info.init_bpm above 0");
    }
    double resolution = is_legacy ? 240 : round(bpki_json_number(info, "resolution", 240));
    if (resolution < 1 || resolution > MAX_RESOLUTION) {
        draft_repair(draft, "info.resolution is out of range, so 240 is used");
        resolution = 240;
    }
    reader->resolution = (uint32_t)resolution;
    choose_mode(reader, bpki_json_text(info, "mode_hint"));
    bpki_draft_header(draft, FIELD_JUDGE_PERCENT, "DEFEXRANK", "100", 100);
    for (void *entry = json_object_iter(info); entry; entry = json_object_iter_next(info, entry)) {
        read_entry(draft, json_object_iter_key(entry), json_object_iter_value(entry));
    }
    return BPK_OK;
}
