#ifndef BENCH_CLOCK_H
#define BENCH_CLOCK_H

#include <time.h>

/* In seconds. */
static inline double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* The lesser of `best` and the time since `start`. */
static inline double least(double best, double start) {
    double seconds = now() - start;
    return seconds < best ? seconds : best;
}

#endif
