#include "packer/song/os/files.h"
#include "packer/song/base/path.h"
#include "packer/song/os/posix/status.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const char *bpki_os_message(os_error failure) {
    return failure == OS_TOO_DEEP ? "it " PAST_FOLDER_DEPTH : strerror(failure);
}

os_error bpki_os_status(const char *path, os_status *status) {
    struct stat native;
    return convert_status(stat(path, &native), &native, status);
}

os_error bpki_os_link_status(const char *path, os_status *status) {
    struct stat native;
    return convert_status(lstat(path, &native), &native, status);
}

os_error bpki_os_open_status(const os_file *file, os_status *status) {
    struct stat native;
    return convert_status(fstat((int)file->handle, &native), &native, status);
}

os_error bpki_os_list_folder(const char *path, byte_buffer *names) {
    DIR *folder = opendir(path);
    if (!folder) {
        return errno;
    }
    const struct dirent *entry;
    do {
        errno = 0; /* Only that tells the end from a failure. */
        entry = readdir(folder);
        if (entry && bpki_path_stays_inside(entry->d_name)) {
            put_text(names, entry->d_name);
        }
    } while (entry);
    os_error failure = errno;
    closedir(folder);
    return names->failed ? ENOMEM : failure;
}

os_error bpki_os_real_path(const char *path, char **real) {
    *real = realpath(path, NULL);
    return *real ? 0 : errno;
}

os_error bpki_os_make_folder(const char *path) {
    return failure_of(mkdir(path, 0777));
}

void bpki_os_hide(const char *path) {
    (void)path;
}

os_error bpki_os_delete_file(const char *path) {
    return failure_of(unlink(path));
}

os_error bpki_os_delete_folder(const char *path) {
    return failure_of(rmdir(path));
}

static os_error move_to_free_name(const char *from, const char *to) {
    os_status existing;
    return bpki_os_link_status(to, &existing) == 0 ? EEXIST : failure_of(rename(from, to));
}

os_error bpki_os_set_aside(const char *path, const char *aside) {
    os_error failure = failure_of(link(path, aside));
    /* FAT and many network disks have no links. */
    return failure && failure != EEXIST ? move_to_free_name(path, aside) : failure;
}

void bpki_os_take_back(const char *path, const char *aside) {
    os_status at_path, at_aside;
    if (move_to_free_name(aside, path) == EEXIST && bpki_os_status(path, &at_path) == 0 &&
        bpki_os_status(aside, &at_aside) == 0 && is_same_file(&at_path, &at_aside)) {
        unlink(aside);
    }
}

os_error bpki_os_can_read(const char *path) {
    return failure_of(faccessat(AT_FDCWD, path, R_OK, AT_EACCESS));
}

os_error bpki_os_open_for_reading(const char *path, os_file *file) {
    int descriptor = bpki_os_open_descriptor(path);
    *file = (os_file){.handle = descriptor};
    return failure_of(descriptor);
}

os_error bpki_os_read_at(const os_file *file, uint64_t offset, void *buffer, size_t size) {
    errno = EIO; /* which a read at the end of the file leaves as it is */
    return bpki_os_file_read((os_file *)file, offset, buffer, size) ? 0 : errno;
}

os_error bpki_os_write_at(os_file *file, uint64_t offset, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t written = pwrite((int)file->handle, (const char *)data + done, size - done, (off_t)(offset + done));
        if (written >= 0) {
            done += (size_t)written;
        } else if (errno != EINTR) {
            return errno;
        }
    }
    if (offset + size > file->size) {
        file->size = offset + size;
    }
    return 0;
}

const char bpki_os_scratch_variable[] = "TMPDIR";

os_error bpki_os_open_scratch(os_file *file) {
    const char *folder = getenv(bpki_os_scratch_variable);
    char *path = bpki_path_join(folder && *folder ? folder : "/tmp", "bmspack-XXXXXX");
    if (!path) {
        return ENOMEM;
    }
    int descriptor = mkostemp(path, O_CLOEXEC);
    os_error failure = failure_of(descriptor);
    if (!failure) {
        unlink(path);
    }
    free(path);
    *file = (os_file){.handle = descriptor};
    return failure;
}

bool bpki_os_glob_matches(const char *glob, const char *path) {
    return fnmatch(glob, path, FNM_LEADING_DIR) == 0;
}

static pthread_mutex_t globals_lock = PTHREAD_MUTEX_INITIALIZER;

void bpki_os_lock_globals(void) {
    pthread_mutex_lock(&globals_lock);
}

void bpki_os_unlock_globals(void) {
    pthread_mutex_unlock(&globals_lock);
}
