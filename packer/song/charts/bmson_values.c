/* The values of a bmson file as writers give them: under old names, as strings, and at any resolution. */
#include "packer/song/charts/bms.h"
#include "packer/song/charts/bmson.h"

#include <math.h>

#define DEFAULT_RESOLUTION 240
#define MAX_POSITION INT32_MAX
/* A resolution that we choose is a multiple of this, which the usual divisions of a beat divide. */
#define RESOLUTION_STEP 10080

const json_t *bpki_json_member(const json_t *object, const char *key, const char *old_key) {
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
        DRAFT_REPAIR(reader->draft, "\"%s\" holds no number, so it is ignored", key);
    }
    return isnan(number) ? otherwise : number;
}

double bpki_bmson_whole_number(const bmson_reader *reader, const json_t *object, const char *key, double otherwise) {
    double number = bpki_bmson_number(reader, object, key, otherwise);
    if (number != round(number)) {
        DRAFT_REPAIR(reader->draft, "\"%s\" is not a whole number, so it is rounded", key);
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

void bpki_bmson_read_resolution(bmson_reader *reader, json_t *root) {
    double resolution =
        bpki_bmson_whole_number(reader, json_object_get(root, "info"), "resolution", DEFAULT_RESOLUTION);
    if (resolution < 1) {
        draft_repair(reader->draft, "info.resolution is not above 0, so 240 is used");
        resolution = DEFAULT_RESOLUTION;
    }
    reader->file_resolution = resolution;
    reader->resolution = fitting_resolution(root, resolution);
}

static bool take_pulse(bmson_reader *reader, double pulse, uint32_t *y) {
    double position = round(pulse * (reader->resolution / reader->file_resolution));
    if (pulse < 0 || position > MAX_POSITION) {
        draft_repair(reader->draft, "an event whose y is missing, negative or too large is skipped");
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
        draft_repair(reader->draft, "a note with a negative \"l\" is read as a plain note");
    }
    /* The end goes first, so that a note which is skipped does not make the chart longer. */
    uint32_t end;
    if (!take_pulse(reader, start < 0 ? start : start + fmax(0, pulses), &end) || !take_pulse(reader, start, y)) {
        return false;
    }
    *length = end - *y;
    return true;
}
