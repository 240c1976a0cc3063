/* The records of a compiled chart. They keep every #RANDOM branch: branch n is the text after the nth control line.
 *
 * Most fields are stored as changes, so each decoder takes the previous record (zeroed at first) and updates it. */
#ifndef BPKI_CHART_RECORD_H
#define BPKI_CHART_RECORD_H

#include "chunkspec/base/array.h"
#include "chunkspec/base/buffer.h"

/* One chunk each, from CHUNK_BRANCHES on. */
enum chart_part { PART_BRANCHES, PART_HEADERS, PART_SLOTS, PART_BARS, PART_TIMING, PART_OBJECTS, PART_COUNT };

#define MEASURE_COUNT 1000u
#define CHANNEL_COUNT 1296u
#define MAX_BMS_ID 3843u
#define BMSON_ID_BASE 10u

/* A channel is its two characters in base 36. The first of a note channel is its group, and the second its key. */
enum channel_group { GROUP_NOTE = 1, GROUP_INVISIBLE = 3, GROUP_LONG = 5, GROUP_MINE = 13 };

enum channel {
    CHANNEL_BGM = 1,
    CHANNEL_BAR = 2,
    CHANNEL_TEMPO = 3,
    CHANNEL_BASE = 4,
    CHANNEL_MISS = 6,
    CHANNEL_LAYER = 7,
    CHANNEL_TEMPO_ID = 8,
    CHANNEL_STOP = 9,
    CHANNEL_LAYER_2 = 10,
    CHANNEL_OPACITY = 11, /* four of them, in the order of bpk_layer */
    CHANNEL_BGM_VOLUME = 9 * 36 + 7,
    CHANNEL_KEY_VOLUME = 9 * 36 + 8,
    CHANNEL_SCROLL = 28 * 36 + 12,
    CHANNEL_SPEED = 28 * 36 + 25,
    CHANNEL_PAUSE = CHANNEL_COUNT /* stands for #STP */
};

/* Whether the channel is on either side of `group`. */
static inline bool channel_in_group(uint32_t channel, uint32_t group) {
    return channel / 36 - group < 2 && channel % 36 != 0;
}

static inline bool channel_is_opacity_or_volume(uint32_t channel) {
    return channel - CHANNEL_OPACITY < 4 || channel == CHANNEL_BGM_VOLUME || channel == CHANNEL_KEY_VOLUME;
}

enum control_op {
    OP_RANDOM,
    OP_SETRANDOM,
    OP_IF,
    OP_ELSEIF,
    OP_ELSE,
    OP_ENDIF,
    OP_ENDRANDOM,
    OP_SWITCH,
    OP_SETSWITCH,
    OP_CASE,
    OP_DEF,
    OP_SKIP,
    OP_ENDSW,
    OP_COUNT
};

typedef struct control_record {
    uint32_t op, line;
    int64_t value;
} control_record;

/* What a header means to the builder. Those from FIELD_BPM on carry a number, which the packer has found valid. */
enum header_field {
    FIELD_NONE,
    FIELD_TITLE,
    FIELD_SUBTITLE,
    FIELD_ARTIST,
    FIELD_SUBARTIST,
    FIELD_GENRE,
    FIELD_LEVEL,
    FIELD_BPM = 16,
    FIELD_TOTAL,
    FIELD_TOTAL_PERCENT,
    FIELD_RANK,
    FIELD_JUDGE_PERCENT,
    FIELD_DIFFICULTY,
    FIELD_VOLUME,
    FIELD_LNTYPE,
    FIELD_LNOBJ,
    FIELD_LNMODE,
    FIELD_STAGE, /* these four: a file's number, or 2^32 - 1 if it is missing */
    FIELD_BANNER,
    FIELD_BACK,
    FIELD_PREVIEW,
    FIELD_COUNT
};

typedef struct header_record {
    uint32_t branch, field;
    const char *key, *value;
    double number;
} header_record;

/* Whether a header of this field may carry this number. */
bool bpki_header_number_is_valid(uint32_t field, double number);

