/* Opening a source of any kind. */
#ifndef BPKI_OPEN_H
#define BPKI_OPEN_H

#include "packer/input/settings.h"
#include "packer/song/source/source.h"

/* Fills an empty source with the one song at its label, sorted by name. `output`, which may be NULL, is never taken for
 * one of its files. Close the source after a failure too. */
bpk_result bpki_source_open(song_source *source, const char *output, song_reporter *reporter, bpk_error *error);

#endif
