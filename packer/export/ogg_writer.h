/* Encoding stereo frames as Ogg Vorbis, through libsndfile. */
#ifndef BPKI_OGG_WRITER_H
#define BPKI_OGG_WRITER_H

#include "chunkspec/base/sink.h"

/* What libvorbis has settings for. */
#define MIN_OGG_RATE 8000u
#define MAX_OGG_RATE 192000u

/* It must not move while it is open. */
typedef struct ogg_writer {
    byte_sink sink;
    void *encoder;
    int64_t size;      /* of what has been sent */
    bpk_result result; /* the sink's first failure, which libsndfile does not pass on */
    bpk_error *error;
} ogg_writer;

/* Each later failure also goes to `error`. Close the writer after a failure too. */
bpk_result bpki_ogg_writer_open(ogg_writer *writer, uint32_t sample_rate, byte_sink sink, bpk_error *error);
bpk_result bpki_ogg_write(ogg_writer *writer, const float *frames, size_t frame_count);

/* Sends the last pages, and returns the outcome of it all. */
bpk_result bpki_ogg_writer_close(ogg_writer *writer);

#endif
