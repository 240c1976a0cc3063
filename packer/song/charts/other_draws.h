/* A chart is compiled with every #RANDOM drawing 1. This finds out whether other draws would fail a game. */
#ifndef BPKI_OTHER_DRAWS_H
#define BPKI_OTHER_DRAWS_H

#include "packer/song/charts/parsed_chart.h"

/* Warns of the first draws that it finds to fail. `parts` are the draft's, encoded. Fails only for lack of memory. */
bpk_result bpki_try_other_draws(const chart_draft *draft, const byte_buffer parts[PART_COUNT], bpk_error *error);

#endif
