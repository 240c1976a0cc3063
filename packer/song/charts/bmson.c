/* A bmson file as a whole: its timing, bar lines and images. */
#include "packer/song/charts/bmson.h"

#include "chunkspec/format.h"
#include "packer/song/charts/bms.h"

#include <math.h>
#include <stdlib.h>

/* ---- The values of a bmson file as writers give them: under old names, as strings, and at any resolution. */

#define DEFAULT_RESOLUTION 240
#define MAX_POSITION INT32_MAX
/* A resolution that we choose is a multiple of this, which the usual divisions of a beat divide. */
#define RESOLUTION_STEP 10080

/* The member under its present name, or if that is absent or an empty list, under its name in version 0.21. */
static const json_t *member_of(const json_t *object, const char *key, const char *old_key) {
    const json_t *value = json_object_get(object, key), *old_value = json_object_get(object, old_key);
    bool is_unset = !value || json_is_null(value) || (json_is_array(value) && json_array_size(value) == 0);
    return is_unset && old_value ? old_value : value;
}

static double number_in_string(const char *text) {
    if (equals_in_any_case(text, "true") || equals_in_any_case(text, "false")) {
        return equals_in_any_case(text, "true");
    }
    double number;
    const char *end = bpki_parse_number(skip_blanks(text), &number);
    /* A program wrote this, so a comma may as well stand between thousands. */
    return end && !*skip_blanks(end) && !strchr(text, ',') ? number : NAN;
}

double bpki_json_number(const json_t *value) {
    if (json_is_number(value)) {
        return json_number_value(value);
    }
    if (json_is_boolean(value)) {
        return json_is_true(value);
    }
    return json_is_string(value) ? number_in_string(json_string_value(value)) : NAN;
}

const char *bpki_json_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double bpki_bmson_number(const bmson_reader *reader, const json_t *object, const char *key, double otherwise) {
    const json_t *value = json_object_get(object, key);
    double number = bpki_json_number(value);
    if (isnan(number) && value && !json_is_null(value)) {
        NOTE_REPAIR(reader->parsed, "\"%s\" holds no number, so it is ignored", key);
    }
    return isnan(number) ? otherwise : number;
}

double bpki_bmson_whole_number(const bmson_reader *reader, const json_t *object, const char *key, double otherwise) {
    double number = bpki_bmson_number(reader, object, key, otherwise);
    if (number != round(number)) {
        NOTE_REPAIR(reader->parsed, "\"%s\" is not a whole number, so it is rounded", key);
    }
    return round(number);
}

/* The furthest pulse that any event in `value` reaches, of those up to `limit`. */
static double furthest_pulse(json_t *value, double limit) {
    double length = fmax(0, bpki_json_number(json_object_get(value, "l")));
    double end = bpki_json_number(json_object_get(value, "y")) + length;
    double furthest = end <= limit ? end : 0;
    for (size_t i = 0; i < json_array_size(value); i++) {
        furthest = fmax(furthest, furthest_pulse(json_array_get(value, i), limit));
    }
    for (void *member = json_object_iter(value); member; member = json_object_iter_next(value, member)) {
        furthest = fmax(furthest, furthest_pulse(json_object_iter_value(member), limit));
    }
    return furthest;
}

/* The file's own resolution if the chart fits the records with that, and else the finest with which it does. */
static uint32_t fitting_resolution(json_t *root, double file_resolution) {
    if (file_resolution <= RESOLUTION_STEP) {
        return (uint32_t)file_resolution;
    }
    const double most_beats = floor((double)MAX_POSITION / RESOLUTION_STEP);
    double beats = fmax(4, ceil(furthest_pulse(root, most_beats * file_resolution) / file_resolution));
    if (beats * file_resolution <= MAX_POSITION) {
        return (uint32_t)file_resolution;
    }
    return (uint32_t)fmax(1, most_beats / beats) * RESOLUTION_STEP;
}

/* Sets both resolutions. */
static void read_resolution(bmson_reader *reader, json_t *root) {
    double resolution =
        bpki_bmson_whole_number(reader, json_object_get(root, "info"), "resolution", DEFAULT_RESOLUTION);
    if (resolution < 1) {
        note_repair(reader->parsed, "info.resolution is not above 0, so 240 is used");
        resolution = DEFAULT_RESOLUTION;
    }
    reader->file_resolution = resolution;
    reader->resolution = fitting_resolution(root, resolution);
}

