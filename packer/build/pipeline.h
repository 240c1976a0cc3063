/* Works on numbered items on many threads, and takes their results in order on the calling one, so that the outcome
 * does not depend on the threads. */
#ifndef BPKI_PIPELINE_H
#define BPKI_PIPELINE_H

#include "chunkspec/base/error.h"

typedef struct work_pipeline {
    size_t item_count;
    uint32_t threads; /* 0: one for each core */
    void *user;
    bpk_result (*produce)(void *user, size_t item, bpk_error *error);
    /* Both may be NULL. `weigh` gives the memory that an item needs: asked before it is produced, and again after. */
    bpk_result (*consume)(void *user, size_t item, bpk_error *error);
    uint64_t (*weigh)(void *user, size_t item);
    /* Called on the calling thread some time after bpki_pipeline_goes_on(), which needs it. A failure ends the run. */
    bpk_result (*heartbeat)(void *user, bpk_error *error);
    /* `produce` runs under a cancel_watch, which needs a heartbeat too. It has to change nothing but its own item. */
    bool is_watched;
    struct pipeline_state *running; /* the pipeline's own */
} work_pipeline;

/* Stops at the first item, in their order, that fails. Later ones may have been produced and not consumed. */
bpk_result bpki_pipeline_run(work_pipeline *pipeline, bpk_error *error);

/* For a `produce` that takes long to call now and then. Returns false once its work is no longer wanted. */
bool bpki_pipeline_goes_on(const work_pipeline *pipeline);

#endif
