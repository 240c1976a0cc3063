/* The least that a game needs around the runner: bullets that move, a player to aim at, and random numbers. */
#ifndef BML_FIELD_H
#define BML_FIELD_H

#include "runner/runner.h"

enum { FIELD_SIZE = 480, FIELD_MAX_BULLETS = 8192 };

typedef struct field_bullet {
    struct field *field;
    bml_runner *runner; /* NULL for a simple bullet */
    double x, y;
    double direction, speed;
    double speed_x, speed_y;
    unsigned generation; /* 0 for the enemy, 1 for its shots, and so on */
    bool vanished;
} field_bullet;

typedef struct field {
    /* bml_runner_step() and _close(), unless another BulletML library is put on the same field to compare with. */
    bpk_result (*step_runner)(bml_runner *runner, void *user, bpk_error *error);
    void (*close_runner)(bml_runner *runner);
    double player_x, player_y;
    double rank;
    uint32_t random_state;
    int32_t turn;
    size_t bullet_count;
    field_bullet bullets[FIELD_MAX_BULLETS]; /* shots beyond these are dropped */
} field;

/* The `user` of these callbacks is a field_bullet. */
extern const bml_host FIELD_HOST;

/* Takes `enemy`, which starts in the middle and faces down. Returns NULL, and does not take it, if memory runs out. */
field *field_open(bml_runner *enemy, double difficulty, uint32_t seed);
bpk_result field_play_turn(field *world, bpk_error *error);
void field_close(field *world);

#endif
