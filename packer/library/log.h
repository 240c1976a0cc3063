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

#endif
