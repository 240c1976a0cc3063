#include "packer/os/console.h"

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

static _Atomic int interrupting_signal;

/* Each file needs a few buffers, which glibc would hand back to the system and fault in again every time. */
static void keep_freed_memory(void) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 2 << 20);
    mallopt(M_TRIM_THRESHOLD, 8 << 20);
#endif
}

bool os_start_command(int *count, char ***words) {
    (void)count;
    (void)words;
    keep_freed_memory();
    /* A size limit on files should be an error like a full disk, not the end of the process. */
    (void)signal(SIGXFSZ, SIG_IGN);
    (void)setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    return true;
}

void os_end_command(void) {
    if (interrupting_signal) {
        (void)raise(interrupting_signal);
    }
}

void os_expand_wildcards(char *word, word_list *paths) {
    ARRAY_ADD(*paths, word);
}

bool os_has_own_window(void) {
    return false;
}

void os_wait_for_key(void) {
}

bool os_is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

static void note_signal(int number) {
    interrupting_signal = number;
}

void os_catch_interrupts(void) {
    const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction action = {.sa_handler = note_signal, .sa_flags = (int)SA_RESETHAND | SA_RESTART}, previous;
        /* One that is ignored, as under nohup, stays so. */
        if (sigaction(signals[i], NULL, &previous) == 0 && previous.sa_handler == SIG_DFL) {
            sigaction(signals[i], &action, NULL);
        }
    }
}

bool os_is_interrupted(void) {
    return interrupting_signal != 0;
}

bool os_go_to_background(void) {
    (void)fflush(NULL);
    pid_t child = fork();
    if (child != 0) {
        if (child > 0) {
            _exit(0);
        }
        return false;
    }
    (void)setsid();
    /* It should keep no disk busy, and no reader of its output waiting. */
    int nowhere = chdir("/") == 0 ? open("/dev/null", O_RDWR) : -1;
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO && nowhere >= 0; stream++) {
        (void)dup2(nowhere, stream);
    }
    if (nowhere > STDERR_FILENO) {
        (void)close(nowhere);
    }
    return true;
}

double os_seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

os_error os_open_device(const char *path, FILE **stream) {
    *stream = fopen(path, "wb");
    return *stream ? 0 : errno;
}
