/* Tries an encoded file in a pack of its own, so that what is proved is the very code that a game will run. */
#ifndef BPKI_TRIAL_H
#define BPKI_TRIAL_H

#include "packer/song/media/stored_file.h"

/* Fails with BPK_ERROR_SOURCE unless the file gives back exactly `original`. */
bpk_result bpki_prove_reversible(const stored_file *file, byte_cursor original, bpk_error *error);

/* Replaces a sound or image with its decoded form, as the instant profile stores it. */
bpk_result bpki_make_instant(stored_file *file, bpk_error *error);

#endif
