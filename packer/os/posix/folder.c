#include "packer/os/folder.h"

#include "packer/song/os/posix/status.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static os_error open_at(int outer, const char *path, int flags, os_folder **folder) {
    *folder = NULL;
    int descriptor = openat(outer, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC | flags);
    if (descriptor < 0) {
        return errno == ELOOP ? ENOTDIR : errno;
    }
    *folder = malloc(sizeof **folder);
    if (!*folder) {
        close(descriptor);
        return ENOMEM;
    }
    (*folder)->descriptor = descriptor;
    return 0;
}

os_error bpki_os_folder_open(const char *path, os_folder **folder) {
    return open_at(AT_FDCWD, path, 0, folder);
}

os_error bpki_os_folder_enter(const os_folder *outer, const char *name, bool create, os_folder **inner) {
    *inner = NULL;
    if (create && mkdirat(outer->descriptor, name, 0777) != 0 && errno != EEXIST) {
        return errno;
    }
    return open_at(outer->descriptor, name, O_NOFOLLOW, inner);
}

void bpki_os_folder_close(os_folder *folder) {
    if (folder) {
        close(folder->descriptor);
        free(folder);
    }
}

os_kind bpki_os_folder_look_up(const os_folder *folder, const char *name) {
    struct stat native;
    return fstatat(folder->descriptor, name, &native, AT_SYMLINK_NOFOLLOW) == 0 ? kind_of_mode(native.st_mode)
                                                                                : OS_NOTHING;
}

/* Makes a file with the character `made` in its name, and returns whether it is then found with `sought` there. */
static bool probe(const os_folder *folder, char made, char sought) {
    char name[96];
    /* The address keeps threads apart. */
    (void)snprintf(name, sizeof name, ".%c%ld-%" PRIxPTR TEMPORARY_EXTENSION, made, (long)getpid(), (uintptr_t)name);
    int descriptor = openat(folder->descriptor, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor < 0) {
        return false;
    }
    close(descriptor);
    name[1] = sought;
    bool is_found = bpki_os_folder_look_up(folder, name) != OS_NOTHING;
    name[1] = made;
    unlinkat(folder->descriptor, name, 0);
    return is_found;
}

/* FAT, exFAT, network shares and the disks of macOS all turn up here, under many types, so the disk itself is asked. */
name_rules bpki_os_folder_name_rules(const os_folder *folder) {
    /* Where no file can be made, the first real one will say why. */
    if (!probe(folder, 'a', 'a')) {
        return (name_rules){0};
    }
    bool is_like_windows = !probe(folder, '?', '?');
    long max_length = fpathconf(folder->descriptor, _PC_NAME_MAX);
    return (name_rules){.is_like_windows = is_like_windows,
                        .max_length = max_length > 0 && max_length <= UINT16_MAX ? (uint32_t)max_length : 0,
                        .ignores_case = probe(folder, 'a', 'A'),
                        .needs_unicode = !probe(folder, '\xFF', '\xFF') || is_like_windows};
}
