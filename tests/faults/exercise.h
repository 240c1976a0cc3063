/* The one harness behind the sweeps and the fuzzers: it makes every runtime call on a pack, whatever state that is in,
 * and fails the test if a call breaks a promise of the public headers. */
#ifndef FAULTS_EXERCISE_H
#define FAULTS_EXERCISE_H

#include "tests/support/support.h"

typedef struct call_outcome {
    const char *call;
    uint64_t subject; /* which file, chart or chunk */
    bpk_result result;
    uint64_t digest; /* of what it gave */
} call_outcome;

/* Which call of a callback fails. */
typedef struct failure_plan {
    size_t first; /* counting from 1; 0 for none */
    bool lasts;   /* whether all later ones fail too */
    size_t count; /* of the calls so far */
} failure_plan;

static inline bool fails_now(failure_plan *plan) {
    plan->count++;
    return plan->count == plan->first || (plan->lasts && plan->count > plan->first);
}

typedef struct pack_trial {
    byte_cursor bytes;
    /* Puts each block in memory of its own, where the sanitizers see its end. Views need a pack in memory instead. */
    bool use_callback;
    failure_plan reads;
    bpk_open_options options;
    byte_buffer outcomes; /* of call_outcome; the caller frees it */
} pack_trial;

/* Replaces the trial's outcomes. */
void exercise_pack(pack_trial *trial);

/* Whether the pack opened and bpk_reader_verify() accepted it. */
bool trial_verified(const pack_trial *trial);

/* How many calls failed with `result`, or for BPK_OK, with anything. */
size_t trial_failures(const pack_trial *trial, bpk_result result);

/* The name of a call that succeeded and gave something other than it did in `undamaged`, or NULL. */
const char *trial_wrong_call(const pack_trial *trial, const pack_trial *undamaged);

#endif
