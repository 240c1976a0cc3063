#include "packer/build/pipeline.h"

#include "packer/song/base/cancel.h"
#include "runtime/os/os.h"

#include <assert.h>

/* How far the workers may run ahead of the consumer. An item heavier than this runs alone. */
#define MAX_ITEMS_AHEAD 512u
#define MAX_WEIGHT_AHEAD (40u << 20)

typedef struct pipeline_state {
    const work_pipeline *work;
    os_mutex lock;
    os_condition produced, consumed;
    size_t next_to_produce, next_to_consume;
    size_t end; /* the first item that failed, or else the count */
    bpk_error failure;
    bool has_workers, wants_heartbeat;
    uint64_t weight_ahead;
    struct {
        uint64_t weight;
        bool done;
    } ahead[MAX_ITEMS_AHEAD];
} pipeline_state;

static uint64_t weight_of(const work_pipeline *work, size_t item) {
    return work->weigh ? work->weigh(work->user, item) : 0;
}

static void set_weight(pipeline_state *state, size_t item, uint64_t weight) {
    assert(item - state->next_to_consume < MAX_ITEMS_AHEAD);
    state->weight_ahead += weight - state->ahead[item % MAX_ITEMS_AHEAD].weight;
    state->ahead[item % MAX_ITEMS_AHEAD].weight = weight;
}

typedef struct watched_item {
    const work_pipeline *work;
    bpk_error cause;
} watched_item;

static bool item_goes_on(void *user) {
    watched_item *item = user;
    const work_pipeline *work = item->work;
    return work->running->has_workers ? bpki_pipeline_goes_on(work)
                                      : work->heartbeat(work->user, &item->cause) == BPK_OK;
}

static bpk_result produce_item(const work_pipeline *work, size_t item, bpk_error *error) {
    if (!work->is_watched) {
        return work->produce(work->user, item, error);
    }
    watched_item watched = {work, {.result = BPK_ERROR_CANCELLED}};
    cancel_watch watch = {.goes_on = item_goes_on, .user = &watched};
    bpki_watch_thread(&watch);
    bpk_result result = work->produce(work->user, item, error);
    bpki_watch_thread(NULL);
    if (watch.is_cancelled && error) {
        *error = watched.cause;
    }
    return watch.is_cancelled ? watched.cause.result : result;
}

static void run_worker(void *argument) {
    pipeline_state *state = argument;
    const work_pipeline *work = state->work;
    bpki_os_lock(&state->lock);
    while (state->next_to_produce < state->end) {
        size_t item = state->next_to_produce, lead = item - state->next_to_consume;
        if (lead > 0 && (lead == MAX_ITEMS_AHEAD || state->weight_ahead + weight_of(work, item) > MAX_WEIGHT_AHEAD)) {
            bpki_os_wait(&state->consumed, &state->lock);
            continue;
        }
        state->next_to_produce++;
        set_weight(state, item, weight_of(work, item));
        bpki_os_unlock(&state->lock);
        bpk_error error;
        bpk_result result = produce_item(work, item, &error);
        bpki_os_lock(&state->lock);
        if (result != BPK_OK && item < state->end) {
            state->end = item;
            state->failure = error;
        }
        set_weight(state, item, weight_of(work, item));
        state->ahead[item % MAX_ITEMS_AHEAD].done = true;
        if (item == state->next_to_consume) {
            bpki_os_wake_all(&state->produced);
        }
    }
    bpki_os_unlock(&state->lock);
}

/* The lock is held, before and after. */
static bpk_result wait_for_workers(pipeline_state *state, bpk_error *error) {
    if (!state->wants_heartbeat) {
        bpki_os_wait(&state->produced, &state->lock);
        return BPK_OK;
    }
    state->wants_heartbeat = false;
    bpki_os_unlock(&state->lock);
    bpk_result result = state->work->heartbeat(state->work->user, error);
    bpki_os_lock(&state->lock);
    return result;
}

static bpk_result consume_in_order(pipeline_state *state, bpk_error *error) {
    const work_pipeline *work = state->work;
    bpk_result result = BPK_OK;
    bpki_os_lock(&state->lock);
    while (state->next_to_consume < state->end && result == BPK_OK) {
        size_t item = state->next_to_consume;
        if (!state->ahead[item % MAX_ITEMS_AHEAD].done) {
            result = wait_for_workers(state, error);
            continue;
        }
        bpki_os_unlock(&state->lock);
        result = work->consume ? work->consume(work->user, item, error) : BPK_OK;
        bpki_os_lock(&state->lock);
        set_weight(state, item, 0);
        state->ahead[item % MAX_ITEMS_AHEAD].done = false;
        state->next_to_consume++;
        bpki_os_wake_all(&state->consumed);
    }
    if (result == BPK_OK && state->end < work->item_count) {
        result = state->failure.result;
        if (error) {
            *error = state->failure;
        }
    }
    state->end = 0;
    bpki_os_wake_all(&state->consumed);
    bpki_os_unlock(&state->lock);
    return result;
}

static bpk_result run_alone(const work_pipeline *work, bpk_error *error) {
    bpk_result result = BPK_OK;
    for (size_t item = 0; item < work->item_count && result == BPK_OK; item++) {
        result = produce_item(work, item, error);
        if (result == BPK_OK && work->consume) {
            result = work->consume(work->user, item, error);
        }
    }
    return result;
}

bool bpki_pipeline_goes_on(const work_pipeline *pipeline) {
    pipeline_state *state = pipeline->running;
    if (!state->has_workers) {
        return pipeline->heartbeat(pipeline->user, NULL) == BPK_OK;
    }
    bpki_os_lock(&state->lock);
    state->wants_heartbeat = true;
    bpki_os_wake_all(&state->produced);
    bool goes_on = state->end > 0;
    bpki_os_unlock(&state->lock);
    return goes_on;
}

bpk_result bpki_pipeline_run(work_pipeline *pipeline, bpk_error *error) {
    pipeline_state state = {.work = pipeline, .end = pipeline->item_count, .has_workers = true};
    pipeline->running = &state;
    bpki_os_mutex_init(&state.lock);
    bpki_os_condition_init(&state.produced);
    bpki_os_condition_init(&state.consumed);
    os_thread threads[MAX_THREADS];
    size_t wanted = bpki_os_thread_count(pipeline->threads), started = 0;
    wanted = wanted < pipeline->item_count ? wanted : pipeline->item_count;
    for (; wanted > 1 && started < wanted; started++) {
        threads[started] = (os_thread){.run = run_worker, .argument = &state};
        if (!bpki_os_thread_start(&threads[started])) {
            break;
        }
    }
    if (!started) {
        state.has_workers = false;
    }
    bpk_result result = started ? consume_in_order(&state, error) : run_alone(pipeline, error);
    for (size_t i = 0; i < started; i++) {
        bpki_os_thread_join(&threads[i]);
    }
    bpki_os_condition_destroy(&state.consumed);
    bpki_os_condition_destroy(&state.produced);
    bpki_os_mutex_destroy(&state.lock);
    pipeline->running = NULL;
    return result;
}
