#include "packer/os/output.h"

#include "packer/text/names.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAME_ATTEMPTS 1000

bool bpki_write_at(int descriptor, uint64_t offset, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t written = pwrite(descriptor, (const char *)data + done, size - done, (off_t)(offset + done));
        if (written < 0 && errno != EINTR) {
            return false;
        }
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

bpk_result bpki_require_replaceable(const char *path, bpk_error *error) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return BPK_OK;
    }
    bpk_summary *summary;
    bpk_result result = bpk_summary_open_file(path, NULL, &summary, error);
    bpk_summary_close(summary);
    if (result == BPK_ERROR_NOT_A_PACK) {
        return FAIL_IN(error, path, BPK_ERROR_IO, "%s; choose another output",
                       S_ISDIR(status.st_mode) ? "this is a folder, not the name of a pack"
                                               : "this file is not a pack, so it is not replaced");
    }
    bpki_error_locate(error, path, 0);
    return result == BPK_ERROR_IO || result == BPK_ERROR_MEMORY ? result : BPK_OK;
}

static bpk_result fail_to_write(const output_file *output, int cause, bpk_error *error) {
    return FAIL_IN(error, output->label, BPK_ERROR_IO, "cannot write: %s", strerror(cause));
}

static int folder_length(const output_file *output) {
    return (int)(bpki_base_name(output->path) - output->path);
}

/* Gives the output a temporary name beside its own, creating it if it is not open yet. Leaves errno on failure. */
static bool take_temporary_name(output_file *output) {
    char own_path[48];
    (void)snprintf(own_path, sizeof own_path, "/proc/self/fd/%d", output->descriptor);
    errno = EEXIST;
    for (int attempt = 0; attempt < NAME_ATTEMPTS && errno == EEXIST; attempt++) {
        char *name = bpki_format("%.*s.%ld-%d" TEMPORARY_EXTENSION, folder_length(output), output->path, (long)getpid(),
                                 attempt);
        if (name && (output->descriptor >= 0
                         ? linkat(AT_FDCWD, own_path, output->folder, name, AT_SYMLINK_FOLLOW)
                         : (output->descriptor =
                                openat(output->folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666))) >= 0) {
            output->temporary = name;
            return true;
        }
        int cause = errno;
        free(name);
        errno = cause;
    }
    return false;
}

static int open_folder_of(const output_file *output, int flags) {
    char *folder = bpki_format("%.*s.", folder_length(output), output->path);
    int descriptor = folder ? openat(output->folder, folder, flags | O_CLOEXEC, 0666) : -1;
    free(folder);
    return descriptor;
}

/* A file with no name leaves nothing behind even if the process is killed. Not every file system has them. */
static int open_unnamed(const output_file *output) {
#ifdef O_TMPFILE
    return access("/proc/self/fd", X_OK) == 0 ? open_folder_of(output, O_WRONLY | O_TMPFILE) : -1;
#else
    (void)output;
    return -1;
#endif
}

bpk_result bpki_output_open(output_file *output, int folder, const char *path, const char *label, bpk_error *error) {
    *output = (output_file){.label = label, .folder = folder, .path = strdup(path), .descriptor = -1};
    if (!output->path) {
        return FAIL_MEMORY(error);
    }
    output->descriptor = open_unnamed(output);
    if (output->descriptor < 0 && !take_temporary_name(output)) {
        return fail_to_write(output, errno, error);
    }
    struct stat replaced;
    if (fstatat(folder, path, &replaced, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(replaced.st_mode)) {
        (void)fchmod(output->descriptor, replaced.st_mode & 0777);
    }
    return BPK_OK;
}

bpk_result bpki_output_open_path(output_file *output, const char *path, bpk_error *error) {
    char *target = realpath(path, NULL);
    bpk_result result = bpki_output_open(output, AT_FDCWD, target ? target : path, path, error);
    free(target);
    return result;
}

bool bpki_output_write(void *user, uint64_t offset, const void *data, size_t size) {
    output_file *output = user;
    if (!bpki_write_at(output->descriptor, offset, data, size)) {
        output->failure = errno;
    }
    output->size = offset + size > output->size ? offset + size : output->size;
    return !output->failure;
}

static bpk_result append(void *user, const uint8_t *data, size_t size, bpk_error *error) {
    output_file *output = user;
    return bpki_output_write(output, output->size, data, size) ? BPK_OK : fail_to_write(output, output->failure, error);
}

byte_sink bpki_output_sink(output_file *output) {
    return (byte_sink){append, output};
}

/* Whoever deletes the song next counts on the new name being on the disk. Not every file system can promise that. */
static void flush_folder(const output_file *output) {
    int folder = open_folder_of(output, O_RDONLY | O_DIRECTORY);
    if (folder >= 0) {
        (void)fsync(folder);
        close(folder);
    }
}

static bool commit(output_file *output, bool durable) {
    if ((durable && fsync(output->descriptor) != 0 && errno != EINVAL) ||
        (!output->temporary && !take_temporary_name(output))) {
        return false;
    }
    int closed = close(output->descriptor);
    output->descriptor = -1;
    bool renamed = closed == 0 && renameat(output->folder, output->temporary, output->folder, output->path) == 0;
    if (renamed && durable) {
        flush_folder(output);
    }
    return renamed;
}

bpk_result bpki_output_close(output_file *output, bpk_result result, bool durable, bpk_error *error) {
    if (output->failure || (result == BPK_OK && !commit(output, durable))) {
        result = fail_to_write(output, output->failure ? output->failure : errno, error);
    }
    if (output->descriptor >= 0) {
        close(output->descriptor);
    }
    if (result != BPK_OK && output->temporary) {
        unlinkat(output->folder, output->temporary, 0);
    }
    free(output->temporary);
    free(output->path);
    return result;
}

bpk_result bpki_make_folders(const char *path, bpk_error *error) {
    char *part = strdup(path);
    bpk_result result = part ? BPK_OK : FAIL_MEMORY(error);
    for (size_t end = 1; result == BPK_OK && path[end - 1]; end++) {
        struct stat status;
        part[end] = '\0';
        if ((path[end] == '/' || !path[end]) && mkdir(part, 0777) != 0) {
            int cause = errno;
            if (stat(part, &status) != 0 || !S_ISDIR(status.st_mode)) {
                result = FAIL_IN(error, part, BPK_ERROR_IO, "cannot make the folder: %s",
                                 cause == EEXIST ? "a file is in the way" : strerror(cause));
            }
        }
        part[end] = path[end];
    }
    free(part);
    return result;
}
