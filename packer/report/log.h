/* What a worker has to say, kept until it is its song's turn on the calling thread. A log is a byte_buffer. */
#ifndef BPKI_LOG_H
#define BPKI_LOG_H

#include <bmspack/packer.h>

#include "chunkspec/base/buffer.h"

void bpki_log_finding(byte_buffer *log, const bpk_finding *finding);
void bpki_log_outcome(byte_buffer *log, const bpk_song_outcome *outcome);

/* For a log that has not failed. `done` may be NULL. */
void bpki_log_replay(const byte_buffer *log, const bpk_packer_options *listener, bpk_song_fn done);

#endif
