/* Taking turns at replacing a pack, and at changing a library. */
#ifndef BPKI_LOCK_H
#define BPKI_LOCK_H

#include "packer/os/locks.h"
#include "packer/song/os/files.h"
#include "packer/song/report/reporter.h"

typedef struct pack_lock {
    const char *path;
    intptr_t handle;
    os_error failure; /* why there is no lock */
    os_status locked; /* the file at that moment */
} pack_lock;

static inline pack_lock no_pack_lock(void) {
    return (pack_lock){.handle = NO_PATH_LOCK};
}

/* Waits for its turn, and goes without one where no lock is to be had. Fails only if it is cancelled, or for
 * lack of memory. */
bpk_result bpki_lock_pack(pack_lock *lock, const char *path, const song_reporter *reporter, bpk_error *error);

/* The same for all of a library, by its folder. It warns if it has to go without. */
bpk_result bpki_lock_library(pack_lock *lock, const char *folder, song_listener listener, bpk_error *error);

/* Fails if another program has replaced the pack all the same. */
bpk_result bpki_require_untouched(const pack_lock *lock, bpk_error *error);

/* After a failure too. */
void bpki_unlock_pack(pack_lock *lock);

#endif
