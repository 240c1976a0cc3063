/* Reading the files, folders and archives that add-on charts come in. */
#ifndef BPKI_GATHER_H
#define BPKI_GATHER_H

#include "packer/jobs/routing/bundles.h"

/* Single files make one bundle if they lie in one folder. Fails if a path cannot be read. */
bpk_result bpki_gather_bundles(bundle_list *list, const char *const *paths, size_t path_count,
                               const bpk_packer_options *options, bpk_error *error);

#endif
