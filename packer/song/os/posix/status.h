/* From what POSIX calls return to what os/ returns. */
#ifndef BPKI_STATUS_H
#define BPKI_STATUS_H

#include "packer/song/os/files.h"

#include <sys/stat.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

/* For a call that returns -1 and sets errno. */
static inline os_error failure_of(int returned) {
    return returned < 0 ? errno : 0;
}

static inline os_kind kind_of_mode(mode_t mode) {
    if (S_ISREG(mode)) {
        return OS_FILE;
    }
    if (S_ISDIR(mode)) {
        return OS_FOLDER;
    }
    return S_ISLNK(mode) ? OS_LINK : OS_DEVICE;
}

/* `returned` is the result of the stat() or the like that filled `native`. */
static inline os_error convert_status(int returned, const struct stat *native, os_status *status) {
    *status = (os_status){.kind = OS_NOTHING};
    if (returned == 0) {
        status->kind = kind_of_mode(native->st_mode);
        status->size = (uint64_t)native->st_size;
        status->change_stamp = (uint64_t)native->st_mtim.tv_sec * 1000000000u + (uint64_t)native->st_mtim.tv_nsec;
        status->volume = (uint64_t)native->st_dev;
        status->number = (uint64_t)native->st_ino;
    }
    return failure_of(returned);
}

/* A descriptor, so that swapping a folder on the way for a link cannot redirect a write. */
struct os_folder {
    int descriptor;
};

#endif