static bool take_pulse(bmson_reader *reader, double pulse, uint32_t *y) {
    double position = round(pulse * (reader->resolution / reader->file_resolution));
    if (pulse < 0 || position > MAX_POSITION) {
        note_repair(reader->parsed, "an event whose y is missing, negative or too large is skipped");
        return false;
    }
    *y = (uint32_t)position;
    reader->last_y = *y > reader->last_y ? *y : reader->last_y;
    return true;
}

bool bpki_bmson_position(bmson_reader *reader, const json_t *event, uint32_t *y) {
    return take_pulse(reader, bpki_bmson_whole_number(reader, event, "y", -1), y);
}

bool bpki_bmson_span(bmson_reader *reader, const json_t *note, uint32_t *y, uint32_t *length) {
    double start = bpki_bmson_whole_number(reader, note, "y", -1);
    double pulses = bpki_bmson_whole_number(reader, note, "l", 0);
    if (pulses < 0) {
        note_repair(reader->parsed, "a note with a negative \"l\" is read as a plain note");
    }
    /* The end goes first, so that a note which is skipped does not make the chart longer. */
    uint32_t end;
    if (!take_pulse(reader, start < 0 ? start : start + fmax(0, pulses), &end) || !take_pulse(reader, start, y)) {
        return false;
    }
    *length = end - *y;
    return true;
}

/* ---- Its events. */

void bpki_bmson_place(bmson_reader *reader, uint32_t channel, object_record object) {
    placed_object placed = {channel, (uint32_t)reader->placed.count, object};
    ARRAY_ADD(reader->placed, placed);
}

static int compare_placed(const void *left, const void *right) {
    const placed_object *a = left, *b = right;
    if (a->channel != b->channel) {
        return a->channel < b->channel ? -1 : 1;
    }
    return a->object.slot != b->object.slot ? (a->object.slot < b->object.slot ? -1 : 1) : a->order < b->order ? -1 : 1;
}

/* Turns what has been placed into one line for each channel. */
static bpk_result write_lines(bmson_reader *reader, bpk_error *error) {
    ARRAY_SORT(reader->placed, compare_placed);
    const placed_object *placed = reader->placed.items;
    for (size_t i = 0; i < reader->placed.count; i++) {
        bool starts_line = i == 0 || placed[i].channel != placed[i - 1].channel;
        if (starts_line) {
            bpki_parsed_line(reader->parsed, 0, placed[i].channel, 4 * reader->resolution);
        }
        if (starts_line || placed[i].channel != CHANNEL_BAR || placed[i].object.slot != placed[i - 1].object.slot) {
            bpki_parsed_object(reader->parsed, placed[i].channel, placed[i].object);
        }
    }
    reader->placed.count = 0;
    return reader->placed.failed ? FAIL_MEMORY(error) : bpki_parsed_check(reader->parsed, error);
}

static void place_number(bmson_reader *reader, uint32_t table, uint32_t channel, uint32_t y, double number) {
    uint32_t id = (uint32_t)reader->parsed->records.timing.numbers.count;
    bpki_parsed_number(reader->parsed, table, id, number);
    bpki_bmson_place(reader, channel, (object_record){y, id, 0});
}

static void read_changes(bmson_reader *reader, const json_t *events, const char *key, uint32_t table,
                         uint32_t channel) {
    for (size_t i = 0; i < json_array_size(events); i++) {
        double number = bpki_json_number(member_of(json_array_get(events, i), key, "v"));
        uint32_t y;
        if (isnan(number) || (table == TABLE_BPM && number <= 0)) {
            NOTE_REPAIR(reader->parsed, "an event with no valid \"%s\" is skipped", key);
        } else if (bpki_bmson_position(reader, json_array_get(events, i), &y)) {
            place_number(reader, table, channel, y, number);
        }
    }
}

