/* Changing which files a pack holds. Its charts are all compiled again, since each may now find other files. */
#ifndef BPKI_EDIT_PACK_H
#define BPKI_EDIT_PACK_H

#include "packer/source/source.h"

/* Adds to or takes from a source that lists the pack's files, and leaves it sorted. */
typedef bpk_result (*pack_editor)(song_source *source, song_reporter *reporter, void *user, bpk_error *error);

/* `options` have been checked. A pack to which nothing has happened is not written again. */
bpk_result bpki_edit_pack(const char *pack, bpk_packer_options options, pack_editor edit, void *user, bpk_error *error);

#endif
