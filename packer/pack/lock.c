#include "packer/pack/lock.h"

bpk_result bpki_lock_pack(pack_lock *lock, const char *path, const song_reporter *reporter, bpk_error *error) {
    *lock = (pack_lock){.path = path, .failure = EAGAIN};
    bpk_result result = BPK_OK;
    while (lock->failure == EAGAIN && result == BPK_OK) {
        lock->failure = bpki_os_lock_path(path, &lock->handle);
        result = lock->failure == ENOMEM ? FAIL_MEMORY(error) : check_for_cancel(reporter, error);
    }
    (void)bpki_os_status(path, &lock->locked);
    return result;
}

bpk_result bpki_require_untouched(const pack_lock *lock, bpk_error *error) {
    os_status now;
    (void)bpki_os_status(lock->path, &now);
    if (now.kind == lock->locked.kind && now.size == lock->locked.size &&
        now.change_stamp == lock->locked.change_stamp) {
        return BPK_OK;
    }
    return FAIL_IN(error, lock->path, BPK_ERROR_IO,
                   "another program has changed the pack meanwhile, so it is left as it is: try again");
}

void bpki_unlock_pack(pack_lock *lock) {
    bpki_os_unlock_path(lock->path, lock->handle);
    lock->handle = NO_PATH_LOCK;
}
