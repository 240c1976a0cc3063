/* The names that a pack's files are unpacked under. Each step changes the `disk_name` of the source's files. */
#ifndef BPKI_NAMES_H
#define BPKI_NAMES_H

#include "packer/os/valid_names.h"
#include "packer/song/source/source.h"

/* Fails if a name leads out of the folder or repeats, which no packer writes. */
bpk_result bpki_vet_names(const song_source *source, bpk_error *error);

/* For a disk that takes only Unicode: a name in a legacy encoding gives way to what it means. */
bpk_result bpki_use_decoded_names(song_source *source, bpk_error *error);

/* Gives the sounds and images of an instant pack the extensions of what they are exported as. */
bpk_result bpki_rename_exported(song_source *source, song_reporter *reporter, bpk_error *error);

/* Changes each name that the disk would refuse, or take for another file's or a folder's, with a warning. */
bpk_result bpki_fit_names_to_disk(song_source *source, name_rules rules, song_reporter *reporter, bpk_error *error);

/* Takes the three steps above, as far as the rules call for them. */
bpk_result bpki_choose_names(song_source *source, name_rules rules, song_reporter *reporter, bpk_error *error);

#endif
