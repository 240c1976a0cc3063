/* Giving back the original bytes of a file. */
#ifndef BPKI_RESTORE_H
#define BPKI_RESTORE_H

#include <bmspack/pack.h>

#include "chunkspec/base/sink.h"

bpk_result bpki_file_restore(const bpk_pack *pack, bpk_file_id id, byte_sink sink, bpk_error *error);

#endif
