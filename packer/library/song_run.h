/* The work on one folder or archive of a library, on a worker's thread. */
#ifndef BPKI_SONG_RUN_H
#define BPKI_SONG_RUN_H

#include "packer/input/settings.h"
#include "packer/library/work.h"

/* Its functions pass on only a cancellation, since nothing else stops the library. Other failures are logged. */
typedef struct item_run {
    const library_work *work;
    library_item item;
    bpk_packer_options options; /* the caller's, with callbacks that are safe on this thread */
    byte_buffer *log;
} item_run;

static inline song_reporter reporter_for(const item_run *run, const char *source) {
    return (song_reporter){
        .listener = listener_of(&run->options), .source = source, .tells_all = run->work->tells_all, .accounts = true};
}

bpk_result bpki_log_failure(const item_run *run, const char *source, bpk_error *failure);

/* Does the work on a song if it has been `opened`, and else logs `failure`. Closes its source. */
bpk_result bpki_finish_song(const item_run *run, const library_song *song, bpk_result opened, bpk_error *failure);

bpk_result bpki_run_folder(const item_run *run);

/* Works on each song of an item that is an archive, and of the archives in that. */
bpk_result bpki_run_archive(item_run *run);

#endif
