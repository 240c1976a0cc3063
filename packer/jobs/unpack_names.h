/* The names that a pack's files are unpacked under. Each step changes the `disk_name` of the source's files. */
#ifndef BPKI_UNPACK_NAMES_H
#define BPKI_UNPACK_NAMES_H

#include "packer/source/source.h"

/* Fails if a name leads out of the folder or repeats, which no packer writes. */
bpk_result bpki_vet_names(const song_source *source, bpk_error *error);

/* Gives the sounds and images of an instant pack the extensions of what they are exported as. */
bpk_result bpki_rename_exported(song_source *source, song_reporter *reporter, bpk_error *error);

#endif
