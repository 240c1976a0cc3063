#include "runner/runner.h"

#include "format/failure.h"
#include "runner/call_stack.h"
#include "runner/library.h"
#include "runner/motion.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_INSTRUCTIONS_PER_STEP = 1000000 };

/* Top actions run side by side, each in a task with its own place, clock and previous shot. */
typedef struct task {
    bml_call_stack stack;
    bml_motion motion;
    int64_t due_turn;
} task;

struct bml_runner {
    const bml_pattern *pattern;
    const bml_host *host;
    bool started;
    bool failed;
    size_t task_count;
    task tasks[];
};

/* What lasts for only one call of bml_runner_step(). */
typedef struct step {
    const bml_pattern *pattern;
    bml_bullet bullet;
    bpk_error *error;
    int32_t turn;
    int32_t term;
    uint32_t line;
    uint32_t instructions_left;
    bool has_acted; /* these two are about the task being run */
    bool paused;
} step;

static bml_runner *new_runner(const bml_pattern *pattern, const bml_host *host, size_t task_count) {
    bml_runner *runner = calloc(1, sizeof *runner + task_count * sizeof(task));
    if (runner) {
        runner->pattern = pattern;
        runner->host = host;
        runner->task_count = task_count;
    }
    return runner;
}

static bool is_complete(const bml_host *host) {
    return host && host->direction && host->aim && host->speed && host->default_speed && host->speed_x &&
           host->speed_y && host->rank && host->random && host->turn && host->vanish && host->set_direction &&
           host->set_speed && host->set_speed_x && host->set_speed_y && host->create_simple && host->create;
}

bpk_result bml_runner_start(bml_library *library, const char *pattern_name, const bml_host *host, bml_runner **runner,
                            bpk_error *error) {
    *runner = NULL;
    if (!is_complete(host)) {
        return BML_FAIL(error, BPK_ERROR_ARGUMENT, pattern_name, 0, "the host lacks a callback");
    }
    const bml_pattern *pattern = NULL;
    bpk_result result = bml_library_pattern(library, pattern_name, &pattern, error);
    if (result != BPK_OK) {
        return result;
    }
    bml_runner *created = new_runner(pattern, host, pattern->top_count);
    result = created ? BPK_OK : BPK_ERROR_MEMORY;
    for (size_t i = 0; result == BPK_OK && i < pattern->top_count; i++) {
        result = bml_stack_call(&created->tasks[i].stack, pattern->definitions[pattern->tops[i]], NULL, 0);
    }
    if (result != BPK_OK) {
        bml_runner_close(created);
        return BML_OUT_OF_MEMORY(error, pattern_name);
    }
    *runner = created;
    return BPK_OK;
}

static bpk_result shoot(const step *now, task *shooter) {
    const bml_host *host = now->bullet.host;
    bml_frame *frame = bml_stack_top(&shooter->stack);
    bml_span actions = {frame->next, frame->code.end};
    frame->next = frame->code.end;
    bml_motion_take_shot(&shooter->motion, now->bullet);
    if (actions.begin == actions.end) {
        host->create_simple(now->bullet.user, shooter->motion.last_direction, shooter->motion.last_speed);
        return BPK_OK;
    }
    const double *parameters = frame->parameter_count ? shooter->stack.parameters + frame->first_parameter : NULL;
    bml_runner *child = new_runner(now->pattern, host, 1);
    if (!child || bml_stack_call(&child->tasks[0].stack, actions, parameters, frame->parameter_count) != BPK_OK) {
        bml_runner_close(child);
        return BPK_ERROR_MEMORY;
    }
    host->create(now->bullet.user, child, shooter->motion.last_direction, shooter->motion.last_speed);
    return BPK_OK;
}

static int32_t whole_count(double value) {
    if (value >= INT32_MAX) {
        return INT32_MAX;
    }
    return value >= 1 ? (int32_t)value : 0;
}

static bpk_result finite_result(bool is_finite) {
    return is_finite ? BPK_OK : BPK_ERROR_SOURCE;
}

static bpk_result run_statement(step *now, task *running, const bml_instruction *statement, const double *values) {
    const bml_span *definitions = now->pattern->definitions;
    bml_motion *motion = &running->motion;
    bml_mode mode = (bml_mode)statement->mode;
    switch (statement->op) {
    case BML_OP_ENTER:
        return bml_stack_enter(&running->stack, definitions[statement->index], 1);
    case BML_OP_REPEAT:
        return isfinite(values[0])
                   ? bml_stack_enter(&running->stack, definitions[statement->index], whole_count(values[0]))
                   : BPK_ERROR_SOURCE;
    case BML_OP_CALL:
        return bml_stack_call(&running->stack, definitions[statement->index], values, statement->mode);
    case BML_OP_WAIT:
        running->due_turn += whole_count(values[0]);
        return finite_result(isfinite(values[0]));
    case BML_OP_VANISH:
        now->bullet.host->vanish(now->bullet.user);
        return BPK_OK;
    case BML_OP_TERM:
        now->term = whole_count(values[0]);
        return finite_result(isfinite(values[0]));
    case BML_OP_SHOT_DIRECTION:
        return finite_result(bml_motion_set_shot_direction(motion, now->bullet, mode, values[0]));
    case BML_OP_SHOT_SPEED:
        return finite_result(bml_motion_set_shot_speed(motion, now->bullet, mode, values[0]));
    case BML_OP_SHOOT:
        return shoot(now, running);
    case BML_OP_PAUSE:
        now->paused = now->has_acted;
        return BPK_OK;
    default:
        return finite_result(bml_motion_begin_change(motion, now->bullet,
                                                     (bml_quantity)(statement->op - BML_OP_CHANGE_DIRECTION), mode,
                                                     values[0], (int32_t)running->due_turn, now->term));
    }
}

