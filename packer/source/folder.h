/* Listing the files of a song's folder. */
#ifndef BPKI_FOLDER_H
#define BPKI_FOLDER_H

#include "packer/source/song_bounds.h"
#include "packer/source/source.h"

/* Lists a file, or all that is below a folder, but never `output`, which may be NULL. The files have a disk name, and
 * no name yet. */
bpk_result bpki_list_path(song_source *source, const char *path, const char *output, song_reporter *reporter,
                          bpk_error *error);

/* The same for the folder at the source's label, without what is foreign to it. */
bpk_result bpki_list_folder_within(song_source *source, song_bounds bounds, song_reporter *reporter, bpk_error *error);

#endif
