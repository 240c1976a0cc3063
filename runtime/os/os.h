/* All that the runtime asks of the operating system. */
#ifndef BPKI_OS_H
#define BPKI_OS_H

#include "chunkspec/base/error.h"

#ifdef _WIN32
/* The slim lock and the condition variable of Windows are one pointer each. */
typedef void *os_mutex;
typedef void *os_condition;
typedef void *os_thread_handle;
#elif defined(__wasm__)
/* There is one thread, so these hold nothing. */
typedef char os_mutex;
typedef char os_condition;
typedef char os_thread_handle;
#else
#include <pthread.h>
typedef pthread_mutex_t os_mutex;
typedef pthread_cond_t os_condition;
typedef pthread_t os_thread_handle;

/* Opens anything for reading, as open() does, but never waits for a pipe. */
int bpki_os_open_descriptor(const char *path);
#endif

typedef struct os_file {
    intptr_t handle;
    uint64_t size;
    const uint8_t *mapping;
} os_file;

/* Opens a regular file for reading, by its UTF-8 path. */
bpk_result bpki_os_file_open(const char *path, os_file *file, bpk_error *error);

/* A bpk_read_fn whose user is an os_file. */
bool bpki_os_file_read(void *file, uint64_t offset, void *buffer, size_t size);

/* Sets `mapping` to the whole file if the system allows. */
void bpki_os_file_map(os_file *file);
void bpki_os_file_close(os_file *file);

/* 1 where the system gives none for the asking. */
#ifdef __linux__
#define LARGE_PAGE_SIZE ((size_t)2 << 20)
#else
#define LARGE_PAGE_SIZE ((size_t)1)
#endif

/* Asks for memory that is about to be filled to come in large pages, each one fault in place of hundreds. */
#ifdef _WIN32
#define bpki_os_prefer_large_pages(memory, size) ((void)0)
#else
void bpki_os_prefer_large_pages(void *memory, size_t size);
#endif

void bpki_os_mutex_init(os_mutex *mutex);
void bpki_os_mutex_destroy(os_mutex *mutex);
void bpki_os_lock(os_mutex *mutex);
void bpki_os_unlock(os_mutex *mutex);

void bpki_os_condition_init(os_condition *condition);
void bpki_os_condition_destroy(os_condition *condition);
void bpki_os_wait(os_condition *condition, os_mutex *mutex);
void bpki_os_wake_all(os_condition *condition);

typedef struct os_thread {
    void (*run)(void *argument);
    void *argument;
    os_thread_handle handle;
} os_thread;

/* `run` and `argument` are set, and `thread` stays in place until it is joined. */
bool bpki_os_thread_start(os_thread *thread);
void bpki_os_thread_join(os_thread *thread);

/* A number that differs from call to call and from run to run. It is no secret. */
uint64_t bpki_os_fresh_seed(void);

#define MAX_THREADS 256u

/* `wanted`, or for 0 the cores that this process may use; at most MAX_THREADS. */
uint32_t bpki_os_thread_count(uint32_t wanted);

#endif
