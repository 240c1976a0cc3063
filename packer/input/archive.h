/* Opening an archive and listing it. No entry is expanded until archive_fetch.h is asked to. */
#ifndef BPKI_ARCHIVE_H
#define BPKI_ARCHIVE_H

#include "packer/input/archive_reader.h"
#include "packer/song/source/source.h"

/* How many archives may lie one inside another. */
#define MAX_ARCHIVE_DEPTH 4u
#define FAIL_TOO_DEEP(error, label)                                                                                    \
    FAIL_IN(error, label, BPK_ERROR_LIMIT, "it passes the limit of %u archives, one inside another: extract it first", \
            MAX_ARCHIVE_DEPTH)

/* It stays in place, on one thread. */
typedef struct song_archive {
    /* Its files, sorted by their full names, with the sizes that it states. A disk name is still the entry's bytes. */
    song_source entries;
    file_span span; /* of its bytes */
    os_file file;   /* unless it lies in another archive */
    bool is_solid;  /* or may be: passing over an entry costs as much as reading it */
    archive_reader reader;
    uint32_t next_entry; /* that the reader will come to */
} song_archive;

typedef struct archive_place {
    const char *label;
    const source_file *entry; /* another archive's, which has been fetched; or NULL for the file at `label` */
    bool is_one_song;         /* it is refused as soon as it passes the limits of one */
} archive_place;

/* Reports the entries that it leaves out. Close the archive after a failure too. */
bpk_result bpki_archive_open(song_archive *archive, archive_place place, const bpk_packer_options *options,
                             song_reporter *reporter, bpk_error *error);
void bpki_archive_close(song_archive *archive);

/* Fails if a file of this size, or a song that comes to `total` with it, is too large to expand. */
bpk_result bpki_check_expanded_size(const char *label, const char *name, uint64_t size, uint64_t total,
                                    bpk_error *error);

#endif
