/* From what Windows calls take and return to what os/ does. */
#ifndef BPKI_SYSTEM_H
#define BPKI_SYSTEM_H

#include "packer/song/os/files.h"
#include "runtime/os/windows_path.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

/* No call opens a file relative to another, so a folder is its path as bpki_os_wide_path() gives it. */
struct os_folder {
    wchar_t *path;
};

static inline HANDLE handle_of(const os_file *file) {
    return (HANDLE)file->handle; // NOLINT(performance-no-int-to-ptr): a handle is a number, never an address
}

/* GetLastError(), and never 0. */
os_error bpki_windows_failure(void);

/* For a call that returns whether it succeeded. */
static inline os_error failure_of(BOOL succeeded) {
    return succeeded ? 0 : bpki_windows_failure();
}

/* CreateFileW(). */
os_error bpki_windows_open(const wchar_t *path, DWORD access, DWORD sharing, DWORD creation, DWORD flags,
                           os_file *file);

/* Creates a file whose name no other has, in the folder that the first `folder_length` units of `path` give. Gives its
 * path in malloc's memory. */
os_error bpki_windows_create_temporary(const wchar_t *path, size_t folder_length, DWORD flags, os_file *file,
                                       wchar_t **created);

os_error bpki_windows_status(const wchar_t *path, bool follows_links, os_status *status);

/* Both give malloc's memory, or NULL with errno set. The name is taken as it is, not as Windows would tidy it. */
wchar_t *bpki_windows_join(const wchar_t *folder, const char *name);
char *bpki_windows_utf8(const wchar_t *text);

/* Appends the names that FindFirstFileW() finds and `fits` (which may be NULL) accepts, each as a text. */
os_error bpki_windows_find(const wchar_t *pattern, bool (*fits)(const wchar_t *name, const wchar_t *pattern),
                           byte_buffer *names);

#endif
