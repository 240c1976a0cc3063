/* Cancelling long work on one file from deep inside it, where no listener is at hand. A thread's work is watched only
 * while all that it makes can be thrown away, so a loop may also just stop short. */
#ifndef BPKI_CANCEL_H
#define BPKI_CANCEL_H

#include "chunkspec/base/error.h"

typedef struct cancel_watch {
    bool (*goes_on)(void *user);
    void *user;
    size_t unasked_size;
    bool is_cancelled; /* sticks */
} cancel_watch;

/* Watches this thread's work from now on, or for NULL no longer. */
void bpki_watch_thread(cancel_watch *watch);

/* Counts `size` bytes as worked on, and asks the watch after each megabyte. It is cheap enough for any block. */
bool bpki_is_cancelled(size_t size);

static inline bpk_result count_work(size_t size, bpk_error *error) {
    return bpki_is_cancelled(size) ? FAIL(error, BPK_ERROR_CANCELLED, "interrupted") : BPK_OK;
}

#endif
