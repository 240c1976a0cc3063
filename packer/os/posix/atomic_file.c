#include "packer/os/atomic_file.h"

#include "packer/song/base/path.h"
#include "packer/song/os/posix/status.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define NAME_ATTEMPTS 1000

struct os_atomic_file {
    os_file file; /* its handle is -1 while it is not open */
    int folder;   /* that the paths are relative to */
    char *path;
    char *temporary; /* NULL while the file has no such name */
};

/* Creates the file under this name, or if it is already open, gives it the name. */
static os_error take_name(os_atomic_file *draft, const char *name) {
    if (draft->file.handle < 0) {
        draft->file.handle = openat(draft->folder, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        return failure_of((int)draft->file.handle);
    }
    char own_path[48];
    (void)snprintf(own_path, sizeof own_path, "/proc/self/fd/%d", (int)draft->file.handle);
    return failure_of(linkat(AT_FDCWD, own_path, draft->folder, name, AT_SYMLINK_FOLLOW));
}

static os_error take_temporary_name(os_atomic_file *draft) {
    os_error failure = EEXIST;
    for (int attempt = 0; attempt < NAME_ATTEMPTS && failure == EEXIST; attempt++) {
        char *name = bpki_format("%.*s.%ld-%d" TEMPORARY_EXTENSION, (int)folder_length_of(draft->path), draft->path,
                                 (long)getpid(), attempt);
        failure = name ? take_name(draft, name) : ENOMEM;
        if (failure) {
            free(name);
        } else {
            draft->temporary = name;
        }
    }
    return failure;
}

static int open_folder_of(const os_atomic_file *draft, int flags) {
    char *folder = bpki_format("%.*s.", (int)folder_length_of(draft->path), draft->path);
    int descriptor = folder ? openat(draft->folder, folder, flags | O_CLOEXEC, 0666) : -1;
    free(folder);
    return descriptor;
}

/* A file with no name leaves nothing behind even if the process is killed. Not every file system has them. */
static int open_unnamed(const os_atomic_file *draft) {
#ifdef O_TMPFILE
    return access("/proc/self/fd", X_OK) == 0 ? open_folder_of(draft, O_RDWR | O_TMPFILE) : -1;
#else
    (void)draft;
    return -1;
#endif
}

static void take_permissions(const os_atomic_file *draft, int folder, const char *model) {
    struct stat replaced;
    if (fstatat(folder, model, &replaced, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(replaced.st_mode)) {
        (void)fchmod((int)draft->file.handle, replaced.st_mode & 0777);
    }
}

os_error bpki_os_atomic_open(const struct os_folder *folder, const char *path, os_atomic_file **draft) {
    *draft = NULL;
    os_atomic_file *opened = malloc(sizeof *opened);
    if (!opened) {
        return ENOMEM;
    }
    *opened = (os_atomic_file){.folder = folder ? folder->descriptor : AT_FDCWD, .path = bpki_copy_text(path)};
    opened->file.handle = opened->path ? open_unnamed(opened) : -1;
    os_error failure = opened->path ? 0 : ENOMEM;
    if (!failure && opened->file.handle < 0) {
        failure = take_temporary_name(opened);
    }
    if (failure) {
        bpki_os_atomic_close(opened);
        return failure;
    }
    take_permissions(opened, opened->folder, opened->path);
    *draft = opened;
    return 0;
}

void bpki_os_atomic_take_permissions(os_atomic_file *draft, const char *model) {
    take_permissions(draft, AT_FDCWD, model);
}

os_file *bpki_os_atomic_file(os_atomic_file *draft) {
    return &draft->file;
}

/* Whoever deletes the song next counts on the new name being on the disk. Not every file system can promise that. */
static void flush_folder(const os_atomic_file *draft) {
    int folder = open_folder_of(draft, O_RDONLY | O_DIRECTORY);
    if (folder >= 0) {
        (void)fsync(folder);
        close(folder);
    }
}

os_error bpki_os_atomic_publish(os_atomic_file *draft, bool durable) {
    if (durable && fsync((int)draft->file.handle) != 0 && errno != EINVAL) {
        return errno;
    }
    os_error failure = draft->temporary ? 0 : take_temporary_name(draft);
    if (failure) {
        return failure;
    }
    /* A network disk may report a failed write only now. */
    failure = failure_of(close((int)draft->file.handle));
    draft->file.handle = -1;
    if (!failure) {
        failure = failure_of(renameat(draft->folder, draft->temporary, draft->folder, draft->path));
    }
    if (failure) {
        return failure;
    }
    free(draft->temporary);
    draft->temporary = NULL;
    if (durable) {
        flush_folder(draft);
    }
    return 0;
}

void bpki_os_atomic_close(os_atomic_file *draft) {
    if (!draft) {
        return;
    }
    if (draft->file.handle >= 0) {
        close((int)draft->file.handle);
    }
    if (draft->temporary) {
        unlinkat(draft->folder, draft->temporary, 0);
    }
    free(draft->temporary);
    free(draft->path);
    free(draft);
}
