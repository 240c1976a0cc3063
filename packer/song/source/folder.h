/* Listing the files of a song's folder. */
#ifndef BPKI_FOLDER_H
#define BPKI_FOLDER_H

#include <bmspack/packer.h>

#include "packer/song/source/song_rules.h"
#include "packer/song/source/source.h"

/* Lists a file, or all that is below a folder, but never `output`, which may be NULL. The files have a disk name, and
 * no name yet. */
bpk_result bpki_list_path(song_source *source, const char *path, const char *output, song_reporter *reporter,
                          bpk_error *error);

/* The same for the folder at the source's label, without what is foreign to it. */
bpk_result bpki_list_folder_within(song_source *source, song_bounds bounds, song_reporter *reporter, bpk_error *error);

/* Whether one of the options' globs matches the name. They are compared as charts compare names. */
bool bpki_is_excluded(const bpk_packer_options *options, const char *name);

#endif
