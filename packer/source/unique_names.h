#ifndef BPKI_UNIQUE_NAMES_H
#define BPKI_UNIQUE_NAMES_H

#include "packer/source/source.h"

/* Sorts the files, and renames each that has the name of another or of a folder, with a warning. An archive or an
 * addition can bring those about, and no disk could hold both. */
bpk_result bpki_make_names_unique(song_source *source, song_reporter *reporter, bpk_error *error);

#endif
