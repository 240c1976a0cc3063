/* Expanding an archive's entries. It can only be read in its own order, and the packer needs charts first, so the
 * entries that are wanted go into one scratch file. */
#ifndef BPKI_ARCHIVE_FETCH_H
#define BPKI_ARCHIVE_FETCH_H

#include "packer/input/archive.h"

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
