/* Telling by names, sizes and dates that nothing has changed. No stamp is 0 but that of what cannot be looked at. */
#ifndef BPKI_STAMPS_H
#define BPKI_STAMPS_H

#include "packer/input/settings.h"
#include "packer/library/work.h"

uint64_t bpki_stamp_file(const char *path);

/* Also takes in the options and rules that decide the item's packs. */
uint64_t bpki_stamp_item(const library_item *item, const bpk_packer_options *options);

#endif
