/* Prepares a planned song's files on all cores, and writes them in the plan's order. */
#ifndef BPKI_ASSEMBLE_H
#define BPKI_ASSEMBLE_H

#include "packer/song/open/plan.h"

/* Completes the plan's summary on the way. `write` takes the pack's bytes. */
bpk_result bpki_assemble(song_plan *plan, bpk_write_fn write, void *user, bpk_error *error);

#endif
