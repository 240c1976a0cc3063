#include "packer/song/os/windows/system.h"

#include "packer/song/base/path.h"

#include <stdio.h>
#include <stdlib.h>

#define NAME_ATTEMPTS 1000

os_error bpki_windows_failure(void) {
    static const struct {
        DWORD code;
        os_error failure;
    } equivalents[] = {
        {ERROR_FILE_NOT_FOUND, ENOENT},
        {ERROR_PATH_NOT_FOUND, ENOENT},
        {ERROR_INVALID_DRIVE, ENOENT},
        {ERROR_INVALID_NAME, ENOENT},
        {ERROR_ACCESS_DENIED, EACCES},
        {ERROR_FILE_EXISTS, EEXIST},
        {ERROR_ALREADY_EXISTS, EEXIST},
        {ERROR_DIRECTORY, ENOTDIR},
        {ERROR_SHARING_VIOLATION, EBUSY},
        {ERROR_LOCK_VIOLATION, EBUSY},
        {ERROR_USER_MAPPED_FILE, EBUSY},
        {ERROR_DISK_FULL, ENOSPC},
        {ERROR_HANDLE_DISK_FULL, ENOSPC},
        {ERROR_WRITE_PROTECT, EROFS},
        {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},
        {ERROR_OUTOFMEMORY, ENOMEM},
        {ERROR_HANDLE_EOF, EIO},
        {ERROR_SUCCESS, EIO},
        {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
    };
    DWORD code = GetLastError();
    for (size_t i = 0; i < COUNT_OF(equivalents); i++) {
        if (equivalents[i].code == code) {
            return equivalents[i].failure;
        }
    }
    return code <= INT_MAX ? -(os_error)code : EIO;
}

static const char *system_message(DWORD code) {
    static _Thread_local char message[400];
    wchar_t wide[128];
    DWORD flags = FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
    if (!FormatMessageW(flags, NULL, code, 0, wide, COUNT_OF(wide), NULL) ||
        !WideCharToMultiByte(CP_UTF8, 0, wide, -1, message, sizeof message, NULL, NULL)) {
        (void)snprintf(message, sizeof message, "Windows error %lu", code);
    }
    return message;
}

const char *bpki_os_message(os_error failure) {
    if (failure == EBUSY) {
        return "another program, such as a game, has it open: close that and try again";
    }
    if (failure == OS_TOO_DEEP) {
        return "it " PAST_FOLDER_DEPTH;
    }
    if (failure == EILSEQ) {
        return "the path is not UTF-8";
    }
    return failure < 0 ? system_message((DWORD)-failure) : strerror(failure);
}

os_error bpki_windows_open(const wchar_t *path, DWORD access, DWORD sharing, DWORD creation, DWORD flags,
                           os_file *file) {
    *file = (os_file){.handle = (intptr_t)CreateFileW(path, access, sharing, NULL, creation, flags, NULL)};
    return failure_of(file->handle != -1);
}

wchar_t *bpki_windows_join(const wchar_t *folder, const char *name) {
    wchar_t *wide_name = bpki_os_wide_text(name);
    if (!wide_name) {
        return NULL;
    }
    size_t length = wcslen(folder), name_size = wcslen(wide_name) + 1;
    wchar_t *path = malloc((length + 1 + name_size) * sizeof *path);
    if (path) {
        wmemcpy(path, folder, length + 1);
        if (length > 0 && folder[length - 1] != '\\') {
            path[length++] = '\\';
        }
        wmemcpy(path + length, wide_name, name_size);
    }
    free(wide_name);
    return path;
}

os_error bpki_windows_create_temporary(const wchar_t *path, size_t folder_length, DWORD flags, os_file *file,
                                       wchar_t **created) {
    static volatile LONG serial;
    *created = NULL;
    wchar_t *folder = calloc(folder_length + 1, sizeof *folder);
    if (!folder) {
        return ENOMEM;
    }
    wmemcpy(folder, path, folder_length);
    os_error failure = EEXIST;
    for (int attempt = 0; attempt < NAME_ATTEMPTS && failure == EEXIST; attempt++) {
        char name[48];
        (void)snprintf(name, sizeof name, ".%lu-%ld" TEMPORARY_EXTENSION, GetCurrentProcessId(),
                       InterlockedIncrement(&serial));
        wchar_t *candidate = bpki_windows_join(folder, name);
        DWORD access = GENERIC_READ | GENERIC_WRITE | DELETE;
        failure = candidate ? bpki_windows_open(candidate, access, FILE_SHARE_READ, CREATE_NEW, flags, file) : ENOMEM;
        if (failure) {
            free(candidate);
        } else {
            *created = candidate;
        }
    }
    free(folder);
    return failure;
}

static uint64_t join_halves(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

/* Files that OneDrive keeps or Windows compresses are reparse points too, but stand for no other name. */
static bool is_link(const wchar_t *path, HANDLE handle) {
    if (!(GetFileAttributesW(path) & FILE_ATTRIBUTE_REPARSE_POINT)) {
        return false;
    }
    FILE_ATTRIBUTE_TAG_INFO tag;
    return !GetFileInformationByHandleEx(handle, FileAttributeTagInfo, &tag, sizeof tag) || tag.ReparseTag == 0 ||
           IsReparseTagNameSurrogate(tag.ReparseTag);
}

os_error bpki_os_open_status(const os_file *file, os_status *status) {
    *status = (os_status){.kind = OS_NOTHING};
    BY_HANDLE_FILE_INFORMATION native;
    if (GetFileType(handle_of(file)) != FILE_TYPE_DISK) {
        status->kind = OS_DEVICE;
        return 0;
    }
    if (!GetFileInformationByHandle(handle_of(file), &native)) {
        return bpki_windows_failure();
    }
    status->kind = native.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? OS_FOLDER : OS_FILE;
    status->size = join_halves(native.nFileSizeHigh, native.nFileSizeLow);
    status->change_stamp = join_halves(native.ftLastWriteTime.dwHighDateTime, native.ftLastWriteTime.dwLowDateTime);
    status->volume = native.dwVolumeSerialNumber;
    status->number = join_halves(native.nFileIndexHigh, native.nFileIndexLow);
    return 0;
}

os_error bpki_windows_status(const wchar_t *path, bool follows_links, os_status *status) {
    *status = (os_status){.kind = OS_NOTHING};
    /* Even opening a device, such as a pipe, can have an effect. */
    if (wcsncmp(path, L"\\\\.\\", 4) == 0) {
        status->kind = OS_DEVICE;
        return 0;
    }
    os_file file;
    DWORD flags = FILE_FLAG_BACKUP_SEMANTICS | (follows_links ? 0 : FILE_FLAG_OPEN_REPARSE_POINT);
    os_error failure = bpki_windows_open(path, FILE_READ_ATTRIBUTES, SHARE_ALL, OPEN_EXISTING, flags, &file);
    if (!failure) {
        failure = bpki_os_open_status(&file, status);
        if (!failure && !follows_links && is_link(path, handle_of(&file))) {
            status->kind = OS_LINK;
        }
        bpki_os_file_close(&file);
    }
    return failure;
}

char *bpki_windows_utf8(const wchar_t *text) {
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *utf8 = size > 0 ? malloc((size_t)size) : NULL;
    if (utf8) {
        WideCharToMultiByte(CP_UTF8, 0, text, -1, utf8, size, NULL, NULL);
    }
    return utf8;
}

os_error bpki_windows_find(const wchar_t *pattern, bool (*fits)(const wchar_t *name, const wchar_t *pattern),
                           byte_buffer *names) {
    WIN32_FIND_DATAW found;
    HANDLE search = FindFirstFileW(pattern, &found);
    if ((intptr_t)search == -1) {
        /* An empty drive has not even a "." to find. */
        return GetLastError() == ERROR_FILE_NOT_FOUND ? 0 : bpki_windows_failure();
    }
    do {
        char *name = bpki_windows_utf8(found.cFileName);
        names->failed |= !name;
        if (name && bpki_path_stays_inside(name) && (!fits || fits(found.cFileName, pattern))) {
            put_text(names, name);
        }
        free(name);
    } while (FindNextFileW(search, &found));
    os_error failure = GetLastError() == ERROR_NO_MORE_FILES ? 0 : bpki_windows_failure();
    FindClose(search);
    return names->failed ? ENOMEM : failure;
}
