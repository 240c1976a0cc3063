#ifndef BPKI_OS_LOCKS_H
#define BPKI_OS_LOCKS_H

#include <stdint.h>

#define NO_PATH_LOCK ((intptr_t)-1)

/* Waits until no other process or thread has locked the file at `path`. The lock does not keep the file from being
 * replaced. Returns NO_PATH_LOCK if there is no lock to be had. */
intptr_t bpki_os_lock_path(const char *path);
void bpki_os_unlock_path(intptr_t lock);

/* One lock for the whole process, around calls into a library that has global state. */
void bpki_os_lock_globals(void);
void bpki_os_unlock_globals(void);

#endif
