#include "judge.h"

#include <math.h>
#include <stdlib.h>

enum { SHOWN_US = 400000 };

static void record(judge *score, grade given, int64_t now_us) {
    /* A perfect play gains the chart's `total`. */
    const bpk_chart_info *info = bpk_chart_get_info(score->chart);
    double gain = info->total / fmax(info->total_notes, 1);
    const double changes[GRADE_COUNT] = {[GREAT] = gain, [GOOD] = gain / 2, [MISS] = -6};
    score->gauge = fmax(2, fmin(score->gauge + changes[given], 100));
    score->counts[given]++;
    score->combo = given <= GOOD ? score->combo + 1 : 0;
    score->last_grade = given;
    score->shown_until_us = now_us + SHOWN_US;
}

/* Brings a lane up to date, and returns the first note in it that can still be hit. */
static const bpk_object *advance_lane(judge *score, uint32_t lane, int64_t now_us) {
    judge_lane *state = &score->lanes[lane];
    if (state->holding && now_us >= state->holding->end_us) {
        record(score, state->holding_grade, now_us);
        state->holding = NULL;
    }
    const bpk_object *note;
    while ((note = bpk_chart_lane_note(score->chart, lane, state->next_note)) &&
           note->time_us < now_us - GOOD_WINDOW_US) {
        record(score, MISS, now_us);
        state->next_note++;
    }
    return note;
}

const bpk_object *judge_press(judge *score, uint32_t lane, int64_t now_us) {
    judge_lane *state = &score->lanes[lane];
    const bpk_object *note = advance_lane(score, lane, now_us);
    if (!note || note->time_us > now_us + GOOD_WINDOW_US) {
        return NULL;
    }
    state->next_note++;
    grade given = llabs(note->time_us - now_us) <= GREAT_WINDOW_US ? GREAT : GOOD;
    if (note->kind == BPK_OBJECT_LONG) {
        state->holding = note;
        state->holding_grade = given;
    } else {
        record(score, given, now_us);
    }
    return note;
}

void judge_release(judge *score, uint32_t lane, int64_t now_us) {
    judge_lane *state = &score->lanes[lane];
    if (state->holding) {
        record(score, now_us >= state->holding->end_us - GOOD_WINDOW_US ? state->holding_grade : MISS, now_us);
        state->holding = NULL;
    }
}

void judge_mine(judge *score, const bpk_object *mine) {
    if (score->lanes[mine->lane].key_down) {
        score->gauge -= mine->value;
        record(score, MINE, mine->time_us);
    }
}

void judge_advance(judge *score, int64_t now_us) {
    for (uint32_t lane = 0; lane < bpk_chart_get_info(score->chart)->lane_count; lane++) {
        advance_lane(score, lane, now_us);
    }
}
