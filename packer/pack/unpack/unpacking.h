/* One pack on its way back to files. */
#ifndef BPKI_UNPACKING_H
#define BPKI_UNPACKING_H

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

#endif
