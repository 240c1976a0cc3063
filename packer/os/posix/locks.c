#include "packer/os/locks.h"

#include "packer/song/os/files.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/file.h>
#include <unistd.h>

/* NFS gives an exclusive lock only on a file that is open for writing. A local disk locks a read-only one too. */
static os_error open_to_lock(const char *path, os_file *file) {
    *file = (os_file){.handle = open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK)};
    return file->handle >= 0 ? 0 : bpki_os_open_for_reading(path, file);
}

/* Whoever waited finds the file replaced, and locks the new one. */
os_error bpki_os_lock_path(const char *path, intptr_t *lock) {
    *lock = NO_PATH_LOCK;
    for (;;) {
        os_file file;
        os_error failure = open_to_lock(path, &file);
        if (failure) {
            return failure;
        }
        os_status locked = {0}, current;
        failure = flock((int)file.handle, LOCK_EX) == 0 ? bpki_os_open_status(&file, &locked) : errno;
        if (!failure && bpki_os_status(path, &current) == 0 && is_same_file(&locked, &current)) {
            *lock = file.handle;
            return 0;
        }
        bpki_os_file_close(&file);
        if (failure) {
            return failure;
        }
    }
}

void bpki_os_unlock_path(intptr_t lock) {
    if (lock != NO_PATH_LOCK) {
        close((int)lock);
    }
}

static pthread_mutex_t globals_lock = PTHREAD_MUTEX_INITIALIZER;

void bpki_os_lock_globals(void) {
    pthread_mutex_lock(&globals_lock);
}

void bpki_os_unlock_globals(void) {
    pthread_mutex_unlock(&globals_lock);
}
