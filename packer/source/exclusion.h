#ifndef BPKI_EXCLUSION_H
#define BPKI_EXCLUSION_H

#include <bmspack/packer.h>

/* Whether one of the options' globs matches the name. They are compared as charts compare names. */
bool bpki_is_excluded(const bpk_packer_options *options, const char *name);

#endif
