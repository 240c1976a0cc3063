/* How decoded pieces leave a loader that keeps none. */
#ifndef BPKI_PIECE_LISTENER_H
#define BPKI_PIECE_LISTENER_H

#include <bmspack/pack.h>

/* Some frames of a sound, or a whole image. */
typedef struct loaded_piece {
    bpk_file_id file; /* a content id */
    uint64_t first_frame;
    size_t size; /* in bytes */
    const uint8_t *data;
    const uint8_t *transparent;  /* an image's second copy, or NULL */
    uint64_t run_first, run_end; /* the frames that a sound has, now that it has these */
} loaded_piece;

/* The piece's bytes last only for the call. */
typedef struct piece_listener {
    void (*take)(void *user, const loaded_piece *piece);
    void *user;
} piece_listener;

#endif
