#ifndef BPKI_MEDIA_STREAM_H
#define BPKI_MEDIA_STREAM_H

#include <bmspack/media.h>

/* The first frame from this one on at which a read can end without leaving decoded frames behind in the stream. */
uint64_t bpki_stream_round_up(const bpk_stream *stream, uint64_t frame);

#endif
