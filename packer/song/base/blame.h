/* The runtime's errors name a chunk. Whoever works on many files wants to hear which pack that is in. */
#ifndef BPKI_BLAME_H
#define BPKI_BLAME_H

#include "chunkspec/base/error.h"

/* Makes the error name the pack at `path`, and moves the chunk into its message. */
void bpki_error_move_to_pack(bpk_error *error, const char *path);

/* Passes a result on, doing that if it is a failure. */
static inline bpk_result blame_pack(bpk_result result, const char *path, bpk_error *error) {
    if (result != BPK_OK && error) {
        bpki_error_move_to_pack(error, path);
    }
    return result;
}

/* Whether a failure is no fault of the file at hand, so that there is no going on with the next. */
static inline bool is_fatal(bpk_result result) {
    return result == BPK_ERROR_CANCELLED || result == BPK_ERROR_MEMORY;
}

static inline bpk_result if_fatal(bpk_result result) {
    return is_fatal(result) ? result : BPK_OK;
}

#endif
