/* What `add` has put into a pack and `remove` has taken out, when the song is packed again from its source. */
#ifndef BPKI_CARRY_ADDED_H
#define BPKI_CARRY_ADDED_H

#include "packer/song/source/source.h"

/* Lists the additions of the pack at `path` in a source whose files have been selected, in place of any files with
 * their names, and takes out the files that were removed. A pack that is damaged gives those that it can. */
bpk_result bpki_carry_additions(song_source *source, const char *path, song_reporter *reporter, bpk_error *error);

#endif
