/* The songs in an archive of a library. */
#ifndef BPKI_ARCHIVE_MAP_H
#define BPKI_ARCHIVE_MAP_H

#include "packer/input/archive.h"
#include "packer/library/scan/song_map.h"

/* It stays in place, on one thread. */
typedef struct mapped_archive {
    song_archive archive;
    song_map map;
    uint32_t depth; /* 1, and one more for each archive that it lies in */
    song_reporter *reporter;
    bool has_fetched_charts;
} mapped_archive;

/* Opens the archive and settles its map. Close it after a failure too. */
bpk_result bpki_map_archive(mapped_archive *mapped, archive_place place, uint32_t depth, map_scope scope,
                            const bpk_packer_options *options, song_reporter *reporter, bpk_error *error);
void bpki_mapped_archive_close(mapped_archive *mapped);

/* Whether a folder in it finds most of its sounds. One that cannot be read has none. Of `reporter` only its right to
 * cancel is used. */
bpk_result bpki_archive_holds_a_song(archive_place place, uint32_t depth, const bpk_packer_options *options,
                                     const song_reporter *reporter, bool *holds_one, bpk_error *error);

#endif
