#include "runtime/os/os.h"

#include "runtime/os/windows_path.h"

#define WIN32_LEAN_AND_MEAN
#include <errno.h>
#include <process.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

static HANDLE to_handle(intptr_t number) {
    return (HANDLE)number; // NOLINT(performance-no-int-to-ptr): a handle is a number, never an address
}

static bpk_result fail_to_open(const wchar_t *path, DWORD code, bpk_error *error) {
    DWORD attributes = GetFileAttributesW(path);
    if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY)) {
        return FAIL(error, BPK_ERROR_NOT_A_PACK, "not a pack: it is a folder");
    }
    if (code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND || code == ERROR_INVALID_NAME) {
        return FAIL(error, BPK_ERROR_IO, "cannot open: %s", strerror(ENOENT));
    }
    if (code == ERROR_ACCESS_DENIED) {
        return FAIL(error, BPK_ERROR_IO, "cannot open: %s", strerror(EACCES));
    }
    if (code == ERROR_SHARING_VIOLATION) {
        return FAIL(error, BPK_ERROR_IO, "cannot open: another program has it open, and lets no other in");
    }
    return FAIL(error, BPK_ERROR_IO, "cannot open: Windows error %lu", code);
}

static bpk_result open_wide_path(const wchar_t *path, os_file *file, bpk_error *error) {
    HANDLE handle = CreateFileW(path, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, NULL, OPEN_EXISTING,
                                FILE_ATTRIBUTE_NORMAL, NULL);
    if (handle == INVALID_HANDLE_VALUE) { // NOLINT(performance-no-int-to-ptr): Windows' constant
        return fail_to_open(path, GetLastError(), error);
    }
    LARGE_INTEGER size;
    if (GetFileType(handle) != FILE_TYPE_DISK || !GetFileSizeEx(handle, &size)) {
        CloseHandle(handle);
        return FAIL(error, BPK_ERROR_NOT_A_PACK, "not a pack: it is not a regular file");
    }
    *file = (os_file){.handle = (intptr_t)handle, .size = (uint64_t)size.QuadPart};
    return BPK_OK;
}

wchar_t *bpki_os_wide_text(const char *text) {
    int size = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0);
    if (size <= 0) {
        errno = EILSEQ;
        return NULL;
    }
    wchar_t *wide = malloc((size_t)size * sizeof *wide);
    if (wide) {
        MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, size);
    }
    return wide;
}

/* Windows takes a path with the long prefix as it stands, so "..", '/' and the working folder are resolved first. */
static wchar_t *with_long_prefix(const wchar_t *path, DWORD full_size) {
    static const wchar_t drive_prefix[] = L"\\\\?\\", share_prefix[] = L"\\\\?\\UNC\\";
    const size_t room = COUNT_OF(share_prefix);
    wchar_t *prefixed = calloc(room + full_size + 1, sizeof *prefixed);
    if (!prefixed) {
        return NULL;
    }
    wchar_t *full = prefixed + room;
    GetFullPathNameW(path, full_size, full, NULL);
    const wchar_t *prefix = drive_prefix;
    if (wcsncmp(full, drive_prefix, 4) == 0 || wcsncmp(full, L"\\\\.\\", 4) == 0) {
        prefix = L"";
    } else if (wcsncmp(full, L"\\\\", 2) == 0) {
        prefix = share_prefix;
        full += 2;
    }
    wmemcpy(prefixed, prefix, wcslen(prefix) + 1);
    wmemmove(prefixed + wcslen(prefix), full, wcslen(full) + 1);
    return prefixed;
}

wchar_t *bpki_os_wide_path(const char *path) {
    wchar_t *wide = bpki_os_wide_text(path);
    DWORD full_size = wide ? GetFullPathNameW(wide, 0, NULL, NULL) : 0;
    /* Whatever opens a path that makes no sense will say so. */
    if (full_size == 0) {
        return wide;
    }
    wchar_t *prefixed = with_long_prefix(wide, full_size);
    free(wide);
    return prefixed;
}

bpk_result bpki_os_file_open(const char *path, os_file *file, bpk_error *error) {
    wchar_t *wide = bpki_os_wide_path(path);
    if (!wide) {
        return errno == EILSEQ ? FAIL(error, BPK_ERROR_ARGUMENT, "the path is not UTF-8") : FAIL_MEMORY(error);
    }
    bpk_result result = open_wide_path(wide, file, error);
    free(wide);
    return result;
}

bool bpki_os_file_read(void *file, uint64_t offset, void *buffer, size_t size) {
    for (size_t done = 0; done < size;) {
        /* The offset goes with each read, so threads need no lock around a shared file position. */
        OVERLAPPED place = {.Offset = (DWORD)(offset + done), .OffsetHigh = (DWORD)((offset + done) >> 32)};
        DWORD wanted = size - done < 1u << 30 ? (DWORD)(size - done) : 1u << 30, got = 0;
        if (!ReadFile(to_handle(((os_file *)file)->handle), (char *)buffer + done, wanted, &got, &place) || got == 0) {
            return false;
        }
        done += got;
    }
    return true;
}

void bpki_os_file_map(os_file *file) {
    HANDLE section = CreateFileMappingW(to_handle(file->handle), NULL, PAGE_READONLY, 0, 0, NULL);
    if (section) {
        file->mapping = MapViewOfFile(section, FILE_MAP_READ, 0, 0, 0);
        CloseHandle(section);
    }
}

void bpki_os_file_close(os_file *file) {
    if (file->mapping) {
        UnmapViewOfFile(file->mapping);
    }
    CloseHandle(to_handle(file->handle));
}

void bpki_os_mutex_init(os_mutex *mutex) {
    InitializeSRWLock((PSRWLOCK)mutex);
}

void bpki_os_mutex_destroy(os_mutex *mutex) {
    (void)mutex;
}

void bpki_os_lock(os_mutex *mutex) {
    AcquireSRWLockExclusive((PSRWLOCK)mutex);
}

void bpki_os_unlock(os_mutex *mutex) {
    ReleaseSRWLockExclusive((PSRWLOCK)mutex);
}

void bpki_os_condition_init(os_condition *condition) {
    InitializeConditionVariable((PCONDITION_VARIABLE)condition);
}

void bpki_os_condition_destroy(os_condition *condition) {
    (void)condition;
}

void bpki_os_wait(os_condition *condition, os_mutex *mutex) {
    SleepConditionVariableSRW((PCONDITION_VARIABLE)condition, (PSRWLOCK)mutex, INFINITE, 0);
}

void bpki_os_wake_all(os_condition *condition) {
    WakeAllConditionVariable((PCONDITION_VARIABLE)condition);
}

static unsigned __stdcall run_thread(void *argument) {
    os_thread *thread = argument;
    thread->run(thread->argument);
    return 0;
}

bool bpki_os_thread_start(os_thread *thread) {
    uintptr_t handle = _beginthreadex(NULL, 0, run_thread, thread, 0, NULL);
    thread->handle = to_handle((intptr_t)handle);
    return handle != 0;
}

void bpki_os_thread_join(os_thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

uint32_t bpki_os_thread_count(uint32_t wanted) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    uint32_t count = wanted ? wanted : system.dwNumberOfProcessors;
    return count < MAX_THREADS ? count : MAX_THREADS;
}

uint64_t bpki_os_fresh_seed(void) {
    LARGE_INTEGER now;
    QueryPerformanceCounter(&now);
    return (uint64_t)now.QuadPart ^ (uint64_t)GetCurrentProcessId() << 40;
}
