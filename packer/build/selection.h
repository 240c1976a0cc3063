/* Which files of a source go into its pack. */
#ifndef BPKI_SELECTION_H
#define BPKI_SELECTION_H

#include "packer/song/open/listing.h"

/* Applies the reading options, takes out unused files if the options say so, and refuses a file that no pack can hold.
 */
bpk_result bpki_select_files(song_source *source, const song_reporter *reporter, bpk_error *error);

#endif
