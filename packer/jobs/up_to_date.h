#ifndef BPKI_UP_TO_DATE_H
#define BPKI_UP_TO_DATE_H

#include "packer/source/source.h"

/* Whether `pack` is whole, and was made from these very files and options by today's rules, whatever has been added to
 * it since. Reads every file. */
bpk_result bpki_is_up_to_date(const song_source *source, const song_reporter *reporter, const char *pack,
                              bool *up_to_date, bpk_error *error);

/* Whether the pack was made from these very files and options. Reads every file. */
bpk_result bpki_is_made_from(const bpk_summary *pack, const song_source *source, const song_reporter *reporter,
                             bool *is_made_from, bpk_error *error);

#endif