/* Stops at one y add up, where the builder would let the later replace the earlier. */
static void read_stops(bmson_reader *reader, const json_t *events) {
    number_records *numbers = &reader->parsed->records.timing.numbers;
    lookup_table number_at = {0};
    for (size_t i = 0; i < json_array_size(events); i++) {
        double pulses = bpki_json_number(member_of(json_array_get(events, i), "duration", "v"));
        /* The builder refuses a stop far shorter than this bound, which only keeps the sums finite. */
        double length = fmin(pulses * 48 / reader->file_resolution, 1e100);
        uint32_t y, next = (uint32_t)numbers->count;
        if (isnan(pulses) || pulses < 0) {
            note_repair(reader->parsed, "a stop that is negative or has no length is skipped");
        } else if (bpki_bmson_position(reader, json_array_get(events, i), &y)) {
            uint32_t number = bpki_table_add(&number_at, &y, sizeof y, next);
            if (number >= next) {
                place_number(reader, TABLE_STOP, CHANNEL_STOP, y, length);
            } else {
                numbers->items[number].number += length;
            }
        }
    }
    numbers->failed |= number_at.failed;
    bpki_table_free(&number_at);
}

static double image_id_of(const bmson_reader *reader, const json_t *object) {
    return bpki_bmson_number(reader, object, json_object_get(object, "id") ? "id" : "ID", 0);
}

/* Image slots count from 1 in the order of the header, whatever ids the file uses. */
static void read_images(bmson_reader *reader, const json_t *bga) {
    static const struct {
        const char *key, *old_key;
        uint32_t channel;
    } layers[] = {{"bga_events", "bgaNotes", CHANNEL_BASE},
                  {"layer_events", "layerNotes", CHANNEL_LAYER},
                  {"poor_events", "poorNotes", CHANNEL_MISS}};
    const json_t *header = member_of(bga, "bga_header", "bgaHeader");
    lookup_table slot_of_id = {0};
    for (size_t i = 0; i < json_array_size(header); i++) {
        const json_t *image = json_array_get(header, i);
        const char *name = bpki_json_text(image, "name");
        double id = image_id_of(reader, image);
        if (*name) {
            uint32_t slot = bpki_table_add(&slot_of_id, &id, sizeof id, (uint32_t)slot_of_id.count + 1);
            bpk_file_id file = bpki_parsed_file(reader->parsed, name, ROLE_VISUAL);
            bpki_parsed_slot(reader->parsed, (slot_record){.kind = SLOT_IMAGE, .id = slot, .file = file}, name);
        }
    }
    for (size_t layer = 0; layer < COUNT_OF(layers); layer++) {
        const json_t *events = member_of(bga, layers[layer].key, layers[layer].old_key);
        for (size_t i = 0; i < json_array_size(events); i++) {
            const json_t *event = json_array_get(events, i);
            double id = image_id_of(reader, event);
            uint32_t y, slot = bpki_table_find(&slot_of_id, &id, sizeof id);
            if (bpki_bmson_position(reader, event, &y)) {
                bpki_bmson_place(reader, layers[layer].channel, (object_record){y, slot == NOT_IN_TABLE ? 0 : slot, 0});
            }
        }
    }
    reader->placed.failed |= slot_of_id.failed;
    bpki_table_free(&slot_of_id);
}

/* The closing bar lies a whole number of 4/4 measures after the last line, and after everything else. */
static bpk_result read_bar_lines(bmson_reader *reader, const json_t *lines, bpk_error *error) {
    uint32_t measure = 4 * reader->resolution, last_line = 0;
    for (size_t i = 0; i < json_array_size(lines); i++) {
        uint32_t y;
        if (bpki_bmson_position(reader, json_array_get(lines, i), &y)) {
            bpki_bmson_place(reader, CHANNEL_BAR, (object_record){.slot = y});
            last_line = y > last_line ? y : last_line;
        }
    }
    uint32_t measures_left = (reader->last_y - last_line) / measure + 1;
    if (!json_is_array(lines) && measures_left > MAX_CHART_OBJECTS / 16) {
        return FAIL(error, BPK_ERROR_LIMIT, "the chart has no \"lines\", and passes the limit of %u implied measures",
                    MAX_CHART_OBJECTS / 16);
    }
    for (uint32_t i = json_is_array(lines) ? measures_left : 0; i <= measures_left; i++) {
        bpki_bmson_place(reader, CHANNEL_BAR, (object_record){.slot = last_line + i * measure});
    }
    return BPK_OK;
}

