/* What a worker has to say, kept until it is its song's turn on the calling thread. A log is a byte_buffer. */
#ifndef BPKI_LOG_H
#define BPKI_LOG_H

#include <bmspack/packer.h>

#include "chunkspec/base/buffer.h"

/* How the work on a song ended. */
typedef struct song_ending {
    const char *source;
    const bpk_error *failure; /* or NULL */
    byte_cursor result;       /* whatever the work had to hand over; it is not aligned */
} song_ending;

void bpki_log_finding(byte_buffer *log, const bpk_finding *finding);
void bpki_log_left_out(byte_buffer *log, const char *path, const char *reason);
void bpki_log_ending(byte_buffer *log, const song_ending *ending);

typedef struct log_reader {
    void (*hear)(void *user, const bpk_finding *finding);
    void (*ended)(void *user, const song_ending *ending);
    void *user;
} log_reader;

/* For a log that has not failed. */
void bpki_log_replay(const byte_buffer *log, log_reader reader);

/* ---- Working on numbered items on all cores, with a log for each. Progress counts them. */

typedef struct logged_work {
    const bpk_packer_options *options;
    const char *subject; /* of an interruption */
    size_t count;
    size_t count_before, count_after; /* of other work that the same progress stands for */
    /* On a worker's thread, with options whose findings go to the log. A failure ends all the work. */
    bpk_result (*work_on)(void *user, size_t item, const bpk_packer_options *options, byte_buffer *log,
                          bpk_error *error);
    /* On the calling thread, item by item. Each may be NULL; `hear` then is that of the options. */
    void (*turn_to)(void *user, size_t item);
    void (*hear)(void *user, const bpk_finding *finding);
    void (*ended)(void *user, const song_ending *ending);
    void *user;
} logged_work;

bpk_result bpki_work_with_logs(const logged_work *work, bpk_error *error);

#endif
