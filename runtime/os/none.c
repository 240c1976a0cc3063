/* For WebAssembly, which has no files and one thread. */
#include "runtime/os/os.h"

// NOLINTBEGIN(misc-unused-parameters)
#pragma GCC diagnostic ignored "-Wunused-parameter"

/* song.wasm has files, and its own of these. */
#define REPLACEABLE __attribute__((weak))

REPLACEABLE bpk_result bpki_os_file_open(const char *path, os_file *file, bpk_error *error) {
    return FAIL(error, BPK_ERROR_UNSUPPORTED, "this platform has no files: open the pack from memory or a callback");
}

REPLACEABLE bool bpki_os_file_read(void *file, uint64_t offset, void *buffer, size_t size) {
    return false;
}

void bpki_os_file_map(os_file *file) {
}
REPLACEABLE void bpki_os_file_close(os_file *file) {
}
void bpki_os_prefer_large_pages(void *memory, size_t size) {
}

void bpki_os_mutex_init(os_mutex *mutex) {
}
void bpki_os_mutex_destroy(os_mutex *mutex) {
}
void bpki_os_lock(os_mutex *mutex) {
}
void bpki_os_unlock(os_mutex *mutex) {
}

void bpki_os_condition_init(os_condition *condition) {
}
void bpki_os_condition_destroy(os_condition *condition) {
}
void bpki_os_wait(os_condition *condition, os_mutex *mutex) {
}
void bpki_os_wake_all(os_condition *condition) {
}

bool bpki_os_thread_start(os_thread *thread) {
    return false;
}

void bpki_os_thread_join(os_thread *thread) {
}

uint32_t bpki_os_thread_count(uint32_t wanted) {
    return 1;
}

/* There is no clock either, so the binding passes a seed of its own. */
uint64_t bpki_os_fresh_seed(void) {
    return 0;
}
// NOLINTEND(misc-unused-parameters)
