#include "packer/os/locks.h"

#include "packer/os/files.h"

#include <pthread.h>
#include <sys/file.h>
#include <unistd.h>

/* Whoever waited finds the file replaced, and locks the new one. */
intptr_t bpki_os_lock_path(const char *path) {
    os_file file;
    while (bpki_os_open_for_reading(path, &file) == 0) {
        os_status locked, current;
        if (flock((int)file.handle, LOCK_EX) != 0 || bpki_os_open_status(&file, &locked) != 0 ||
            bpki_os_status(path, &current) != 0 || is_same_file(&locked, &current)) {
            return file.handle;
        }
        bpki_os_file_close(&file);
    }
    return NO_PATH_LOCK;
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
