#include "packer/os/locks.h"

#include "packer/os/atomic_file.h"
#include "packer/song/base/text.h"
#include "packer/song/os/windows/system.h"

#include <stdlib.h>

#define PAUSE_MS 50
#define DENIALS_TO_BELIEVE 5

/* Tries to be the only one with the file open. Access is also denied for a moment while its last holder deletes it. */
static os_error open_alone(const wchar_t *path, intptr_t *lock) {
    os_error failure = EACCES;
    for (int denials = 0; failure == EACCES && denials < DENIALS_TO_BELIEVE; denials++) {
        os_file file;
        failure = bpki_windows_open(path, GENERIC_WRITE, 0, OPEN_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE, &file);
        if (!failure) {
            *lock = file.handle;
        } else if (failure == EBUSY || failure == EACCES) {
            Sleep(PAUSE_MS);
        }
    }
    return failure == EBUSY ? EAGAIN : failure;
}

/* A file that is held open could not be replaced, so the lock is another file beside it. */
os_error bpki_os_lock_path(const char *path, intptr_t *lock) {
    *lock = NO_PATH_LOCK;
    char *real;
    (void)bpki_os_real_path(path, &real);
    /* A folder's lies in it, since the one above may be closed to us. */
    char *beside =
        bpki_format("%s%s.lock" TEMPORARY_EXTENSION, real ? real : path, kind_at(path) == OS_FOLDER ? "/" : "");
    wchar_t *wide = beside ? bpki_os_wide_path(beside) : NULL;
    os_error failure = wide ? open_alone(wide, lock) : ENOMEM;
    free(wide);
    free(beside);
    free(real);
    return failure;
}

void bpki_os_unlock_path(const char *path, intptr_t lock) {
    (void)path;
    if (lock != NO_PATH_LOCK) {
        bpki_os_file_close(&(os_file){.handle = lock});
    }
}
