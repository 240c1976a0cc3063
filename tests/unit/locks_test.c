/* Changing a pack on a disk that locks as NFS does, or not at all. The linker's --wrap stands in for those. */
#include "tests/support/support.h"

#include <errno.h>
#include <fcntl.h>

static bool has_locks;
static unsigned granted_count;

int real_fcntl(int descriptor, int command, ...) __asm__("__real_fcntl64");
int lock_as_nfs(int descriptor, int command, void *argument) __asm__("__wrap_fcntl64");

int lock_as_nfs(int descriptor, int command, void *argument) {
    if (command != F_OFD_SETLK) {
        return real_fcntl(descriptor, command, argument);
    }
    if (!has_locks || (real_fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY) {
        errno = has_locks ? EBADF : ENOLCK;
        return -1;
    }
    granted_count++;
    return 0;
}

static void count_lock_warning(void *count, const bpk_finding *finding) {
    *(unsigned *)count += finding->is_warning && strstr(finding->message, "cannot be locked");
}

static unsigned warnings_of_an_addition(void) {
    test_song song = song_create(), other = song_create();
    song_add_text(&song, "a.bms", "#BPM 120");
    song_add_text(&other, "b.bms", "#BPM 130");
    assert_ok(bpk_packer_pack(song.folder, song.pack_path, NULL, &error));
    unsigned warning_count = granted_count = 0;
    bpk_packer_options options = {.struct_size = sizeof options, .hear = count_lock_warning, .user = &warning_count};
    assert_ok(bpk_packer_add(song.pack_path, &(const char *){other.folder}, 1, &options, &error));
    bpk_summary *summary;
    assert_ok(bpk_summary_open_file(song.pack_path, NULL, &summary, &error));
    assert_int_equal(summary->chart_count, 2);
    bpk_summary_close(summary);
    song_remove(&other);
    song_remove(&song);
    return warning_count;
}

static void the_lock_is_taken_on_a_file_that_is_open_for_writing(void **state) {
    (void)state;
    has_locks = true;
    assert_int_equal(warnings_of_an_addition(), 0);
    assert_int_equal(granted_count, 1);
}

static void without_locks_the_addition_goes_ahead_with_a_warning(void **state) {
    (void)state;
    has_locks = false;
    assert_int_equal(warnings_of_an_addition(), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lock_is_taken_on_a_file_that_is_open_for_writing),
        cmocka_unit_test(without_locks_the_addition_goes_ahead_with_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
