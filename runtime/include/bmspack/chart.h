/* A chart with its branches drawn and its tables built. It is immutable, so any number of threads may read it.
 *
 * A place in a chart is given three ways. `time_us` is microseconds from the start of measure 000. `count` is musical
 * position, 9600 to a 4/4 measure. `position` is where to draw it: beats times the scroll factor, summed. */
#ifndef BMSPACK_CHART_H
#define BMSPACK_CHART_H

#include <bmspack/pack.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BPK_COUNTS_PER_MEASURE 9600

/* A channel's number from its two upper-case characters: BPK_CHANNEL('1', '6'). */
#define BPK_CHANNEL(first, second)                                                                                     \
    ((uint16_t)(((first) - ((first) > '9' ? 55 : 48)) * 36 + (second) - ((second) > '9' ? 55 : 48)))

typedef struct bpk_chart bpk_chart;

typedef enum bpk_long_mode {
    BPK_LONG_PLAYER_CHOOSES = 0, /* and counts as LN until the options make that choice */
    BPK_LONG_LN = 1,             /* one judgement */
    BPK_LONG_CN = 2,             /* the release is judged too */
    BPK_LONG_HCN = 3             /* as CN, and the gauge moves while it is held or dropped */
} bpk_long_mode;

/* Each #RANDOM or #SWITCH line takes one draw, in file order. With neither a list nor a seed, each load draws afresh.
 * The info has the draws, for a replay. A list of a single 1 gives the chart that the summary describes. */
typedef struct bpk_chart_options {
    size_t struct_size;
    const uint32_t *draws; /* a value out of range is clamped, and the last one repeats */
    size_t draw_count;
    const uint64_t *seed; /* used if there is no list; gives the same draws on every platform */
    /* The player's choice, for the long notes whose mode the chart leaves open. They and the info then have that mode,
     * and total_notes and the default total follow it. */
    bpk_long_mode long_mode;
} bpk_chart_options;

/* Rebuilds the chart called `name`, or for NULL the song's first that plays something. Reads no sound or image.
 * Fails with BPK_ERROR_NOT_FOUND, _ARGUMENT, _CORRUPT, _IO, _MEMORY, or _LIMIT if the branches drawn make the time
 * overflow. */
BPK_API bpk_result bpk_chart_load(const bpk_pack *pack, const char *name, const bpk_chart_options *options,
                                  bpk_chart **chart, bpk_error *error);
BPK_API void bpk_chart_close(bpk_chart *chart);

/* Text is never NULL. */
typedef struct bpk_chart_info {
    const char *name, *title, *subtitle, *artist, *subartist, *genre, *level;
    const uint32_t *draws;         /* draw_count of them: pass them as options to load the same chart again */
    const uint16_t *lane_channels; /* the visible channel of each of lane_count lanes */
    uint64_t scratch_lanes;        /* bit n is set if lane n is a turntable */
    double bpm, min_bpm, max_bpm;
    double total;         /* gauge gained by a perfect play; beatoraja's default if the chart gives none */
    double judge_percent; /* judge width where 100 is normal, from #DEFEXRANK or bmson; 0 if `rank` holds */
    double volume;        /* #VOLWAV as a factor */
    int64_t length_us;    /* the time of the closing bar */
    int64_t end_us;       /* one 4/4 measure later, when the song has ended */
    bpk_mode mode;
    bpk_long_mode long_mode;
    uint32_t difficulty;  /* 1 beginner to 5 insane, or 0 */
    uint32_t rank;        /* judge width: 0 very hard to 4 very easy */
    uint32_t total_notes; /* a CN or HCN counts twice */
    uint32_t id_base;     /* how the chart writes ids: 36, 62, or 10 for bmson */
    bpk_file_id stage_image, banner_image, back_image, preview_sound;
    uint32_t draw_count, lane_count, header_count, bar_count, timing_count, object_count;
    uint32_t sound_slot_count, image_slot_count; /* one more than the highest id that is declared */
} bpk_chart_info;

BPK_API const bpk_chart_info *bpk_chart_get_info(const bpk_chart *chart);

/* ---- Tables. Each function returns NULL past the end of its table. */

/* Every live header in file order, known or not, except those that fill slots or the timing table. */
typedef struct bpk_header {
    const char *key; /* in upper case, without '#' */
    const char *value;
} bpk_header;

