/* The names that a pack's files are unpacked under. */
#ifndef BPKI_NAMES_H
#define BPKI_NAMES_H

#include "packer/os/valid_names.h"
#include "packer/song/source/source.h"

/* Opens the pack at the source's label, as bpki_pack_salvage() does, and lists it. Fails if a name leads out of the
 * folder or repeats, which no packer writes. */
bpk_result bpki_list_what_is_left(song_source *source, bpk_error *damage, bpk_error *error);

/* Changes each file's `disk_name` to one that a disk with these rules takes, and that says what the file is. */
bpk_result bpki_choose_names(song_source *source, name_rules rules, song_reporter *reporter, bpk_error *error);

/* Its last step: changes each name that the disk would refuse, or take for another file's or a folder's, with a
 * warning. */
bpk_result bpki_fit_names_to_disk(song_source *source, name_rules rules, song_reporter *reporter, bpk_error *error);

#endif
