/* Changing which files a pack holds. Its charts are all compiled again, since each may now find other files. */
#ifndef BPKI_EDIT_H
#define BPKI_EDIT_H

#include "packer/input/settings.h"
#include "packer/song/source/source.h"

/* Adds to or takes from a source that lists the pack's files, and leaves it sorted. */
typedef bpk_result (*pack_editor)(song_source *source, song_reporter *reporter, void *user, bpk_error *error);

/* `options` have been checked. A pack to which nothing has happened is not written again. */
bpk_result bpki_edit_pack(const char *pack, bpk_packer_options options, pack_editor edit, void *user, bpk_error *error);

/* Lists the files, or the contents of the folders and archives, in the pack's source. Unless the options say to
 * overwrite, it fails if one differs from the pack's file of that name. */
bpk_result bpki_add_paths(song_source *source, const char *const *paths, size_t path_count, song_reporter *reporter,
                          bpk_error *error);

/* Gives the options the pack's own profile, layout and loudness, wherever they ask for no other. */
void bpki_keep_settings(bpk_packer_options *options, const bpk_summary *pack);

/* Packs a pack again in place, unless it is whole and as today's rules and the options would make it. */
bpk_result bpki_renew_pack(const char *pack, bpk_packer_options options, song_reporter *reporter, bool *is_unchanged,
                           bpk_error *error);

#endif
