/* Runs the BulletML patterns of a pack. A pattern is loaded once, and each bullet that acts has a small runner.
 *
 * Errors follow bmspack/common.h, and each message names the file and line, or the pattern, at fault. */
#ifndef BML_RUNNER_H
#define BML_RUNNER_H

#include <bmspack/chunks.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bml_library bml_library;
typedef struct bml_runner bml_runner;

/* The game's side. All must be set. `user` is what bml_runner_step() was given: the bullet being stepped.
 * Directions are in degrees, clockwise from up. No callback may step or close the runner that calls it. */
typedef struct bml_host {
    double (*direction)(void *user);
    double (*aim)(void *user); /* the direction from the bullet to the player */
    double (*speed)(void *user);
    double (*default_speed)(void *user);
    double (*speed_x)(void *user); /* what set_speed_x() last set, or 0 */
    double (*speed_y)(void *user);
    double (*rank)(void *user);   /* difficulty, 0 to 1 */
    double (*random)(void *user); /* 0 to 1 */
    int32_t (*turn)(void *user);

    void (*vanish)(void *user);
    void (*set_direction)(void *user, double direction);
    void (*set_speed)(void *user, double speed);
    void (*set_speed_x)(void *user, double speed); /* <accel>: movement on top of direction and speed */
    void (*set_speed_y)(void *user, double speed);

    void (*create_simple)(void *user, double direction, double speed);
    /* The game now owns `runner`. Step it from the next turn on, since a bullet may fire its own kind at once. */
    void (*create)(void *user, bml_runner *runner, double direction, double speed);
} bml_host;

/* Reads nothing. `reader` must outlive the library, and the library its runners. */
bpk_result bml_library_open(const bpk_reader *reader, bml_library **library, bpk_error *error);
void bml_library_close(bml_library *library);

/* Starts the top actions of a pattern, which is read and checked on its first use. `host` must outlive the runner and
 * those that it creates. Fails with BPK_ERROR_NOT_FOUND, _CORRUPT, _VERSION, _IO, _MEMORY, or _ARGUMENT if a callback
 * is missing. One thread at a time may start runners from a library. */
bpk_result bml_runner_start(bml_library *library, const char *pattern_name, const bml_host *host, bml_runner **runner,
                            bpk_error *error);

/* Does all that is due by the host's turn. Fails with BPK_ERROR_LIMIT if the pattern does not come to a wait or nests
 * too deep, _SOURCE if it computes a value that is not finite, or _MEMORY; the runner is then finished. Different
 * runners may step on different threads. */
bpk_result bml_runner_step(bml_runner *runner, void *user, bpk_error *error);

/* True once every action, wait and gradual change is over. */
bool bml_runner_finished(const bml_runner *runner);
void bml_runner_close(bml_runner *runner);

#ifdef __cplusplus
}
#endif
#endif
