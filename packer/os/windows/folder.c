#include "packer/os/folder.h"

#include "packer/song/os/windows/system.h"

#include <stdlib.h>

#define MAX_NAME_LENGTH 255u

/* Takes over `path`, which may be NULL with errno set. */
static os_error open_at(wchar_t *path, bool create, bool follows_links, os_folder **folder) {
    *folder = NULL;
    if (!path) {
        return errno;
    }
    os_error failure = create ? failure_of(CreateDirectoryW(path, NULL)) : 0;
    os_status status = {0};
    if (!failure || failure == EEXIST) {
        failure = bpki_windows_status(path, follows_links, &status);
    }
    if (!failure && status.kind != OS_FOLDER) {
        failure = ENOTDIR;
    }
    *folder = failure ? NULL : malloc(sizeof **folder);
    if (!*folder) {
        free(path);
        return failure ? failure : ENOMEM;
    }
    (*folder)->path = path;
    return 0;
}

os_error bpki_os_folder_open(const char *path, os_folder **folder) {
    return open_at(bpki_os_wide_path(path), false, true, folder);
}

os_error bpki_os_folder_enter(const os_folder *outer, const char *name, bool create, os_folder **inner) {
    return open_at(bpki_windows_join(outer->path, name), create, false, inner);
}

void bpki_os_folder_close(os_folder *folder) {
    if (folder) {
        free(folder->path);
        free(folder);
    }
}

os_kind bpki_os_folder_look_up(const os_folder *folder, const char *name) {
    wchar_t *path = bpki_windows_join(folder->path, name);
    os_status status = {.kind = OS_NOTHING};
    os_error failure = path ? bpki_windows_status(path, false, &status) : errno;
    free(path);
    /* What cannot even be looked at is there all the same. */
    return failure == EACCES || failure == EBUSY ? OS_FILE : status.kind;
}

/* Whatever the disk could hold, other programs reach it through these rules. */
name_rules bpki_os_folder_name_rules(const os_folder *folder) {
    (void)folder;
    return (name_rules){.is_like_windows = true,
                        .ignores_case = true,
                        .needs_unicode = true,
                        .counts_utf16 = true,
                        .max_length = MAX_NAME_LENGTH};
}
