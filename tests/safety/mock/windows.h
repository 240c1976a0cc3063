/* As much of Windows as os/windows/atomic_file.c uses. windows_output_test.c plays its part. */
#ifndef TESTS_MOCK_WINDOWS_H
#define TESTS_MOCK_WINDOWS_H

#include <wchar.h>

typedef int BOOL;
typedef unsigned DWORD, UINT;
typedef void *HANDLE;
typedef struct {
    BOOL DeleteFile;
} FILE_DISPOSITION_INFO;

enum { DRIVE_UNKNOWN, DRIVE_REMOVABLE, DRIVE_FIXED, DRIVE_REMOTE, DRIVE_RAMDISK };
enum { FILE_ATTRIBUTE_READONLY = 1, FILE_ATTRIBUTE_DIRECTORY = 0x10, FILE_ATTRIBUTE_NORMAL = 0x80 };
enum { FILE_SHARE_READ = 1, FILE_SHARE_WRITE = 2, FILE_SHARE_DELETE = 4 };
enum { MOVEFILE_REPLACE_EXISTING = 1, MOVEFILE_WRITE_THROUGH = 8 };
enum { OPEN_EXISTING = 3, FileDispositionInfo = 4, DELETE = 0x10000 };
#define INVALID_FILE_ATTRIBUTES ((DWORD)-1)
#define min(a, b) ((a) < (b) ? (a) : (b))

BOOL SetFileInformationByHandle(HANDLE file, int kind, void *information, DWORD size);
BOOL GetVolumePathNameW(const wchar_t *path, wchar_t *root, DWORD size);
UINT GetDriveTypeW(const wchar_t *root);
BOOL MoveFileExW(const wchar_t *from, const wchar_t *to, DWORD flags);
DWORD GetFileAttributesW(const wchar_t *path);
BOOL FlushFileBuffers(HANDLE file);
BOOL DeleteFileW(const wchar_t *path);
void Sleep(DWORD milliseconds);

#endif
