/* What `add` and games have put into a pack and `remove` has taken out, when the song is packed again from its source.
 */
#ifndef BPKI_CARRY_ADDED_H
#define BPKI_CARRY_ADDED_H

#include "packer/song/report/reporter.h"
#include "packer/song/source/source.h"

/* Packs a source whose files have been selected in place of the pack at `path`. That one's additions go in, in place of
 * any files with their names, and its removed files stay out. A pack that is damaged gives the additions that it can.
 */
bpk_result bpki_pack_with_additions(song_source *source, const char *path, song_reporter *reporter, bpk_error *error);

#endif
