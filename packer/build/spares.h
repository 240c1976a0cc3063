/* Spares of what many files depend on. Each lies at the other end of the pack from what it copies, so a damaged spot
 * that reaches both has also taken every file that needs them. */
#ifndef BPKI_SPARES_H
#define BPKI_SPARES_H

#include <bmspack/pack.h>

#include "packer/os/output.h"
#include "packer/song/report/reporter.h"

/* Puts the spares into the finished pack that `file` holds, and `pack` has open. `pack` is good only for closing then.
 */
bpk_result bpki_add_spares(output_file *file, const bpk_pack *pack, const song_reporter *reporter, bpk_error *error);

#endif
