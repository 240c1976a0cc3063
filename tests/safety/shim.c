/* Preloaded into the command, to stand in for disks and shortages that this machine lacks. Variables turn each on:
 *
 *   SHIM_SAME_IDS         every file and folder has one number, as on some network shares
 *   SHIM_MANDATORY_LOCKS  bytes that another descriptor has locked cannot be read, as on SMB
 *   SHIM_FAIL_AT=N        the Nth allocation after start-up fails
 *   SHIM_COUNT            the number of allocations is printed at the end */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each stand-in has a name of its own here, and the C library's for the linker. */
#define STAND_IN(type, name, ...)                                                                                      \
    type shim_##name(__VA_ARGS__) __asm__(#name);                                                                      \
    type shim_##name(__VA_ARGS__)
#define REAL(name) ((__typeof__(&shim_##name))dlsym(RTLD_NEXT, #name))

static bool has_same_ids, has_mandatory_locks, prints_count;
static atomic_long allocation_count;
static long failing_allocation;

__attribute__((constructor)) static void start(void) {
    has_same_ids = getenv("SHIM_SAME_IDS");
    has_mandatory_locks = getenv("SHIM_MANDATORY_LOCKS");
    prints_count = getenv("SHIM_COUNT");
    const char *failing = getenv("SHIM_FAIL_AT");
    failing_allocation = failing ? strtol(failing, NULL, 10) : 0;
    allocation_count = 0;
}

__attribute__((destructor)) static void finish(void) {
    if (prints_count) {
        (void)fprintf(stderr, "allocations: %ld\n", (long)allocation_count);
    }
}

static int renumber(int returned, struct stat64 *status) {
    if (returned == 0 && has_same_ids) {
        status->st_ino = (ino64_t)-1;
    }
    return returned;
}

STAND_IN(int, stat64, const char *path, struct stat64 *status) {
    return renumber(fstatat64(AT_FDCWD, path, status, 0), status);
}

STAND_IN(int, lstat64, const char *path, struct stat64 *status) {
    return renumber(fstatat64(AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW), status);
}

STAND_IN(int, fstat64, int descriptor, struct stat64 *status) {
    return renumber(fstatat64(descriptor, "", status, AT_EMPTY_PATH), status);
}

static bool is_locked_out(int descriptor, off64_t offset, size_t size) {
    if (!has_mandatory_locks || descriptor < 0) {
        return false;
    }
    struct flock64 range = {.l_type = F_RDLCK, .l_whence = SEEK_SET, .l_start = offset, .l_len = (off64_t)size};
    bool is_free = fcntl64(descriptor, F_OFD_GETLK, &range) == 0 && range.l_type == F_UNLCK &&
                   flock(descriptor, LOCK_SH | LOCK_NB) == 0 && flock(descriptor, LOCK_UN) == 0;
    errno = is_free ? errno : EACCES;
    return !is_free;
}

STAND_IN(ssize_t, pread64, int descriptor, void *out, size_t size, off64_t offset) {
    return is_locked_out(descriptor, offset, size) ? -1 : REAL(pread64)(descriptor, out, size, offset);
}

STAND_IN(void *, mmap64, void *place, size_t size, int protection, int flags, int descriptor, off64_t offset) {
    if (is_locked_out(descriptor, offset, size)) {
        return MAP_FAILED; // NOLINT(performance-no-int-to-ptr): POSIX's constant
    }
    return REAL(mmap64)(place, size, protection, flags, descriptor, offset);
}

/* dlsym() allocates, so these go by glibc's own names. */
void *libc_malloc(size_t size) __asm__("__libc_malloc");
void *libc_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *libc_realloc(void *memory, size_t size) __asm__("__libc_realloc");

static bool runs_out(void) {
    if (++allocation_count != failing_allocation) {
        return false;
    }
    errno = ENOMEM;
    return true;
}

STAND_IN(void *, malloc, size_t size) {
    return runs_out() ? NULL : libc_malloc(size);
}

STAND_IN(void *, calloc, size_t count, size_t size) {
    /* libsndfile does not check its table of 20 chunks. The packer first makes sure that there is memory for that,
     * which guards against a shortage, but not against one allocation that fails alone. */
    bool is_sndfile_table = count == 20;
    return !is_sndfile_table && runs_out() ? NULL : libc_calloc(count, size);
}

STAND_IN(void *, realloc, void *memory, size_t size) {
    return runs_out() ? NULL : libc_realloc(memory, size);
}
