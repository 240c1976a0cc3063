/* Grades key presses against a chart. A long note gets one grade, when it ends or is let go. */
#ifndef PLAYER_JUDGE_H
#define PLAYER_JUDGE_H

#include <bmspack/bmspack.h>

enum { MAX_LANES = 64, GREAT_WINDOW_US = 45000, GOOD_WINDOW_US = 130000 };
enum { FIRST_GAUGE = 20, CLEAR_GAUGE = 80 }; /* in percent */

typedef enum grade { GREAT, GOOD, MISS, MINE, GRADE_COUNT } grade;

typedef struct judge_lane {
    uint32_t next_note;        /* an index into the lane's notes */
    const bpk_object *holding; /* the long note under way, or NULL */
    grade holding_grade;
    bool key_down;
} judge_lane;

/* Start with `chart` and `gauge` set and the rest zero. */
typedef struct judge {
    const bpk_chart *chart;
    judge_lane lanes[MAX_LANES];
    uint32_t counts[GRADE_COUNT], combo;
    double gauge;
    grade last_grade;
    int64_t shown_until_us; /* the last grade */
} judge;

/* Returns the note that was hit, or NULL. */
const bpk_object *judge_press(judge *score, uint32_t lane, int64_t now_us);
void judge_release(judge *score, uint32_t lane, int64_t now_us);

/* Call it as a mine comes due. */
void judge_mine(judge *score, const bpk_object *mine);

/* Misses the notes that have gone by, and completes the long notes that were held to their end. */
void judge_advance(judge *score, int64_t now_us);

#endif
