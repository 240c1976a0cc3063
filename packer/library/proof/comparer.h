/* Holding files, and whole songs, against what a library's packs give back. */
#ifndef BPKI_COMPARER_H
#define BPKI_COMPARER_H

#include "packer/library/proof/digest_set.h"
#include "packer/library/song_files.h"

/* The work on one item. What is not held goes to the log, as left out. */
typedef struct comparer {
    const digest_set *held;
    const bpk_packer_options *options;
    byte_buffer *log;
    uint64_t held_count;
    bpk_error stop; /* what ends the whole proof: a cancellation, or lack of memory */
} comparer;

static inline bool goes_on(const comparer *run) {
    return run->stop.result == BPK_OK;
}

void bpki_note_not_held(comparer *run, const char *source, const char *name, const char *reason);

/* Takes the outcome of reading a file, and returns whether it is a success. */
bool bpki_note_result(comparer *run, bpk_result result, const char *source, const char *name, const bpk_error *fault);

/* For a file that may lie in any pack, under any name. */
void bpki_compare_digest(comparer *run, const char *source, const char *name, const file_digest *digest);

/* For a song, or a folder of add-ons. The source is sorted, and its names are unique. */
void bpki_compare_song(comparer *run, song_files *files);

#endif
