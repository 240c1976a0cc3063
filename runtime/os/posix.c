#include "runtime/os/os.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

int bpki_os_open_descriptor(const char *path) {
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. With it, a file that a server such as Samba has
     * leased is refused, so that is opened again to wait for the lease. */
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    if (descriptor < 0 && errno == EWOULDBLOCK && stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
        descriptor = open(path, O_RDONLY | O_CLOEXEC);
    }
    return descriptor;
}

bpk_result bpki_os_file_open(const char *path, os_file *file, bpk_error *error) {
    int descriptor = bpki_os_open_descriptor(path);
    if (descriptor < 0) {
        return FAIL(error, BPK_ERROR_IO, "cannot open: %s", strerror(errno));
    }
    struct stat status = {0};
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        close(descriptor);
        return FAIL(error, BPK_ERROR_NOT_A_PACK, "not a pack: it is %s",
                    S_ISDIR(status.st_mode) ? "a folder" : "not a regular file");
    }
    *file = (os_file){.handle = descriptor, .size = (uint64_t)status.st_size};
    return BPK_OK;
}

bool bpki_os_file_read(void *file, uint64_t offset, void *buffer, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t got = pread((int)((os_file *)file)->handle, (char *)buffer + done, size - done, (off_t)(offset + done));
        if (got == 0 || (got < 0 && errno != EINTR)) {
            return false;
        }
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

void bpki_os_file_map(os_file *file) {
    if (file->size == (size_t)file->size) {
        void *mapping = mmap(NULL, (size_t)file->size, PROT_READ, MAP_SHARED, (int)file->handle, 0);
        file->mapping = mapping == MAP_FAILED ? NULL : mapping; // NOLINT(performance-no-int-to-ptr): POSIX's constant
    }
}

void bpki_os_file_close(os_file *file) {
    if (file->mapping) {
        munmap((void *)file->mapping, (size_t)file->size);
    }
    close((int)file->handle);
}

void bpki_os_prefer_large_pages(void *memory, size_t size) {
#ifdef MADV_HUGEPAGE
    const size_t page = LARGE_PAGE_SIZE, lead = (0 - (uintptr_t)memory) % page;
    if (size >= lead + page) {
        (void)madvise((char *)memory + lead, (size - lead) / page * page, MADV_HUGEPAGE);
    }
#else
    (void)memory;
    (void)size;
#endif
}

void bpki_os_mutex_init(os_mutex *mutex) {
    pthread_mutex_init(mutex, NULL);
}

void bpki_os_mutex_destroy(os_mutex *mutex) {
    pthread_mutex_destroy(mutex);
}

void bpki_os_lock(os_mutex *mutex) {
    pthread_mutex_lock(mutex);
}

void bpki_os_unlock(os_mutex *mutex) {
    pthread_mutex_unlock(mutex);
}

void bpki_os_condition_init(os_condition *condition) {
    pthread_cond_init(condition, NULL);
}

void bpki_os_condition_destroy(os_condition *condition) {
    pthread_cond_destroy(condition);
}

void bpki_os_wait(os_condition *condition, os_mutex *mutex) {
    pthread_cond_wait(condition, mutex);
}

void bpki_os_wake_all(os_condition *condition) {
    pthread_cond_broadcast(condition);
}

static void *run_thread(void *argument) {
    os_thread *thread = argument;
    thread->run(thread->argument);
    return NULL;
}

bool bpki_os_thread_start(os_thread *thread) {
    return pthread_create(&thread->handle, NULL, run_thread, thread) == 0;
}

void bpki_os_thread_join(os_thread *thread) {
    pthread_join(thread->handle, NULL);
}

static long core_count(void) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return CPU_COUNT(&allowed);
    }
#endif
    return sysconf(_SC_NPROCESSORS_ONLN);
}

uint32_t bpki_os_thread_count(uint32_t wanted) {
    int64_t count = wanted ? (int64_t)wanted : core_count();
    return count < 1 ? 1 : count < MAX_THREADS ? (uint32_t)count : MAX_THREADS;
}

uint64_t bpki_os_fresh_seed(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    return ((uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec) ^ (uint64_t)getpid() << 40;
}
