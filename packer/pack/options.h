/* A caller's options: checking them, and obeying those that choose files. */
#ifndef BPKI_OPTIONS_H
#define BPKI_OPTIONS_H

#include "packer/encode/encode.h"
#include "packer/input/packed_file.h"
#include "packer/song/open/listing.h"
#include "packer/song/report/reporter.h"

/* Copies the caller's options into `options`, and checks them. `own_flags` are those that this call obeys, beside the
 * ones that every call takes. */
bpk_result bpki_take_options(bpk_packer_options *options, const bpk_packer_options *given, uint32_t own_flags,
                             bpk_error *error);

/* Fails with BPK_ERROR_SOURCE if the options are strict and there has been a warning. */
bpk_result bpki_require_no_warnings(const bpk_packer_options *options, const song_reporter *reporter, bpk_error *error);

/* Applies the reading options, takes out unused files if the options say so, and refuses a file that no pack can hold.
 */
bpk_result bpki_select_files(song_source *source, const song_reporter *reporter, bpk_error *error);

#endif
