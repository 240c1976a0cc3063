/* Finding the pack that has an add-on chart's sounds. */
#ifndef BPKI_MATCH_H
#define BPKI_MATCH_H

#include "packer/library/import/add_on.h"
#include "packer/library/pack_list.h"

/* Reads each pack's index once, and gives each chart its candidates and a status: BPK_ROUTE_ADDED if the first is its
 * song, and else _NO_MATCH or _TIE. */
bpk_result bpki_match_add_ons(add_on *charts, uint32_t chart_count, pack_list *packs, const bpk_packer_options *options,
                              bpk_error *error);

#endif
