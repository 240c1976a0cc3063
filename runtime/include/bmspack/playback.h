/* What a game loop asks of a chart. Apart from opening a cursor, nothing here allocates or can fail. */
#ifndef BMSPACK_PLAYBACK_H
#define BMSPACK_PLAYBACK_H

#include <bmspack/chart.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The clock. Each call takes O(log n). Before time 0 and after the end, the nearest tempo carries on. */

/* Count and position stand still during a stop. */
BPK_API double bpk_chart_count_at(const bpk_chart *chart, int64_t time_us);
BPK_API double bpk_chart_position_at(const bpk_chart *chart, int64_t time_us);
BPK_API double bpk_chart_bpm_at(const bpk_chart *chart, int64_t time_us);

/* The #SPEED factor, by which to multiply the distance between positions when drawing. */
BPK_API double bpk_chart_speed_at(const bpk_chart *chart, int64_t time_us);

/* The index of the last bar that has begun, or 0 before the first. */
BPK_API uint32_t bpk_chart_bar_at(const bpk_chart *chart, int64_t time_us);

/* When a count is reached. On a stop, that is when the stop begins. */
BPK_API int64_t bpk_chart_time_at(const bpk_chart *chart, double count);

/* ---- What a frame needs. */

/* Finds the notes, long notes, mines and bar lines that reach into the positions `from` to `to`, in chart order. Fills
 * at most `capacity` of `objects`, and returns how many there are. Where scroll runs backwards, the window may also
 * hold objects whose time has passed: compare end_us to leave them out. */
BPK_API size_t bpk_chart_window(const bpk_chart *chart, double from, double to, const bpk_object **objects,
                                size_t capacity);

/* How far from a note a press still means that note. */
#define BPK_PRESS_REACH_US 250000

/* The note that a press at `time_us` means, for bpk_mixer_trigger_note(): the lane's nearest note or long note within
 * BPK_PRESS_REACH_US, the earlier of two that are as near. With none in reach, it is bpk_chart_lane_sound(). It knows
 * nothing of earlier presses, so where your judge has matched the press to a note, play that one. */
BPK_API const bpk_object *bpk_chart_pressed_note(const bpk_chart *chart, uint32_t lane, int64_t time_us);

/* The sound that a lane has between its notes: that of its latest note or invisible note at `time_us`, or of its first
 * if none has come yet. NULL in an empty lane. */
BPK_API const bpk_object *bpk_chart_lane_sound(const bpk_chart *chart, uint32_t lane, int64_t time_us);

/* In drawing order; the miss image stands in for the others after a miss. */
typedef enum bpk_layer { BPK_LAYER_BASE = 0, BPK_LAYER_1 = 1, BPK_LAYER_2 = 2, BPK_LAYER_MISS = 3 } bpk_layer;

/* What a layer shows, or NULL if it is blank. `since_us` (which may be NULL) gets when that began, for a video. */
BPK_API const bpk_image_slot *bpk_chart_image_at(const bpk_chart *chart, bpk_layer layer, int64_t time_us,
                                                 int64_t *since_us);

/* 255 is opaque. */
BPK_API uint8_t bpk_chart_opacity_at(const bpk_chart *chart, bpk_layer layer, int64_t time_us);

/* ---- Cursors. Any number can share a chart, which must outlive them. Each belongs to one thread at a time.
 *
 *     while ((object = bpk_cursor_next(cursor, now_us))) { ... } */

typedef struct bpk_cursor bpk_cursor;

typedef struct bpk_cursor_options {
    size_t struct_size;
    const uint16_t *channels; /* the channels to follow; default: all */
    size_t channel_count;
} bpk_cursor_options;

BPK_API bpk_result bpk_cursor_open(const bpk_chart *chart, const bpk_cursor_options *options, bpk_cursor **cursor,
                                   bpk_error *error);
BPK_API void bpk_cursor_close(bpk_cursor *cursor);

/* The next object that is due at `time_us`, or NULL if none is. Each comes once, in order, in constant time. */
BPK_API const bpk_object *bpk_cursor_next(bpk_cursor *cursor, int64_t time_us);

/* Moves either way, so that the next object is the first at or after `time_us`. */
BPK_API void bpk_cursor_seek(bpk_cursor *cursor, int64_t time_us);

/* Whether the cursor has yielded everything and has been taken to the chart's end_us. */
BPK_API bool bpk_cursor_ended(const bpk_cursor *cursor);

#ifdef __cplusplus
}
#endif
#endif
