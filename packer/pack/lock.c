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

bpk_result bpki_lock_library(pack_lock *lock, const char *folder, song_listener listener, bpk_error *error) {
    song_reporter reporter = {.listener = listener, .source = folder};
    bpk_result result = bpki_lock_pack(lock, folder, &reporter, error);
    if (result == BPK_OK && lock->failure) {
        bpki_report(&reporter, BPK_FINDING_ODD_FILE, "", 0,
                    "the library cannot be locked (%s), so let nothing else change it meanwhile",
                    bpki_os_message(lock->failure));
    }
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
