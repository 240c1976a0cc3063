/* The files that a pack cannot give back. Each is named, and none stops the work on the others. */
#ifndef BPKI_LOSSES_H
#define BPKI_LOSSES_H

#include "packer/song/report/reporter.h"

typedef struct file_losses {
    uint32_t count;
    bpk_error first;
} file_losses;

/* Reports the fault in reading the file `name`. Fails with that fault instead if it is not the pack's. */
bpk_result bpki_note_loss(file_losses *losses, song_reporter *reporter, const char *name, const bpk_error *fault,
                          bpk_error *error);

/* Fails if there has been a loss. `done` is what could be done with the other files. */
bpk_result bpki_fail_on_losses(const file_losses *losses, const char *pack, uint32_t file_count, const char *done,
                               bpk_error *error);

#endif
