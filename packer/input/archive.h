/* Opening an archive and listing it. No entry is expanded until it is asked for. */
#ifndef BPKI_ARCHIVE_H
#define BPKI_ARCHIVE_H

#include "packer/input/archive_reader.h"
#include "packer/input/settings.h"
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

/* ---- Expanding an archive's entries. It can only be read in its own order, and the packer needs charts first, so the
 * entries that are wanted go into one scratch file. */

/* Gives the indices of the source's files in the order of their entries, in malloc's memory; or NULL. */
uint32_t *bpki_order_by_entry(const song_source *source, bpk_error *error);

/* Sends the bytes of a file that the archive lists. Reading starts over unless it lies past the last one read. */
bpk_result bpki_archive_send(song_archive *archive, const source_file *file, byte_sink sink,
                             const song_reporter *reporter, bpk_error *error);

/* Expands into the spool of `source` its files that have none yet, which are all entries of this archive. Unless
 * `wants` is NULL, it is asked of each one's name, or if it has none yet, its disk name. */
bpk_result bpki_archive_fetch(song_archive *archive, song_source *source, bool (*wants)(const char *name),
                              const song_reporter *reporter, bpk_error *error);

/* Gives a source that is empty one file: that of the archive's with this index, expanded. */
bpk_result bpki_archive_fetch_one(song_archive *archive, uint32_t index, song_source *holder,
                                  const song_reporter *reporter, bpk_error *error);

#endif
