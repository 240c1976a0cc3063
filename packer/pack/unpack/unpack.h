/* Unpacking one pack, whole or damaged. */
#ifndef BPKI_UNPACK_H
#define BPKI_UNPACK_H

#include <bmspack/packer.h>

#include "packer/pack/losses.h"
#include "packer/song/source/source.h"

typedef struct unpacking {
    song_source source; /* whose names have been vetted */
    song_reporter reporter;
    const char *output;
    bool is_of_library;
    uint64_t bytes_done, bytes_total;
    file_losses losses;
    bpk_error *error;
} unpacking;

/* Counts bytes as written, and tells the caller. */
static inline bpk_result advance_unpacking(unpacking *job, uint64_t size, bpk_error *error) {
    uint64_t left = job->bytes_total - job->bytes_done;
    job->bytes_done += size < left ? size : left;
    return report_progress(&job->reporter, job->bytes_done, job->bytes_total, error);
}

/* A file that the pack cannot give back is only noted in `losses`. */
bpk_result bpki_unpack_to_folder(unpacking *job);
bpk_result bpki_unpack_to_zip(unpacking *job);

/* As bpk_packer_unpack(), but a file that is there already with the same bytes is not in the way: a song's pack may
 * also hold the files of a song inside it. */
bpk_result bpki_unpack_library_song(const char *pack, const char *folder, const bpk_packer_options *options,
                                    bpk_error *error);

#endif
