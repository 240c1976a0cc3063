#include "packer/song/os/files.h"
#include "packer/song/base/path.h"
#include "packer/song/os/windows/system.h"

#include <stdlib.h>
#include <string.h>

/* One call moves under 4 GiB. */
#define MAX_WRITE_SIZE (1u << 30)

static os_error status_of_path(const char *path, bool follows_links, os_status *status) {
    *status = (os_status){.kind = OS_NOTHING};
    wchar_t *wide = bpki_os_wide_path(path);
    os_error failure = wide ? bpki_windows_status(wide, follows_links, status) : errno;
    free(wide);
    return failure;
}

os_error bpki_os_status(const char *path, os_status *status) {
    return status_of_path(path, true, status);
}

os_error bpki_os_link_status(const char *path, os_status *status) {
    return status_of_path(path, false, status);
}

os_error bpki_os_list_folder(const char *path, byte_buffer *names) {
    wchar_t *folder = bpki_os_wide_path(path), *pattern = folder ? bpki_windows_join(folder, "*") : NULL;
    os_error failure = pattern ? bpki_windows_find(pattern, NULL, names) : errno;
    free(pattern);
    free(folder);
    return failure;
}

static os_error open_existing(const char *path, DWORD access, DWORD flags, os_file *file) {
    wchar_t *wide = bpki_os_wide_path(path);
    if (!wide) {
        return errno == EILSEQ ? EILSEQ : ENOMEM;
    }
    os_error failure = bpki_windows_open(wide, access, SHARE_ALL, OPEN_EXISTING, flags, file);
    free(wide);
    return failure;
}

static os_error final_path(const os_file *file, char **path) {
    DWORD size = GetFinalPathNameByHandleW(handle_of(file), NULL, 0, 0);
    if (size == 0) {
        return bpki_windows_failure();
    }
    wchar_t *wide = calloc(size + 1, sizeof *wide);
    if (!wide) {
        return ENOMEM;
    }
    os_error failure = failure_of(GetFinalPathNameByHandleW(handle_of(file), wide, size + 1, 0) != 0);
    if (!failure) {
        *path = bpki_windows_utf8(wide);
        failure = *path ? 0 : ENOMEM;
    }
    free(wide);
    return failure;
}

static os_error full_path(const char *path, char **full) {
    wchar_t *wide = bpki_os_wide_path(path);
    *full = wide ? bpki_windows_utf8(wide) : NULL;
    free(wide);
    return *full ? 0 : ENOMEM;
}

os_error bpki_os_real_path(const char *path, char **real) {
    *real = NULL;
    os_file file;
    os_error failure = open_existing(path, FILE_READ_ATTRIBUTES, FILE_FLAG_BACKUP_SEMANTICS, &file);
    if (!failure) {
        failure = final_path(&file, real);
        bpki_os_file_close(&file);
        /* Some drives cannot tell a final path, and nor can Wine a long one. */
        os_status status;
        if (failure && bpki_os_link_status(path, &status) == 0 && status.kind != OS_LINK) {
            failure = full_path(path, real);
        }
    }
    if (*real) {
        bpki_turn_backslashes(*real);
    }
    return failure;
}

static os_error call_on_path(BOOL(WINAPI *call)(LPCWSTR), const char *path) {
    wchar_t *wide = bpki_os_wide_path(path);
    os_error failure = wide ? failure_of(call(wide)) : errno;
    free(wide);
    return failure;
}

static BOOL WINAPI create_folder(LPCWSTR path) {
    return CreateDirectoryW(path, NULL);
}

static BOOL WINAPI set_hidden(LPCWSTR path) {
    return SetFileAttributesW(path, FILE_ATTRIBUTE_HIDDEN);
}

os_error bpki_os_make_folder(const char *path) {
    return call_on_path(create_folder, path);
}

void bpki_os_hide(const char *path) {
    (void)call_on_path(set_hidden, path);
}

os_error bpki_os_delete_file(const char *path) {
    return call_on_path(DeleteFileW, path);
}

os_error bpki_os_delete_folder(const char *path) {
    return call_on_path(RemoveDirectoryW, path);
}

