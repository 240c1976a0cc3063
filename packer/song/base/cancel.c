#include "packer/song/base/cancel.h"

#define ASKING_SIZE (1u << 20)

static _Thread_local cancel_watch *watching;

void bpki_watch_thread(cancel_watch *watch) {
    watching = watch;
}

bool bpki_is_cancelled(size_t size) {
    cancel_watch *watch = watching;
    if (!watch) {
        return false;
    }
    watch->unasked_size += size;
    if (watch->unasked_size >= ASKING_SIZE && !watch->is_cancelled) {
        watch->unasked_size = 0;
        /* The caller's callback may start work of its own. */
        watching = NULL;
        watch->is_cancelled = !watch->goes_on(watch->user);
        watching = watch;
    }
    return watch->is_cancelled;
}
