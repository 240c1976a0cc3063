/* Checking one song, alone or in a library. */
#ifndef BPKI_CHECK_H
#define BPKI_CHECK_H

#include <bmspack/review.h>

#include "packer/song/source/source.h"

/* As bpki_take_options(), and makes them those of a check: it decodes everything, and no warning fails it. */
bpk_result bpki_take_check_options(bpk_packer_options *options, const bpk_packer_options *given, bpk_error *error);

/* For an open source with such options. `advise` and `summary` may be NULL. */
bpk_result bpki_check_song(song_source *song, song_reporter *reporter, bpk_advice_fn advise, void *user,
                           bpk_summary **summary, bpk_error *error);

#endif
