/* Holding a song to the release checklist. */
#ifndef BPKI_CHECKLIST_H
#define BPKI_CHECKLIST_H

#include <bmspack/review.h>

#include "packer/song/open/plan.h"

typedef enum checklist_scope { CHECK_NO_RULE, CHECK_ONE_CHART, CHECK_WHOLE_SONG } checklist_scope;

/* The plan has its outlines, and has been assembled. */
bpk_result bpki_run_checklist(const song_plan *plan, checklist_scope scope, bpk_error *error);

#endif
