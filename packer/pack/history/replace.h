/* Putting a new pack in the place of an old one. Each file that the new one cannot give back is kept first, as a
 * version in the pack's history. */
#ifndef BPKI_REPLACE_H
#define BPKI_REPLACE_H

#include "packer/pack/lock.h"
#include "packer/pack/new_pack.h"

/* Gives `made` the locked name, and closes it. It also closes the source's pack, which may be the old one: Windows does
 * not replace a file that is open. After a failure the pack and its history are as they were. */
bpk_result bpki_replace_pack(new_pack *made, const pack_lock *lock, song_source *source, const song_reporter *reporter,
                             bpk_error *error);

#endif
