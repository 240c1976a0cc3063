/* A caller's options, as each job takes them. */
#ifndef BPKI_OPTIONS_H
#define BPKI_OPTIONS_H

#include "packer/song/report/reporter.h"

/* Copies the caller's options into `options`, and checks them. */
bpk_result bpki_take_options(bpk_packer_options *options, const bpk_packer_options *given, bpk_error *error);

/* As above, for the calls of version 1.0, which have to go on ignoring flags that they do not know. */
bpk_result bpki_take_options_of_any_flags(bpk_packer_options *options, const bpk_packer_options *given,
                                          bpk_error *error);

/* Fails with BPK_ERROR_SOURCE if the options are strict and there has been a warning. */
bpk_result bpki_require_no_warnings(const bpk_packer_options *options, const song_reporter *reporter, bpk_error *error);

#endif