BPK_API const bpk_header *bpk_chart_header(const bpk_chart *chart, uint32_t index);

/* The value of the last header with this key, or NULL. */
BPK_API const char *bpk_chart_find_header(const bpk_chart *chart, const char *key);

/* One for each measure, and a closing bar of length 0. */
typedef struct bpk_bar {
    int64_t time_us;
    double count;
    double length; /* in counts */
    double scale;  /* its length in 4/4 measures */
} bpk_bar;

BPK_API const bpk_bar *bpk_chart_bar(const bpk_chart *chart, uint32_t index);

/* One at count 0, and one wherever there is a tempo change, a stop or a scroll change. */
typedef struct bpk_timing {
    int64_t time_us; /* when the stop begins, if there is one */
    int64_t stop_us;
    double count, position;
    double bpm, scroll; /* from here on */
} bpk_timing;

BPK_API const bpk_timing *bpk_chart_timing(const bpk_chart *chart, uint32_t index);

typedef enum bpk_object_kind {
    BPK_OBJECT_NOTE = 0, /* channels 1x and 2x; `id` is a sound slot, as it is for the next four */
    BPK_OBJECT_LONG = 1, /* on its lane's visible channel, however the chart wrote it */
    BPK_OBJECT_MINE = 2, /* Dx and Ex; `value` is its damage in percent of a full gauge, so 100 or more empties it */
    BPK_OBJECT_INVISIBLE = 3, /* 3x and 4x; only changes the lane's sound */
    BPK_OBJECT_BGM = 4,       /* 01 */
    BPK_OBJECT_BAR = 5,       /* 02; `id` is the bar's index */
    BPK_OBJECT_IMAGE = 6,     /* 04, 06, 07 and 0A; `id` is an image slot */
    BPK_OBJECT_OTHER = 7      /* any other channel; for opacity (0B-0E) and volume (97, 98), `value` is 1 to 255 */
} bpk_object_kind;

typedef struct bpk_object {
    int64_t time_us, end_us; /* each end equals its start, except on a long note */
    double count, end_count;
    double position, end_position;
    const struct bpk_object *layered; /* bmson: the next sound that this note also plays, or NULL */
    uint32_t id;
    uint32_t end_id; /* the sound slot of a long note's release, or 0 */
    float value;
    uint16_t channel;
    int8_t lane;       /* or -1 */
    uint8_t kind;      /* a bpk_object_kind */
    uint8_t long_mode; /* a bpk_long_mode */
} bpk_object;

/* All objects in order of position. Tempo changes and stops are not objects: see the timing table. */
BPK_API const bpk_object *bpk_chart_object(const bpk_chart *chart, uint32_t index);

/* The objects of one channel, in the same order. */
BPK_API const bpk_object *bpk_chart_channel_object(const bpk_chart *chart, uint16_t channel, uint32_t index);

/* The notes and long notes of one lane, in the same order: those that a game judges. */
BPK_API const bpk_object *bpk_chart_lane_note(const bpk_chart *chart, uint32_t lane, uint32_t index);

/* ---- Slots. Each function returns NULL for an id that the chart does not declare. */

typedef struct bpk_sound_slot {
    int64_t start_us;     /* bmson: where in the file the slice starts */
    int64_t length_us;    /* bmson: how long it is, or 0 to play to the end */
    bpk_file_id file;     /* BPK_NO_FILE if it is missing */
    int32_t volume, pan;  /* #EXWAV, in hundredths of a decibel: -10000 to 0, and -10000 (left) to 10000 */
    uint32_t sample_rate; /* #EXWAV: the rate to play it at, or 0 for its own */
} bpk_sound_slot;

BPK_API const bpk_sound_slot *bpk_chart_sound_slot(const bpk_chart *chart, uint32_t id);

typedef struct bpk_image_slot {
    bpk_file_id file;                                /* an image or a video, or BPK_NO_FILE if it is missing */
    int32_t crop_x, crop_y, crop_width, crop_height; /* #BGA: the part of the image to draw, if `cropped` */
    int32_t draw_x, draw_y;                          /* and where */
    uint32_t color_key;                              /* #EXBMP: the transparent colour as 0xAARRGGBB, if `keyed` */
    bool cropped, keyed;
} bpk_image_slot;

BPK_API const bpk_image_slot *bpk_chart_image_slot(const bpk_chart *chart, uint32_t id);

#ifdef __cplusplus
}
#endif
#endif
