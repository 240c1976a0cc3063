/* The packer's jobs as the command runs them: with a reporter, which counts the warnings. */
#ifndef BPKI_PACKER_H
#define BPKI_PACKER_H

#include "packer/source/source.h"

/* Copies the caller's options into `options`, and checks them. */
bpk_result bpki_packer_options(bpk_packer_options *options, const bpk_packer_options *given, bpk_error *error);

/* Packs an open source whose files have been selected. */
bpk_result bpki_pack_selected(song_source *source, const char *output, song_reporter *reporter, bpk_error *error);

/* The source is reporter->source in each of these. */
bpk_result bpki_pack(const char *output, song_reporter *reporter, bpk_error *error);
bpk_result bpki_add(const char *const *paths, size_t path_count, song_reporter *reporter, bpk_error *error);
bpk_result bpki_unpack(const char *folder, song_reporter *reporter, bpk_error *error);

/* Does all that packing does, and decodes everything too, but writes nothing. `summary` gets only its numbers. */
bpk_result bpki_check(song_reporter *reporter, bpk_summary *summary, bpk_error *error);

#endif
