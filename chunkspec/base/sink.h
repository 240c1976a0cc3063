/* Somewhere to send a file piece by piece, so that memory does not grow with it. */
#ifndef BPKI_SINK_H
#define BPKI_SINK_H

#include <bmspack/common.h>

/* Takes the next bytes of a file. Returning anything but BPK_OK stops the run with that result. */
typedef struct byte_sink {
    bpk_result (*take)(void *user, const uint8_t *data, size_t size, bpk_error *error);
    void *user;
} byte_sink;

/* A `take` for when only the reading matters. */
static inline bpk_result discard_bytes(void *user, const uint8_t *data, size_t size, bpk_error *error) {
    (void)user;
    (void)data;
    (void)size;
    (void)error;
    return BPK_OK;
}

#endif
