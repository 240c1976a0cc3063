#ifndef BPKI_OS_LOCKS_H
#define BPKI_OS_LOCKS_H

#include "packer/song/os/files.h"

#include <stdint.h>

#define NO_PATH_LOCK ((intptr_t)-1)

/* Waits until no other process or thread has locked the file at `path`. The lock does not keep the file from being
 * replaced. After a failure it is NO_PATH_LOCK; EINTR means that a signal has ended the wait. */
os_error bpki_os_lock_path(const char *path, intptr_t *lock);
void bpki_os_unlock_path(intptr_t lock);

/* One lock for the whole process, around calls into a library that has global state. */
void bpki_os_lock_globals(void);
void bpki_os_unlock_globals(void);

#endif
