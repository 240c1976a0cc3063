/* What the parts of the bmson parser share. Layers, slices and clashes of notes are all settled here, so that the
 * builder gets plain lines. */
#ifndef BPKI_BMSON_H
#define BPKI_BMSON_H

#include "packer/song/charts/parsed_chart.h"
#include "packer/song/text/json.h"

typedef struct bmson_note {
    uint32_t y, length;
    uint32_t sound; /* which sound, mine or key channel it is in */
    uint32_t order; /* of reading */
    uint32_t slot;
    uint32_t extra;  /* as in object_record */
    int lane;        /* -1 for the background */
    uint8_t kind;    /* BPK_OBJECT_NOTE, _MINE or _INVISIBLE */
    bool continues;  /* "c" */
    bool is_release; /* "up" */
} bmson_note;

/* What a sound, mine or key channel plays. */
typedef struct bmson_sound {
    const char *name;
    bpk_file_id file;
} bmson_sound;

typedef struct placed_object {
    uint32_t channel, order;
    object_record object;
} placed_object;

typedef struct bmson_reader {
    parsed_chart *parsed;
    double file_resolution; /* pulses to a beat in the file */
    uint32_t resolution;    /* and in the records, where a position has 31 bits */
    uint32_t last_y;
    uint16_t lane_channels[MAX_LANES];
    uint32_t lane_count;
    bool has_beat_lanes;
    ARRAY(bmson_note) notes; /* by sound and then by y */
    ARRAY(bmson_sound) sounds;
    ARRAY(placed_object) placed; /* objects that are not yet on lines */
} bmson_reader;

/* ---- Values, as writers give them. */

/* Takes a number, a truth value, or either as a string. Gives NaN for anything else. */
double bpki_json_number(const json_t *value);

/* "" if the key is absent or holds no string. */
const char *bpki_json_text(const json_t *object, const char *key);

/* Gives `otherwise` if the key is absent or null, and after a repair if it holds no number. */
double bpki_bmson_number(const bmson_reader *reader, const json_t *object, const char *key, double otherwise);

/* The same, rounded after a repair if it has a fraction. */
double bpki_bmson_whole_number(const bmson_reader *reader, const json_t *object, const char *key, double otherwise);

/* Reads "y", and notes how far the chart reaches. Returns false, after a repair, if it is out of range. */
bool bpki_bmson_position(bmson_reader *reader, const json_t *event, uint32_t *y);

/* The same for a note, with its "l". */
bool bpki_bmson_span(bmson_reader *reader, const json_t *note, uint32_t *y, uint32_t *length);

/* ---- The parts of a chart. */

/* Objects may be placed in any order. Of those with one channel and y, the order is kept. */
void bpki_bmson_place(bmson_reader *reader, uint32_t channel, object_record object);

bpk_result bpki_bmson_read_info(bmson_reader *reader, json_t *info, bpk_error *error);

/* Once the notes are on their lines: the builder knows only the default TOTAL of the other modes. */
bpk_result bpki_bmson_settle_keyboard_total(parsed_chart *parsed, bpk_error *error);

void bpki_bmson_read_notes(bmson_reader *reader, const json_t *channels, uint8_t kind);

/* Gives each note its slot. `timing` has the chart's tempo changes and stops. */
void bpki_bmson_slice(bmson_reader *reader, const bpk_chart *timing);
bpk_result bpki_bmson_place_notes(bmson_reader *reader, bpk_error *error);

#endif
