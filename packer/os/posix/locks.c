#include "packer/os/locks.h"

#include "packer/song/base/text.h"
#include "packer/song/os/posix/status.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#define PAUSE_MS 20

/* On SMB a lock keeps every other descriptor from the bytes that it covers, and flock() covers them all. So the lock is
 * on a byte that no file reaches. That takes a file that is open for writing, as any lock on NFS does. */
static os_error try_lock(int descriptor, bool is_writable) {
#ifdef F_OFD_SETLK
    struct flock beyond = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = (off_t)1 << 62, .l_len = 1};
    os_error failure = is_writable ? failure_of(fcntl(descriptor, F_OFD_SETLK, &beyond)) : EINVAL;
    if (failure != EINVAL) {
        return failure == EACCES ? EAGAIN : failure;
    }
#else
    (void)is_writable;
#endif
    return failure_of(flock(descriptor, LOCK_EX | LOCK_NB));
}

static os_error lock_once(const char *path, int flags, intptr_t *lock) {
    os_file file = {.handle = open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK | flags, 0666)};
    bool is_writable = file.handle >= 0;
    /* A lease on the file ends by itself, now that it has been asked for. */
    os_error failure = is_writable ? 0 : errno == EWOULDBLOCK ? EAGAIN : bpki_os_open_for_reading(path, &file);
    if (failure) {
        return failure;
    }
    os_status locked, current;
    failure = try_lock((int)file.handle, is_writable);
    failure = failure ? failure : bpki_os_open_status(&file, &locked);
    /* Its last holder may have replaced it since it was opened. */
    if (!failure && (bpki_os_status(path, &current) != 0 || !is_same_file(&locked, &current))) {
        failure = EAGAIN;
    }
    if (failure) {
        bpki_os_file_close(&file);
        return failure;
    }
    *lock = file.handle;
    return 0;
}

/* While there is no file yet, another beside it stands in. Its holder deletes it. */
static char *stand_in_for(const char *path) {
    return bpki_format("%s.lock" TEMPORARY_EXTENSION, path);
}

static os_error lock_stand_in(const char *path, intptr_t *lock) {
    char *stand_in = stand_in_for(path);
    os_error failure = stand_in ? lock_once(stand_in, O_CREAT | O_NOFOLLOW, lock) : ENOMEM;
    free(stand_in);
    if (!failure && kind_at(path) != OS_NOTHING) {
        bpki_os_unlock_path(path, *lock);
        *lock = NO_PATH_LOCK;
        return EAGAIN;
    }
    return failure;
}

os_error bpki_os_lock_path(const char *path, intptr_t *lock) {
    *lock = NO_PATH_LOCK;
    os_error failure = lock_once(path, 0, lock);
    if (failure == ENOENT) {
        failure = lock_stand_in(path, lock);
    }
    if (failure != EAGAIN && failure != EINTR) {
        return failure;
    }
    (void)poll(NULL, 0, PAUSE_MS);
    return EAGAIN;
}

void bpki_os_unlock_path(const char *path, intptr_t lock) {
    if (lock == NO_PATH_LOCK) {
        return;
    }
    char *stand_in = stand_in_for(path);
    os_status locked, beside;
    if (stand_in && bpki_os_status(stand_in, &beside) == 0 &&
        bpki_os_open_status(&(os_file){.handle = lock}, &locked) == 0 && is_same_file(&locked, &beside)) {
        unlink(stand_in);
    }
    free(stand_in);
    close((int)lock);
}
