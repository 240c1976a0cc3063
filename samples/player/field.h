/* The lanes: their keys, and the notes that fall down them. */
#ifndef PLAYER_FIELD_H
#define PLAYER_FIELD_H

#include "draw.h"
#include "judge.h"

/* The lane that a key plays, or -1. */
int field_lane_of_key(const bpk_chart_info *info, SDL_Scancode key);

/* At `speed` 1, a note takes a second to fall at the chart's first tempo. */
void field_draw(SDL_Renderer *renderer, const judge *score, int64_t now_us, double speed);

#endif
