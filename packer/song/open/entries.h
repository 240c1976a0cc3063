/* From the entries of an archive to the files of a song, whatever reads the archive. */
#ifndef BPKI_ENTRIES_H
#define BPKI_ENTRIES_H

#include "packer/song/source/folder.h"

/* Fails if a file of this size, or a song that comes to `total` with it, is too large to expand. */
bpk_result bpki_check_expanded_size(const char *label, const char *name, uint64_t size, uint64_t total,
                                    bpk_error *error);

/* For an archive that has just been listed: gives its entries their full names and sorts them, less those that point
 * outside it. A disk name stays the entry's bytes. */
bpk_result bpki_settle_entries(song_source *entries, song_reporter *reporter, bpk_error *error);

/* Gives the folder of the one song in the archive, in malloc's memory, after a failure too, and reports the entries
 * outside it. If `target` is a song that is being added to, the archive need hold no chart. */
bpk_result bpki_find_only_song(const song_source *entries, const song_source *target, char **root,
                               song_reporter *reporter, bpk_error *error);

/* Reports an entry that belongs to none of the archive's songs. */
void bpki_report_outside_songs(const song_source *entries, const char *name, song_reporter *reporter);

/* Fills an empty source with the entries below `root`, which is "" or ends with '/'. They have no names yet. */
bpk_result bpki_select_entries(const song_source *entries, const char *root, song_bounds bounds, song_source *song,
                               const song_reporter *reporter, bpk_error *error);

/* Names them, once the charts among them can be read, and settles which are the song's. */
bpk_result bpki_name_entries(song_source *song, const char *root, song_reporter *reporter, bpk_error *error);

#endif
