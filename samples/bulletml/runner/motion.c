#include "runner/motion.h"

#include <math.h>

/* Both 0 and 360 come out as they went in: which one a bullet has decides the way that it takes a half turn. */
static double within_one_turn(double degrees) {
    if (degrees >= 0 && degrees <= 360) {
        return degrees;
    }
    double rest = fmod(degrees, 360);
    return rest < 0 || (rest == 0 && degrees > 0) ? rest + 360 : rest;
}

static double shorter_way_round(double degrees) {
    double other_way = degrees - copysign(360, degrees);
    return fabs(degrees) < fabs(other_way) ? degrees : other_way;
}

static double resolve_direction(const bml_motion *motion, bml_bullet bullet, bml_mode mode, double value) {
    switch (mode) {
    case BML_ABSOLUTE:
        return value;
    case BML_RELATIVE:
        return value + bullet.host->direction(bullet.user);
    case BML_SEQUENCE:
        return motion->has_last_direction ? value + motion->last_direction : bullet.host->aim(bullet.user);
    default:
        return value + bullet.host->aim(bullet.user);
    }
}

bool bml_motion_set_shot_direction(bml_motion *motion, bml_bullet bullet, bml_mode mode, double value) {
    motion->last_direction = within_one_turn(resolve_direction(motion, bullet, mode, value));
    motion->has_last_direction = motion->shot_has_direction = true;
    return isfinite(motion->last_direction);
}

bool bml_motion_set_shot_speed(bml_motion *motion, bml_bullet bullet, bml_mode mode, double value) {
    if (mode == BML_RELATIVE) {
        value += bullet.host->speed(bullet.user);
    } else if (mode == BML_SEQUENCE) {
        value = motion->has_last_speed ? value + motion->last_speed : 1;
    }
    motion->last_speed = value;
    motion->has_last_speed = motion->shot_has_speed = true;
    return isfinite(value);
}

void bml_motion_take_shot(bml_motion *motion, bml_bullet bullet) {
    if (!motion->shot_has_speed) {
        motion->last_speed = bullet.host->default_speed(bullet.user);
    }
    if (!motion->shot_has_direction) {
        motion->last_direction = bullet.host->aim(bullet.user);
    }
    motion->has_last_direction = motion->has_last_speed = true;
    motion->shot_has_direction = motion->shot_has_speed = false;
}

bool bml_motion_begin_change(bml_motion *motion, bml_bullet bullet, bml_quantity quantity, bml_mode mode, double value,
                             int32_t first_turn, int32_t term) {
    const bml_host *host = bullet.host;
    double (*const getters[])(void *) = {host->direction, host->speed, host->speed_x, host->speed_y};
    double from = getters[quantity](bullet.user);
    double to = mode == BML_RELATIVE ? from + value : value;
    if (mode == BML_SEQUENCE) {
        to = from + value * term;
    } else if (quantity == BML_DIRECTION) {
        /* Patterns are tuned to libBulletML, where a later "sequence" shot counts from the target of a change. */
        motion->last_direction = within_one_turn(resolve_direction(motion, bullet, mode, value));
        motion->has_last_direction = true;
        to = from + shorter_way_round(motion->last_direction - from);
    } else if (quantity == BML_SPEED) {
        motion->last_speed = to;
        motion->has_last_speed = true;
    }
    motion->changes[quantity] = (bml_change){.first_turn = first_turn, .term = term, .from = from, .to = to};
    motion->changing[quantity] = true;
    return isfinite(to - from);
}

void bml_motion_advance(bml_motion *motion, bml_bullet bullet, int32_t turn) {
    const bml_host *host = bullet.host;
    void (*const setters[])(void *, double) = {host->set_direction, host->set_speed, host->set_speed_x,
                                               host->set_speed_y};
    for (size_t quantity = 0; quantity < BML_QUANTITY_COUNT; quantity++) {
        const bml_change *change = &motion->changes[quantity];
        int64_t elapsed = (int64_t)turn - change->first_turn;
        if (!motion->changing[quantity] || elapsed < 0) {
            continue;
        }
        if (elapsed < change->term) {
            double per_turn = (change->to - change->from) / change->term;
            setters[quantity](bullet.user, change->from + per_turn * (double)elapsed);
        } else {
            motion->changing[quantity] = false;
            setters[quantity](bullet.user, change->to);
        }
    }
}

bool bml_motion_is_changing(const bml_motion *motion) {
    const bool *changing = motion->changing;
    return changing[BML_DIRECTION] || changing[BML_SPEED] || changing[BML_SPEED_X] || changing[BML_SPEED_Y];
}