static double parameter(const bml_call_stack *stack, uint64_t index) {
    const bml_frame *frame = bml_stack_top(stack);
    return index < frame->parameter_count ? stack->parameters[frame->first_parameter + index] : 1;
}

/* Fills `values` from the expressions at `at`, and returns the statement that they lead up to. */
static const bml_instruction *evaluate(bml_bullet bullet, const bml_call_stack *stack, const bml_instruction *at,
                                       double *values) {
    size_t count = 0;
    for (; !bml_is_statement(at->op); at++) {
        switch (at->op) {
        case BML_OP_NUMBER:
            values[count++] = at->number;
            break;
        case BML_OP_RANDOM:
            values[count++] = bullet.host->random(bullet.user);
            break;
        case BML_OP_RANK:
            values[count++] = bullet.host->rank(bullet.user);
            break;
        case BML_OP_PARAMETER:
            values[count++] = parameter(stack, at->index);
            break;
        case BML_OP_NEGATE:
            values[count - 1] = -values[count - 1];
            break;
        default:
            count--;
            values[count - 1] = bml_calculate(at->op, values[count - 1], values[count]);
        }
    }
    return at;
}

static bpk_result explain(const step *now, bpk_result result) {
    const char *file = now->pattern->file;
    switch (result) {
    case BPK_ERROR_SOURCE:
        return BML_FAIL(now->error, result, file, now->line, "the value is not a finite number");
    case BPK_ERROR_LIMIT:
        return BML_FAIL(now->error, result, file, now->line, "actions call each other more than %d deep",
                        BML_MAX_CALL_DEPTH);
    default:
        return BML_OUT_OF_MEMORY(now->error, file);
    }
}

static bool is_due(const task *running, int32_t turn) {
    return running->stack.depth > 0 && running->due_turn <= turn;
}

static bpk_result run_until_wait(step *now, task *running) {
    double values[BML_MAX_VALUES] = {0};
    now->has_acted = now->paused = false;
    while (!now->paused && is_due(running, now->turn)) {
        bml_frame *frame = bml_stack_top(&running->stack);
        size_t cost = 1;
        if (frame->next < frame->code.end) {
            const bml_instruction *statement = evaluate(now->bullet, &running->stack, frame->next, values);
            cost += (size_t)(statement - frame->next);
            frame->next = statement + 1;
            now->line = statement->line;
            bpk_result result = run_statement(now, running, statement, values);
            if (result != BPK_OK) {
                return explain(now, result);
            }
            now->has_acted = true;
        } else if (frame->repeats_left > 0) {
            frame->repeats_left--;
            frame->next = frame->code.begin;
        } else {
            running->stack.depth--;
        }
        if (cost > now->instructions_left) {
            return BML_FAIL(now->error, BPK_ERROR_LIMIT, now->pattern->file, now->line,
                            "the action never waits: it ran %d instructions in one turn", MAX_INSTRUCTIONS_PER_STEP);
        }
        now->instructions_left -= (uint32_t)cost;
    }
    return BPK_OK;
}

bpk_result bml_runner_step(bml_runner *runner, void *user, bpk_error *error) {
    if (runner->failed) {
        return BPK_OK;
    }
    step now = {.pattern = runner->pattern,
                .bullet = {runner->host, user},
                .error = error,
                .turn = runner->host->turn(user),
                .instructions_left = MAX_INSTRUCTIONS_PER_STEP};
    for (task *running = runner->tasks; running < runner->tasks + runner->task_count; running++) {
        if (!runner->started) {
            running->due_turn = now.turn;
        }
        if (bml_motion_is_changing(&running->motion)) {
            bml_motion_advance(&running->motion, now.bullet, now.turn);
        }
        bpk_result result = is_due(running, now.turn) ? run_until_wait(&now, running) : BPK_OK;
        if (result != BPK_OK) {
            runner->failed = true;
            return result;
        }
    }
    runner->started = true;
    return BPK_OK;
}

bool bml_runner_finished(const bml_runner *runner) {
    for (size_t i = 0; !runner->failed && i < runner->task_count; i++) {
        if (runner->tasks[i].stack.depth > 0 || bml_motion_is_changing(&runner->tasks[i].motion)) {
            return false;
        }
    }
    return true;
}

void bml_runner_close(bml_runner *runner) {
    for (size_t i = 0; runner && i < runner->task_count; i++) {
        bml_stack_release(&runner->tasks[i].stack);
    }
    free(runner);
}
