/* Holding a song to the release checklist. */
#ifndef BPKI_CHECKLIST_H
#define BPKI_CHECKLIST_H

#include <bmspack/review.h>

#include "packer/song/open/plan.h"

/* The plan has its outlines, and has been assembled. */
bpk_result bpki_run_checklist(const song_plan *plan, bpk_error *error);

#endif
