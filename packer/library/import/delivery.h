/* Putting the charts of one bundle into one pack, with what comes along. */
#ifndef BPKI_DELIVERY_H
#define BPKI_DELIVERY_H

#include "packer/library/import/add_on.h"
#include "packer/library/import/bundles.h"

typedef struct bundle_delivery {
    const chart_bundle *bundle;
    add_on **charts;
    uint32_t chart_count;
    const bool *is_extra; /* for each file of the bundle: it comes along though no chart names it */
} bundle_delivery;

/* Gives each chart the status BPK_ROUTE_ADDED, _PRESENT or _FAILED. Fails only if it is cancelled. */
bpk_result bpki_deliver(const bundle_delivery *delivery, const char *pack, const bpk_packer_options *options,
                        bpk_error *error);

#endif
