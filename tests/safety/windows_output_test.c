/* Outputs on Windows, among network drives and virus scanners, which Wine has neither of. Time is only counted. */
#include "packer/os/atomic_file.h"
#include "packer/song/os/windows/system.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

typedef struct mock_disk {
    UINT type;
    DWORD target_attributes;
    DWORD new_held_until, target_held_until, now; /* in milliseconds */
    bool is_doomed, is_renamed, is_deleted;
} mock_disk;

static mock_disk disk;

BOOL SetFileInformationByHandle(HANDLE file, int kind, void *information, DWORD size) {
    (void)file, (void)kind, (void)size;
    disk.is_doomed = ((const FILE_DISPOSITION_INFO *)information)->DeleteFile;
    return true;
}

BOOL GetVolumePathNameW(const wchar_t *path, wchar_t *root, DWORD size) {
    return swprintf(root, size, L"%.3ls", path) > 0;
}

UINT GetDriveTypeW(const wchar_t *root) {
    return wcscmp(root, L"Z:\\") == 0 ? disk.type : DRIVE_UNKNOWN;
}

BOOL MoveFileExW(const wchar_t *from, const wchar_t *to, DWORD flags) {
    (void)from, (void)to, (void)flags;
    disk.is_renamed = disk.now >= disk.new_held_until && disk.now >= disk.target_held_until &&
                      disk.target_attributes != FILE_ATTRIBUTE_READONLY;
    return disk.is_renamed;
}

DWORD GetFileAttributesW(const wchar_t *path) {
    (void)path;
    return disk.target_attributes;
}

BOOL FlushFileBuffers(HANDLE file) {
    (void)file;
    return true;
}

BOOL DeleteFileW(const wchar_t *path) {
    (void)path;
    return disk.is_deleted = true;
}

void Sleep(DWORD milliseconds) {
    disk.now += milliseconds;
}

os_error bpki_windows_failure(void) {
    return EACCES;
}

os_error bpki_windows_open(const wchar_t *path, DWORD access, DWORD sharing, DWORD creation, DWORD flags,
                           os_file *file) {
    (void)path, (void)access, (void)sharing, (void)creation, (void)flags, (void)file;
    return disk.now < disk.new_held_until ? EBUSY : 0;
}

os_error bpki_windows_create_temporary(const wchar_t *path, size_t folder_length, DWORD flags, os_file *file,
                                       wchar_t **created) {
    (void)path, (void)folder_length, (void)flags, (void)file;
    *created = wcsdup(L"Z:\\new");
    return 0;
}

wchar_t *bpki_os_wide_path(const char *path) {
    (void)path;
    return wcsdup(L"Z:\\song.ck");
}

wchar_t *bpki_windows_join(const wchar_t *folder, const char *name) {
    (void)folder;
    return bpki_os_wide_path(name);
}

void bpki_os_file_close(os_file *file) {
    (void)file;
}

static os_error write_output(mock_disk start, bool *was_doomed) {
    disk = start;
    os_atomic_file *output;
    assert_int_equal(bpki_os_atomic_open(NULL, "Z:/song.ck", &output), 0);
    *was_doomed = disk.is_doomed;
    os_error failure = bpki_os_atomic_publish(output, true);
    bpki_os_atomic_close(output);
    assert_int_equal(disk.is_renamed, !failure);
    assert_int_equal(disk.is_deleted, !!failure);
    return failure;
}

static void a_file_is_marked_for_deletion_only_on_a_local_drive(void **state) {
    (void)state;
    for (UINT type = DRIVE_UNKNOWN; type <= DRIVE_RAMDISK; type++) {
        bool was_doomed;
        assert_int_equal(write_output((mock_disk){.type = type}, &was_doomed), 0);
        assert_int_equal(was_doomed, type != DRIVE_UNKNOWN && type != DRIVE_REMOTE);
        assert_false(disk.is_doomed);
    }
}

static void a_scanner_is_waited_for_whether_or_not_the_target_is_new(void **state) {
    (void)state;
    const DWORD targets[] = {INVALID_FILE_ATTRIBUTES, FILE_ATTRIBUTE_NORMAL};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        assert_int_equal(
            write_output((mock_disk){.target_attributes = targets[i], .new_held_until = 50000}, &(bool){0}), 0);
        assert_in_range(disk.now, 50000, 51000);
    }
    assert_int_equal(write_output((mock_disk){.target_held_until = 2000}, &(bool){0}), 0);
}

static void the_wait_ends_soon_for_a_game_and_at_once_for_a_read_only_file(void **state) {
    (void)state;
    assert_int_equal(write_output((mock_disk){.target_held_until = UINT32_MAX}, &(bool){0}), EBUSY);
    assert_in_range(disk.now, 2000, 5000);
    assert_int_equal(write_output((mock_disk){.new_held_until = UINT32_MAX}, &(bool){0}), EBUSY);
    assert_in_range(disk.now, 60000, 61000);
    assert_int_equal(write_output((mock_disk){.target_attributes = FILE_ATTRIBUTE_READONLY}, &(bool){0}), EACCES);
    assert_int_equal(disk.now, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_is_marked_for_deletion_only_on_a_local_drive),
        cmocka_unit_test(a_scanner_is_waited_for_whether_or_not_the_target_is_new),
        cmocka_unit_test(the_wait_ends_soon_for_a_game_and_at_once_for_a_read_only_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
