/* What lies in a song's folder and yet is no part of it. */
#ifndef BPKI_SONG_BOUNDS_H
#define BPKI_SONG_BOUNDS_H

#include <stdbool.h>

/* Zeroed, they take in everything. */
typedef struct song_bounds {
    /* `name` is a path from the song's folder. A folder that is foreign is so with all that is in it. */
    bool (*is_foreign)(const void *user, const char *name);
    const void *user;
} song_bounds;

static inline bool is_foreign(song_bounds bounds, const char *name) {
    return bounds.is_foreign && bounds.is_foreign(bounds.user, name);
}

#endif
