/* What a summary says of how its pack came about: by which rules, from which source, and with which files added and
 * removed. */
#ifndef BPKI_PROVENANCE_H
#define BPKI_PROVENANCE_H

#include <bmspack/pack.h>

#include "packer/build/fingerprint.h"

/* Raise this whenever a song may be read or stored otherwise than before. A library run then packs older ones again. */
#define READING_REVISION 2u

static inline const song_summary *whole_summary(const bpk_pack *pack) {
    return (const song_summary *)bpk_pack_summary(pack);
}

static inline uint32_t reading_revision_of(const bpk_pack *pack) {
    return whole_summary(pack)->reading_revision;
}

static inline bool has_additions(const bpk_pack *pack) {
    return memcmp(whole_summary(pack)->origin, bpk_pack_summary(pack)->fingerprint, FINGERPRINT_SIZE) != 0;
}

/* Those of a version before 1.2, which leaves no mark on the files. */
static inline bool has_unmarked_additions(const bpk_pack *pack) {
    return has_additions(pack) && !whole_summary(pack)->lists_additions;
}

/* Less than READING_REVISION if sounds and images of an older pack have to stay as they are stored. */
uint32_t bpki_revision_to_write(const song_source *source);

/* Appends the `added_runs` of a summary. */
void bpki_encode_added_runs(const song_source *source, byte_buffer *runs);

/* Gives malloc's memory, or NULL: for each file of the pack, whether it is marked as added. */
bool *bpki_decode_added_runs(const bpk_pack *pack, bpk_error *error);

/* For a source of only its pack's files, which is to be written with what the pack knows of itself. */
bpk_result bpki_keep_provenance(song_source *source, bpk_error *error);

/* The same after bpki_list_pack(). */
bpk_result bpki_list_with_provenance(song_source *source, bpk_error *error);

/* ---- The files that were removed. They are known by hashes, since a name too may be what someone wanted rid of. */

#define LEFT_OUT_AS_REMOVED "it was removed from the song's pack"

void bpki_note_removed(byte_buffer *removed, const source_file *file, const file_digest *digest);

/* Call it once all are noted: the list is searched by halves. */
void bpki_sort_removed(byte_buffer *removed);

/* Takes over a pack's list. */
void bpki_keep_removed(song_source *source, const bpk_pack *pack);

/* The same for an earlier version of the pack, without the files that the source has again. */
void bpki_keep_still_removed(song_source *source, const bpk_pack *pack);

/* Whether a file with these bytes was, and unless `name` is NULL, with that name. */
bool bpki_was_removed(byte_cursor removed, const char *name, const file_digest *digest);

/* The same for a file of the song's own source, which stays out though it has changed since. */
bool bpki_was_removed_from_source(byte_cursor removed, const char *name, const file_digest *digest);

#endif