enum slot_kind { SLOT_SOUND, SLOT_IMAGE, SLOT_CROP };
enum sound_value { SOUND_START_US, SOUND_LENGTH_US, SOUND_VOLUME, SOUND_PAN, SOUND_RATE, SOUND_VALUE_COUNT };
enum crop_value { CROP_SOURCE, CROP_X, CROP_Y, CROP_WIDTH, CROP_HEIGHT, CROP_DRAW_X, CROP_DRAW_Y, CROP_VALUE_COUNT };

typedef struct slot_record {
    uint32_t branch, kind, id;
    uint32_t file;        /* 2^32 - 1 if missing, and for a crop */
    uint32_t value_count; /* the others are 0; an image has one if it has a colour key */
    int64_t values[CROP_VALUE_COUNT];
} slot_record;

/* A number that a measure or an id stands for. A stop is in 192ths of a 4/4 measure, and a pause in milliseconds. */
enum number_table { TABLE_LENGTH, TABLE_BPM, TABLE_STOP, TABLE_PAUSE, TABLE_SCROLL, TABLE_SPEED, TABLE_COUNT };

typedef struct number_record {
    uint32_t branch, table, id;
    double number;
} number_record;

/* A data line. A bmson chart has one for each channel, in measure 0, whose slots are pulses and run past its end. */
typedef struct line_record {
    uint32_t branch, line, measure, channel, slot_count, object_count;
} line_record;

typedef struct object_record {
    uint32_t slot, id;
    uint32_t extra; /* bmson only: a long note's mode, or a mine's damage in thousandths */
} object_record;

/* ---- Encoding. Each list is in file order. */

typedef ARRAY(control_record) control_records;
typedef ARRAY(slot_record) slot_records;
typedef ARRAY(number_record) number_records;
typedef ARRAY(line_record) line_records;

typedef struct data_records {
    number_records numbers;
    line_records lines;
    ARRAY(object_record) objects;
} data_records;

typedef struct chart_records {
    uint32_t id_base;
    uint32_t mode; /* a bpk_mode that the kind of file fixes, or 0 to go by the channels used */
    control_records controls;
    ARRAY(header_record) headers;
    slot_records slots;
    data_records bars, timing, objects;
} chart_records;

void bpki_chart_encode(const chart_records *chart, byte_buffer parts[PART_COUNT]);

/* ---- Decoding. A part that lists records starts with their count; PART_HEADERS has id_base and mode before that. */

void bpki_control_decode(byte_cursor *in, control_record *control);
void bpki_header_decode(byte_cursor *in, header_record *header);
void bpki_slot_decode(byte_cursor *in, slot_record *slot);
void bpki_number_decode(byte_cursor *in, number_record *number);

/* PART_BARS, PART_TIMING or PART_OBJECTS. Like fields stand together, which deflates better. */
typedef struct data_reader {
    uint32_t number_count, line_count, object_count;
    byte_cursor numbers, lines, slots, ids, extras;
} data_reader;

bool bpki_data_reader_open(byte_cursor part, data_reader *data);

/* Inline, since a chart has thousands of these two. */
static inline void take_line(data_reader *data, line_record *line) {
    byte_cursor *in = &data->lines;
    line->branch += take_varint32(in);
    line->line = take_change(in, line->line);
    line->measure = take_change(in, line->measure);
    line->channel = take_varint32(in);
    line->slot_count = take_varint32(in);
    line->object_count = take_varint32(in);
    cursor_require(in, line->measure < MEASURE_COUNT && line->channel <= CHANNEL_PAUSE &&
                           (line->slot_count > 0 || line->object_count == 0));
}

/* `object` is zeroed at the start of each line. */
static inline void take_object(data_reader *data, object_record *object) {
    object->slot += take_varint32(&data->slots);
    object->id = take_change(&data->ids, object->id);
}

static inline void take_object_with_extra(data_reader *data, object_record *object) {
    take_object(data, object);
    object->extra = data->extras.left ? take_varint32(&data->extras) : 0;
}

#endif
