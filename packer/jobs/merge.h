/* Bringing new files together with those of a pack. The source lists the pack's files, and the new ones too. */
#ifndef BPKI_MERGE_H
#define BPKI_MERGE_H

#include "packer/source/source.h"

#define FAIL_AS_TAKEN(error, place, name)                                                                              \
    FAIL_IN(error, place, BPK_ERROR_SOURCE,                                                                            \
            "the pack has another file called %s: rename this one, or replace that with --force", name)

/* The pack's own file of this name, or NULL. */
const source_file *bpki_find_packed(const song_source *source, const char *name);

bpk_result bpki_compare_files(const song_source *source, const source_file *old, const source_file *new,
                              const song_reporter *reporter, bool *are_equal, bpk_error *error);

/* Lets each new file take the place of the pack's of that name, and sorts the source. Unless the options say to
 * overwrite, fails if the two differ. */
bpk_result bpki_merge_new_files(song_source *source, song_reporter *reporter, bpk_error *error);

#endif
