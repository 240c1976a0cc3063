/* BulletML's rules for directions and speeds: of the next shot, and of a bullet that changes gradually. */
#ifndef BML_MOTION_H
#define BML_MOTION_H

#include "format/code.h"
#include "runner/runner.h"

/* In the order of the BML_OP_CHANGE_ instructions. */
typedef enum bml_quantity { BML_DIRECTION, BML_SPEED, BML_SPEED_X, BML_SPEED_Y, BML_QUANTITY_COUNT } bml_quantity;

typedef struct bml_bullet {
    const bml_host *host;
    void *user;
} bml_bullet;

typedef struct bml_change {
    int32_t first_turn;
    int32_t term;
    double from;
    double to;
} bml_change;

/* Zeroed, nothing has been fired and nothing changes. */
typedef struct bml_motion {
    bml_change changes[BML_QUANTITY_COUNT];
    double last_direction; /* what "sequence" counts from, and what the next shot takes if it was set for that shot */
    double last_speed;
    bool changing[BML_QUANTITY_COUNT];
    bool has_last_direction;
    bool has_last_speed;
    bool shot_has_direction;
    bool shot_has_speed;
} bml_motion;

/* These three return false if the outcome is not a finite number. */
bool bml_motion_set_shot_direction(bml_motion *motion, bml_bullet bullet, bml_mode mode, double value);
bool bml_motion_set_shot_speed(bml_motion *motion, bml_bullet bullet, bml_mode mode, double value);
bool bml_motion_begin_change(bml_motion *motion, bml_bullet bullet, bml_quantity quantity, bml_mode mode, double value,
                             int32_t first_turn, int32_t term);

/* Leaves the shot in last_direction and last_speed, with defaults for what was not set. */
void bml_motion_take_shot(bml_motion *motion, bml_bullet bullet);

/* Tells the game where each change has got to. */
void bml_motion_advance(bml_motion *motion, bml_bullet bullet, int32_t turn);
bool bml_motion_is_changing(const bml_motion *motion);

#endif
