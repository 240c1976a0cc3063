/* The end of every job that makes a pack. */
#ifndef BPKI_CREATE_H
#define BPKI_CREATE_H

#include <bmspack/packer.h>

#include "packer/pack/lock.h"
#include "packer/song/source/source.h"

/* Packs a source whose files have been selected, in place of any pack at `output`.
 * It may close the source's pack, which can be that very one: Windows does not replace a file that is open. */
bpk_result bpki_write_pack(song_source *source, const char *output, song_reporter *reporter, bpk_error *error);

/* The same for a change to the locked pack itself, which is the source's. It gets the game's chunks of `chunks_from`,
 * unless that is NULL. */
bpk_result bpki_rewrite_pack(song_source *source, const bpk_pack *chunks_from, const pack_lock *lock,
                             song_reporter *reporter, bpk_error *error);

/* Whether packing it again by this revision of the rules would add nothing that today's packs, or these options, have.
 */
bool bpki_is_current(const bpk_pack *pack, uint32_t revision, const bpk_packer_options *options);

/* Whether `pack` is whole, and was made from these very files and options by today's rules, whatever has been added to
 * it since. Reads every file. */
bpk_result bpki_is_up_to_date(const song_source *source, const song_reporter *reporter, const char *pack,
                              bool *up_to_date, bpk_error *error);

/* Whether the pack was made from these very files and options. Reads every file. */
bpk_result bpki_is_made_from(const bpk_summary *pack, const song_source *source, const song_reporter *reporter,
                             bool *is_made_from, bpk_error *error);

#endif
