#ifndef BPKI_UP_TO_DATE_H
#define BPKI_UP_TO_DATE_H

#include "packer/source/source.h"

/* Whether `pack` was made from these very files and options, whatever has been added to it since. Reads every file.
 * Warns if it was not, and has additions that packing again would lose. */
bpk_result bpki_is_up_to_date(const song_source *source, song_reporter *reporter, const char *pack, bool *up_to_date,
                              bpk_error *error);

#endif