/* Slices are cut by time, so the chart is built once without its notes. */
static bpk_result slice_and_place_notes(bmson_reader *reader, bpk_error *error) {
    bpk_chart *timing = NULL;
    bpk_result result = write_lines(reader, error);
    result = result == BPK_OK ? bpki_parsed_preview(reader->parsed, &timing, error) : result;
    if (result != BPK_OK) {
        return result;
    }
    bpki_bmson_slice(reader, timing);
    bpk_chart_close(timing);
    result = bpki_bmson_place_notes(reader, error);
    return result == BPK_OK ? write_lines(reader, error) : result;
}

static bpk_result read_events(bmson_reader *reader, const json_t *root, bpk_error *error) {
    read_changes(reader, member_of(root, "bpm_events", "bpmNotes"), "bpm", TABLE_BPM, CHANNEL_TEMPO_ID);
    read_changes(reader, json_object_get(root, "scroll_events"), "rate", TABLE_SCROLL, CHANNEL_SCROLL);
    read_stops(reader, member_of(root, "stop_events", "stopNotes"));
    bpki_bmson_read_notes(reader, member_of(root, "sound_channels", "soundChannel"), BPK_OBJECT_NOTE);
    bpki_bmson_read_notes(reader, json_object_get(root, "mine_channels"), BPK_OBJECT_MINE);
    bpki_bmson_read_notes(reader, json_object_get(root, "key_channels"), BPK_OBJECT_INVISIBLE);
    read_images(reader, json_object_get(root, "bga"));
    if (reader->notes.failed || reader->sounds.failed) {
        return FAIL_MEMORY(error);
    }
    return read_bar_lines(reader, json_object_get(root, "lines"), error);
}

static bpk_result read_chart(bmson_reader *reader, json_t *root, bpk_error *error) {
    bpk_result result = bpki_bmson_read_info(reader, json_object_get(root, "info"), error);
    if (result != BPK_OK) {
        return result;
    }
    read_resolution(reader, root);
    result = read_events(reader, root, error);
    if (result != BPK_OK) {
        return result;
    }
    result = slice_and_place_notes(reader, error);
    return result == BPK_OK ? bpki_bmson_settle_keyboard_total(reader->parsed, error) : result;
}

/* A pack's texts end at a NUL, so they cannot hold one. Returns whether there was any. */
static bool drop_escaped_nuls(char *text) {
    static const char escaped_nul[] = "\\u0000";
    if (!strstr(text, escaped_nul)) {
        return false;
    }
    char *kept = text;
    while (*text) {
        if (strncmp(text, escaped_nul, strlen(escaped_nul)) == 0) {
            text += strlen(escaped_nul);
            continue;
        }
        if (text[0] == '\\' && text[1] == '\\') {
            *kept++ = *text++;
        }
        *kept++ = *text++;
    }
    *kept = '\0';
    return kept != text;
}

static bpk_result read_document(parsed_chart *parsed, const json_document *document, const char *text, bool had_nuls,
                                bpk_error *error) {
    const json_error_t *status = &document->status;
    if (!document->root) {
        return FAIL(error, BPK_ERROR_SOURCE, "it is not valid JSON at line %d: %s", status->line, status->text);
    }
    if (had_nuls) {
        note_repair(parsed, "\\u0000 in a string is dropped");
    }
    if (*skip_blanks(text + status->position)) {
        note_repair(parsed, "the text after the closing brace is ignored");
    }
    bmson_reader reader = {.parsed = parsed};
    parsed->records.id_base = BMSON_ID_BASE;
    bpk_result result = read_chart(&reader, document->root, error);
    ARRAY_FREE(reader.notes);
    ARRAY_FREE(reader.sounds);
    ARRAY_FREE(reader.placed);
    return result;
}

bpk_result bpki_parse_bmson(parsed_chart *parsed, char *text, bpk_error *error) {
    bool had_nuls = drop_escaped_nuls(text);
    json_document document;
    json_limits limits = {.containers = 1000000, .values = 6000000};
    bpk_result result =
        bpki_json_open(&document, text, JSON_DECODE_INT_AS_REAL | JSON_DISABLE_EOF_CHECK, limits, error);
    if (result == BPK_OK) {
        result = read_document(parsed, &document, text, had_nuls, error);
    }
    bpki_json_close(&document);
    return result;
}
