/* Packs every song below a folder, each on a thread of its own, and mirrors the tree. */
#ifndef BPKI_LIBRARY_H
#define BPKI_LIBRARY_H

#include "packer/report/reporter.h"

/* SONG_NONE carries the warnings about an archive as a whole. */
typedef enum song_status { SONG_PACKED, SONG_UNCHANGED, SONG_FAILED, SONG_NONE } song_status;

typedef struct song_outcome {
    song_status status;
    const char *source;
    uint64_t source_size, pack_size, warning_count;
    const bpk_error *error; /* if it failed */
} song_outcome;

/* `hear` and options->warn are called on the calling thread, song by song in the order of their names.
 * options->progress counts folders and archives there, and is also called with zeroes from other threads. */
typedef struct library_listener {
    void (*hear)(void *user, const song_outcome *outcome);
    void *user;
} library_listener;

/* Fails only if there is no song, `output` cannot be made, or it is cancelled: a bad song is just an outcome. With
 * BPK_PACKER_OVERWRITE, unchanged songs are packed again. */
bpk_result bpki_pack_library(const char *root, const char *output, const bpk_packer_options *options,
                             library_listener listener, bpk_error *error);

/* A source's name without its folder, or a file's without its extension too. malloc's memory, or NULL. */
char *bpki_source_stem(const char *source);

#endif
