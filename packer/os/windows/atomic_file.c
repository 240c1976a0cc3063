#include "packer/os/atomic_file.h"

#include "packer/song/os/windows/system.h"

#include <stdlib.h>

/* Virus scanners and indexers hold a new file until they have read it. A file that is being replaced may be held by
 * them too, but more likely by a game, which will not let go. */
#define PATIENCE_WITH_NEW_MS 60000u
#define PATIENCE_WITH_OLD_MS 3000u
#define LONGEST_PAUSE_MS 200u

struct os_atomic_file {
    os_file file;
    wchar_t *path;
    wchar_t *temporary; /* NULL once it is published */
    bool is_open, is_doomed;
};

/* A doomed file is deleted when it is closed, so it leaves nothing behind even if the process is killed. */
static bool set_doomed(const os_atomic_file *draft, bool doomed) {
    FILE_DISPOSITION_INFO disposition = {doomed};
    return SetFileInformationByHandle(handle_of(&draft->file), FileDispositionInfo, &disposition, sizeof disposition);
}

/* On a network drive a doomed file cannot be written to. */
static bool is_on_a_local_drive(const wchar_t *path) {
    size_t size = wcslen(path) + 2;
    wchar_t *root = calloc(size, sizeof *root);
    UINT type = root && GetVolumePathNameW(path, root, (DWORD)size) ? GetDriveTypeW(root) : DRIVE_UNKNOWN;
    free(root);
    return type == DRIVE_FIXED || type == DRIVE_REMOVABLE || type == DRIVE_RAMDISK;
}

static os_error create_beside_path(os_atomic_file *draft) {
    const wchar_t *separator = wcsrchr(draft->path, '\\');
    if (!separator) {
        return ENOENT;
    }
    size_t folder_length = (size_t)(separator - draft->path) + 1;
    return bpki_windows_create_temporary(draft->path, folder_length, FILE_ATTRIBUTE_NORMAL, &draft->file,
                                         &draft->temporary);
}

os_error bpki_os_atomic_open(const struct os_folder *folder, const char *path, os_atomic_file **draft) {
    *draft = NULL;
    os_atomic_file *opened = calloc(1, sizeof *opened);
    if (!opened) {
        return ENOMEM;
    }
    opened->path = folder ? bpki_windows_join(folder->path, path) : bpki_os_wide_path(path);
    os_error failure = opened->path ? create_beside_path(opened) : errno;
    if (failure) {
        bpki_os_atomic_close(opened);
        return failure;
    }
    opened->is_open = true;
    opened->is_doomed = is_on_a_local_drive(opened->temporary) && set_doomed(opened, true);
    *draft = opened;
    return 0;
}

/* A file inherits them from its folder. */
void bpki_os_atomic_take_permissions(os_atomic_file *draft, const char *model) {
    (void)draft, (void)model;
}

os_file *bpki_os_atomic_file(os_atomic_file *draft) {
    return &draft->file;
}

/* Windows denies access to a file that is merely open, too. */
static os_error try_renaming(const os_atomic_file *draft, bool durable) {
    DWORD flags = MOVEFILE_REPLACE_EXISTING | (durable ? MOVEFILE_WRITE_THROUGH : 0);
    os_error failure = failure_of(MoveFileExW(draft->temporary, draft->path, flags));
    if (failure != EACCES) {
        return failure;
    }
    DWORD attributes = GetFileAttributesW(draft->path);
    bool is_refused =
        attributes != INVALID_FILE_ATTRIBUTES && (attributes & (FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_DIRECTORY));
    return is_refused ? EACCES : EBUSY;
}

static bool is_held(const wchar_t *path) {
    os_file file;
    os_error failure = bpki_windows_open(path, DELETE, SHARE_ALL, OPEN_EXISTING, 0, &file);
    if (!failure) {
        bpki_os_file_close(&file);
    }
    return failure == EBUSY;
}

static os_error rename_into_place(const os_atomic_file *draft, bool durable) {
    DWORD waited = 0, waited_for_old = 0;
    for (DWORD pause = 10;; pause = min(2 * pause, LONGEST_PAUSE_MS)) {
        os_error failure = try_renaming(draft, durable);
        if (failure != EBUSY || waited >= PATIENCE_WITH_NEW_MS || waited_for_old >= PATIENCE_WITH_OLD_MS) {
            return failure;
        }
        waited += pause;
        waited_for_old += is_held(draft->temporary) ? 0 : pause;
        Sleep(pause);
    }
}

os_error bpki_os_atomic_publish(os_atomic_file *draft, bool durable) {
    if ((durable && !FlushFileBuffers(handle_of(&draft->file))) || (draft->is_doomed && !set_doomed(draft, false))) {
        return bpki_windows_failure();
    }
    bpki_os_file_close(&draft->file);
    draft->is_open = false;
    os_error failure = rename_into_place(draft, durable);
    if (!failure) {
        free(draft->temporary);
        draft->temporary = NULL;
    }
    return failure;
}

void bpki_os_atomic_close(os_atomic_file *draft) {
    if (!draft) {
        return;
    }
    if (draft->is_open) {
        bpki_os_file_close(&draft->file);
    }
    if (draft->temporary) {
        DeleteFileW(draft->temporary);
    }
    free(draft->temporary);
    free(draft->path);
    free(draft);
}
