/* Changing which files a pack holds. Its charts are all compiled again, since each may now find other files. */
#ifndef BPKI_EDIT_H
#define BPKI_EDIT_H

#include "packer/input/settings.h"
#include "packer/song/source/source.h"

/* Adds to or takes from a source that lists the pack's files, and leaves it sorted. */
typedef bpk_result (*pack_editor)(song_source *source, song_reporter *reporter, void *user, bpk_error *error);

/* `options` have been checked. A pack to which nothing has happened is not written again. */
bpk_result bpki_edit_pack(const char *pack, bpk_packer_options options, pack_editor edit, void *user, bpk_error *error);

/* ---- Bringing new files together with those of a pack. The source lists the pack's files, and the new ones too. */

#define FAIL_AS_TAKEN(error, place, name)                                                                              \
    FAIL_HINTING(error, BPK_HINT_RENAME, place, BPK_ERROR_SOURCE, "the pack has another file called %s", name)

/* The pack's own file of this name, or NULL. */
const source_file *bpki_find_packed(const song_source *source, const char *name);

bpk_result bpki_compare_files(const song_source *source, const source_file *old, const source_file *new,
                              const song_reporter *reporter, bool *are_equal, bpk_error *error);

/* Lets each new file take the place of the pack's of that name, and sorts the source. Unless the options say to
 * overwrite, fails if the two differ. */
bpk_result bpki_merge_new_files(song_source *source, song_reporter *reporter, bpk_error *error);

#endif
