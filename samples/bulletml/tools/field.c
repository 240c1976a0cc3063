#include "tools/field.h"

#include <math.h>
#include <stdlib.h>

static const double RADIANS_PER_DEGREE = 3.14159265358979323846 / 180;

static field_bullet *bullet_of(void *user) {
    return user;
}

static double direction(void *user) {
    return bullet_of(user)->direction;
}

static double aim(void *user) {
    const field_bullet *bullet = user;
    return atan2(bullet->field->player_x - bullet->x, bullet->y - bullet->field->player_y) / RADIANS_PER_DEGREE;
}

static double speed(void *user) {
    return bullet_of(user)->speed;
}

static double default_speed(void *user) {
    (void)user;
    return 1.25;
}

static double speed_x(void *user) {
    return bullet_of(user)->speed_x;
}

static double speed_y(void *user) {
    return bullet_of(user)->speed_y;
}

static double rank(void *user) {
    return bullet_of(user)->field->rank;
}

static double draw_random(void *user) {
    uint32_t *state = &bullet_of(user)->field->random_state;
    *state = *state * 1664525u + 1013904223u;
    return *state / 4294967296.0;
}

static int32_t turn(void *user) {
    return bullet_of(user)->field->turn;
}

static void vanish(void *user) {
    bullet_of(user)->vanished = true;
}

static void set_direction(void *user, double value) {
    bullet_of(user)->direction = value;
}

static void set_speed(void *user, double value) {
    bullet_of(user)->speed = value;
}

static void set_speed_x(void *user, double value) {
    bullet_of(user)->speed_x = value;
}

static void set_speed_y(void *user, double value) {
    bullet_of(user)->speed_y = value;
}

static void create(void *user, bml_runner *runner, double shot_direction, double shot_speed) {
    const field_bullet *parent = user;
    field *world = parent->field;
    if (world->bullet_count == FIELD_MAX_BULLETS) {
        world->close_runner(runner);
        return;
    }
    world->bullets[world->bullet_count++] = (field_bullet){.field = world,
                                                           .runner = runner,
                                                           .x = parent->x,
                                                           .y = parent->y,
                                                           .direction = shot_direction,
                                                           .speed = shot_speed,
                                                           .generation = parent->generation + 1};
}

static void create_simple(void *user, double shot_direction, double shot_speed) {
    create(user, NULL, shot_direction, shot_speed);
}

const bml_host FIELD_HOST = {.direction = direction,
                             .aim = aim,
                             .speed = speed,
                             .default_speed = default_speed,
                             .speed_x = speed_x,
                             .speed_y = speed_y,
                             .rank = rank,
                             .random = draw_random,
                             .turn = turn,
                             .vanish = vanish,
                             .set_direction = set_direction,
                             .set_speed = set_speed,
                             .set_speed_x = set_speed_x,
                             .set_speed_y = set_speed_y,
                             .create_simple = create_simple,
                             .create = create};

field *field_open(bml_runner *enemy, double difficulty, uint32_t seed) {
    field *world = malloc(sizeof *world);
    if (!world) {
        return NULL;
    }
    world->step_runner = bml_runner_step;
    world->close_runner = bml_runner_close;
    world->player_x = FIELD_SIZE * 0.5;
    world->player_y = FIELD_SIZE * 0.95;
    world->rank = difficulty;
    world->random_state = seed;
    world->turn = 0;
    world->bullet_count = 1;
    world->bullets[0] =
        (field_bullet){.field = world, .runner = enemy, .x = FIELD_SIZE * 0.5, .y = FIELD_SIZE * 0.5, .direction = 180};
    return world;
}

/* The margin lets a bullet swing out of sight and come back. */
static bool is_near_field(const field_bullet *bullet) {
    return fabs(bullet->x - FIELD_SIZE * 0.5) < FIELD_SIZE && fabs(bullet->y - FIELD_SIZE * 0.5) < FIELD_SIZE;
}

static void move_bullets(field *world) {
    size_t kept = 0;
    for (size_t i = 0; i < world->bullet_count; i++) {
        field_bullet *bullet = &world->bullets[i];
        bullet->x += sin(bullet->direction * RADIANS_PER_DEGREE) * bullet->speed + bullet->speed_x;
        bullet->y += -cos(bullet->direction * RADIANS_PER_DEGREE) * bullet->speed + bullet->speed_y;
        if (bullet->vanished || !is_near_field(bullet)) {
            world->close_runner(bullet->runner);
        } else {
            world->bullets[kept++] = *bullet;
        }
    }
    world->bullet_count = kept;
}

bpk_result field_play_turn(field *world, bpk_error *error) {
    /* Bullets fired during this turn are appended, and first act in the next. */
    size_t acting_count = world->bullet_count;
    for (size_t i = 0; i < acting_count; i++) {
        field_bullet *bullet = &world->bullets[i];
        bpk_result result = bullet->runner ? world->step_runner(bullet->runner, bullet, error) : BPK_OK;
        if (result != BPK_OK) {
            return result;
        }
    }
    move_bullets(world);
    world->turn++;
    return BPK_OK;
}

void field_close(field *world) {
    for (size_t i = 0; world && i < world->bullet_count; i++) {
        world->close_runner(world->bullets[i].runner);
    }
    free(world);
}
