/* What the parts of the bmson parser share. Layers, slices and clashes of notes are all settled here, so that the
 * builder gets plain lines. */
#ifndef BPKI_BMSON_H
#define BPKI_BMSON_H

#include "packer/charts/draft.h"

#include <jansson.h>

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

typedef struct bmson_reader {
    chart_draft *draft;
    uint32_t resolution;
    uint32_t last_y;
    uint16_t lane_channels[MAX_LANES];
    uint32_t lane_count;
    bool has_beat_lanes;
    byte_buffer notes;  /* of bmson_note, by sound and then by y */
    byte_buffer files;  /* of bpk_file_id, by sound */
    byte_buffer placed; /* objects that are not yet on lines */
} bmson_reader;

/* `otherwise` if the key is absent, or holds neither a number nor a truth value. */
double bpki_json_number(const json_t *object, const char *key, double otherwise);

/* "" if the key is absent or holds no string. */
const char *bpki_json_text(const json_t *object, const char *key);

/* Reads "y", and notes how far the chart reaches. Returns false, after a repair, if it is out of range. */
bool bpki_bmson_position(bmson_reader *reader, const json_t *event, double length, uint32_t *y);

/* Objects may be placed in any order. Of those with one channel and y, the order is kept. */
void bpki_bmson_place(bmson_reader *reader, uint32_t channel, object_record object);

bpk_result bpki_bmson_read_info(bmson_reader *reader, json_t *info, bool is_legacy, bpk_error *error);
void bpki_bmson_read_notes(bmson_reader *reader, const json_t *channels, uint8_t kind);

/* Gives each note its slot. `timing` has the chart's tempo changes and stops. */
void bpki_bmson_slice(bmson_reader *reader, const bpk_chart *timing);
bpk_result bpki_bmson_place_notes(bmson_reader *reader, bpk_error *error);

#endif
