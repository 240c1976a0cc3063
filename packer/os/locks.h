/* Taking turns at a file. */
#ifndef BPKI_OS_LOCKS_H
#define BPKI_OS_LOCKS_H

#include "packer/song/os/files.h"

#include <stdint.h>

#define NO_PATH_LOCK ((intptr_t)-1)

/* Locks the file at `path`, which need not exist yet, against other processes and threads, but not against being read
 * or replaced. If one of them has it, this waits a moment and fails with EAGAIN, so that the caller can be interrupted.
 * After a failure the lock is NO_PATH_LOCK. */
os_error bpki_os_lock_path(const char *path, intptr_t *lock);
void bpki_os_unlock_path(const char *path, intptr_t lock);

#endif
