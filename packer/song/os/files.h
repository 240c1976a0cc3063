/* Looking at files and folders, and reading them. Paths are UTF-8 on Windows, and any bytes elsewhere. */
#ifndef BPKI_FILES_H
#define BPKI_FILES_H

#include "chunkspec/base/buffer.h"
#include "chunkspec/base/error.h"
#include "runtime/os/os.h"

#include <errno.h>

/* 0 for success, and else an errno value on every system. Windows errors that have none are their codes, negated. */
typedef int os_error;

/* A walk's own failure, for a folder past MAX_FOLDER_DEPTH. No system has this number. */
#define OS_TOO_DEEP 0x7FFF

/* The text lasts until the thread's next call. */
const char *bpki_os_message(os_error failure);

#define FAIL_TO_OPEN(error, path, failure)                                                                             \
    FAIL_IN(error, path, BPK_ERROR_IO, "cannot open: %s", bpki_os_message(failure))

typedef enum os_kind { OS_NOTHING, OS_FILE, OS_FOLDER, OS_LINK, OS_DEVICE } os_kind;

typedef struct os_status {
    os_kind kind;
    uint64_t size;
    uint64_t change_stamp; /* from the time of the last change; only equality has a meaning */
    uint64_t volume, number;
} os_status;

/* Some network disks give many files one number, so all else has to agree too. Even that proves nothing: before passing
 * over a file, ask bpki_is_same_place(). */
static inline bool is_same_file(const os_status *a, const os_status *b) {
    bool are_alike = a->kind == OS_FOLDER || (a->size == b->size && a->change_stamp == b->change_stamp);
    return a->kind != OS_NOTHING && a->kind == b->kind && a->volume == b->volume && a->number == b->number && are_alike;
}

/* The first follows links. After a failure the kind is OS_NOTHING. */
os_error bpki_os_status(const char *path, os_status *status);
os_error bpki_os_link_status(const char *path, os_status *status);
os_error bpki_os_open_status(const os_file *file, os_status *status);

static inline os_kind kind_at(const char *path) {
    os_status status;
    (void)bpki_os_status(path, &status);
    return status.kind;
}

/* Appends the name of each entry but "." and ".." as a text, in no order. */
os_error bpki_os_list_folder(const char *path, byte_buffer *names);

/* Gives the absolute path, with no link in it and '/' between its parts, in malloc's memory. */
os_error bpki_os_real_path(const char *path, char **real);

/* Fails with EEXIST if anything has that name. */
os_error bpki_os_make_folder(const char *path);

/* Hides a folder whose name starts with a dot, where that alone does not. */
void bpki_os_hide(const char *path);

os_error bpki_os_delete_file(const char *path);

/* Fails unless it is empty. */
os_error bpki_os_delete_folder(const char *path);

/* Gives the file at `path` a name that nothing has, or fails with EEXIST. It keeps its own too where the disk allows.
 */
os_error bpki_os_set_aside(const char *path, const char *aside);

/* Undoes that, as far as it can, if nothing else has come to be at `path`. */
void bpki_os_take_back(const char *path, const char *aside);

os_error bpki_os_can_read(const char *path);

/* Whether that has to open the file, whereupon a virus scanner reads all of it. */
#ifdef _WIN32
#define ASKING_OPENS_A_FILE true
#else
#define ASKING_OPENS_A_FILE false
#endif

/* Never waits for a pipe, and locks nobody out. Close the file with bpki_os_file_close(). */
os_error bpki_os_open_for_reading(const char *path, os_file *file);

/* Fails with EIO if the file ends too soon. */
os_error bpki_os_read_at(const os_file *file, uint64_t offset, void *buffer, size_t size);

/* Keeps the file's `size` up to date. */
os_error bpki_os_write_at(os_file *file, uint64_t offset, const void *data, size_t size);

/* Of a file that has a name before it is finished. No such file is ever part of a song. */
#define TEMPORARY_EXTENSION ".bmspack-tmp"

/* The variable that names the system's temporary folder. */
extern const char bpki_os_scratch_variable[];

/* Makes an empty file there, which is gone once it is closed or the process ends. */
os_error bpki_os_open_scratch(os_file *file);

/* Whether a shell pattern matches the path, or a start of it that a '/' follows. '*' matches '/' too. */
bool bpki_os_glob_matches(const char *glob, const char *path);

/* Some libraries take a lack of memory for bad input or a missing part. At best errno tells, and malloc() also leaves
 * ENOMEM there when it succeeds at its second try. So work that is in doubt is done once more if this is true, and else
 * has run out of memory. */
bool bpki_has_memory_to_spare(void);

/* One lock for the whole process, around calls into a library that has global state. */
void bpki_os_lock_globals(void);
void bpki_os_unlock_globals(void);

#endif
