/* Which files of a source go into its pack, and the fingerprint of that choice. */
#ifndef BPKI_SELECTION_H
#define BPKI_SELECTION_H

#include "chunkspec/records/summary.h"
#include "packer/base/digest.h"
#include "packer/source/source.h"

/* Whether one of the options' globs matches the name. They are compared as charts compare names. */
bool bpki_is_excluded(const bpk_packer_options *options, const char *name);

/* Takes out of the source what the reporter's options leave out, and gives charts the encoding that they ask for. */
bpk_result bpki_select_files(song_source *source, const song_reporter *reporter, bpk_error *error);

/* `digests` are those of the source's files, one after another in its order. */
void bpki_fingerprint(const song_source *source, const bpk_packer_options *options, const uint8_t *digests,
                      uint8_t fingerprint[FINGERPRINT_SIZE]);

/* Whether `pack` was made from these very files and options, whatever has been added to it since. Reads every file.
 * Warns if it was not, and has additions that packing again would lose. */
bpk_result bpki_is_up_to_date(const song_source *source, song_reporter *reporter, const char *pack, bool *up_to_date,
                              bpk_error *error);

#endif
