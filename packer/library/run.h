/* Works on every song below some folders, in archives too, on all cores. What there is to say of them is said on the
 * calling thread, in the order of their names. Progress counts folders, archives and packs. */
#ifndef BPKI_RUN_H
#define BPKI_RUN_H

#include "packer/library/log.h"
#include "packer/library/scan/disk_map.h"

/* A folder, an archive or a pack on the disk. */
typedef struct library_item {
    struct library_run *run;
    size_t number; /* in the run */
    const mapped_disk *disk;
    uint32_t site; /* in the disk's map */
    /* While it is being worked on. */
    const char *path;
    song_bounds bounds; /* of a folder */
} library_item;

typedef struct library_song {
    song_source *source; /* listed and sorted, as by bpki_source_open() */
    song_reporter *reporter;
    const library_item *item;
    /* Its path in the item, and the same without the extensions of archives. Both are "" for an item's main song. */
    const char *inner, *inner_stem;
    bool is_loose;        /* as SITE_LOOSE */
    const char *wrapping; /* the folder that an archive's main song lies in, which its label leaves out; or NULL */
} library_song;

/* As bpki_select_files(), and accounts for what that takes out. */
bpk_result bpki_select_song(const library_song *song, bpk_error *error);

typedef struct library_work {
    void *user;
    /* On a worker's thread. Whatever it appends to `result` is handed to `ended`. */
    bpk_result (*work_on)(void *user, const library_song *song, byte_buffer *result, bpk_error *error);
    /* On the calling thread, after the song's findings. Also for a song or an archive that could not be opened. */
    void (*ended)(void *user, const song_ending *ending);
    bool tells_all; /* for each song's reporter */

    /* These may be NULL. */
    /* The real path of the library that is written, whose own files are neither strays nor part of a song. */
    const char *output;
    /* First of all for an item, on a worker's thread. If it returns true, it has logged all there is to say of it. */
    bool (*recalls)(void *user, const library_item *item, byte_buffer *log);
    /* On the calling thread: before all that is said of an item, and for each of its files that is left out. */
    void (*turns_to)(void *user, const library_item *item);
    void (*left_out)(void *user, const bpk_finding *finding);
} library_work;

/* Whether it is a pack or one of bmspack's own files, below the library with this real path. */
bool bpki_is_of_library(const char *path, const char *library);

/* A bad song is only an ending. The run fails if it is cancelled, or for lack of memory. */
bpk_result bpki_run_library(mapped_disk *disks, size_t disk_count, const library_work *work,
                            const bpk_packer_options *options, bpk_error *error);

/* For a song that is worked on outside a run. Passes on only a cancellation, and else tells `ended`. Frees
 * the outcome. */
bpk_result bpki_end_song(void (*ended)(void *user, const song_ending *ending), void *user, const char *source,
                         bpk_result result, byte_buffer *outcome, bpk_error *failure, bpk_error *error);

/* For what should not depend on the threads: the first waits until each earlier item has passed its turn, or ended. */
void bpki_await_turn(const library_item *item);
void bpki_pass_turn(const library_item *item);

#endif