static os_error move_to_free_name(const char *from, const char *to) {
    wchar_t *wide_from = bpki_os_wide_path(from), *wide_to = wide_from ? bpki_os_wide_path(to) : NULL;
    os_error failure = wide_to ? failure_of(MoveFileExW(wide_from, wide_to, MOVEFILE_WRITE_THROUGH)) : errno;
    free(wide_to);
    free(wide_from);
    return failure;
}

os_error bpki_os_set_aside(const char *path, const char *aside) {
    return move_to_free_name(path, aside);
}

void bpki_os_take_back(const char *path, const char *aside) {
    (void)move_to_free_name(aside, path);
}

os_error bpki_os_open_for_reading(const char *path, os_file *file) {
    return open_existing(path, GENERIC_READ, FILE_ATTRIBUTE_NORMAL, file);
}

os_error bpki_os_can_read(const char *path) {
    os_file file;
    os_error failure = bpki_os_open_for_reading(path, &file);
    if (!failure) {
        bpki_os_file_close(&file);
    }
    return failure;
}

os_error bpki_os_read_at(const os_file *file, uint64_t offset, void *buffer, size_t size) {
    SetLastError(ERROR_HANDLE_EOF);
    return failure_of(bpki_os_file_read((os_file *)file, offset, buffer, size));
}

os_error bpki_os_write_at(os_file *file, uint64_t offset, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        OVERLAPPED place = {.Offset = (DWORD)(offset + done), .OffsetHigh = (DWORD)((offset + done) >> 32)};
        DWORD wanted = size - done < MAX_WRITE_SIZE ? (DWORD)(size - done) : MAX_WRITE_SIZE, written = 0;
        if (!WriteFile(handle_of(file), (const char *)data + done, wanted, &written, &place) || written == 0) {
            return bpki_windows_failure();
        }
        done += written;
    }
    if (offset + size > file->size) {
        file->size = offset + size;
    }
    return 0;
}

const char bpki_os_scratch_variable[] = "TMP";

os_error bpki_os_open_scratch(os_file *file) {
    wchar_t folder[MAX_PATH + 2], *created;
    DWORD length = GetTempPathW(COUNT_OF(folder), folder);
    if (length == 0 || length >= COUNT_OF(folder)) {
        return ENAMETOOLONG;
    }
    DWORD flags = FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE;
    os_error failure = bpki_windows_create_temporary(folder, length, flags, file, &created);
    free(created);
    return failure;
}

/* ---- Windows has no fnmatch(). This takes its '*', '?' and sets such as [!a-z], but no named classes. */

/* Returns what follows the glob's first element if that matches the byte, and else NULL. */
static const char *match_byte(const char *glob, unsigned char byte) {
    bool is_negated = glob[0] == '[' && (glob[1] == '!' || glob[1] == '^');
    const char *set = glob + 1 + is_negated;
    /* A ']' that comes first is one of the set, and a '[' that is never closed is itself. */
    const char *end = glob[0] == '[' && *set ? strchr(set + 1, ']') : NULL;
    if (!end) {
        return *glob == '?' || (unsigned char)*glob == byte ? glob + 1 : NULL;
    }
    bool is_in_set = false;
    while (set < end) {
        const char *last = set + 2 < end && set[1] == '-' ? set + 2 : set;
        is_in_set |= byte >= (unsigned char)*set && byte <= (unsigned char)*last;
        set = last + 1;
    }
    return is_in_set != is_negated ? end + 1 : NULL;
}

bool bpki_os_glob_matches(const char *glob, const char *path) {
    /* After a mismatch the latest '*' takes one more byte. Earlier ones never need to. */
    const char *after_star = NULL, *star_end = NULL;
    while (*glob || (*path && *path != '/')) {
        if (*glob == '*') {
            after_star = ++glob;
            star_end = path;
            continue;
        }
        const char *rest = *glob && *path ? match_byte(glob, (unsigned char)*path) : NULL;
        if (rest) {
            glob = rest;
            path++;
        } else if (after_star && *star_end) {
            glob = after_star;
            path = ++star_end;
        } else {
            return false;
        }
    }
    return true;
}

static SRWLOCK globals_lock = SRWLOCK_INIT;

void bpki_os_lock_globals(void) {
    AcquireSRWLockExclusive(&globals_lock);
}

void bpki_os_unlock_globals(void) {
    ReleaseSRWLockExclusive(&globals_lock);
}
