/* Getting a file out of a pack. */
#ifndef BPKI_PACKED_FILE_H
#define BPKI_PACKED_FILE_H

#include <bmspack/export.h>

#include "chunkspec/base/buffer.h"
#include "chunkspec/base/sink.h"

byte_sink bpki_buffer_sink(byte_buffer *buffer);

/* The two halves of bpk_export_file(), for a file that the pack has. */
bpk_result bpki_export_file(const bpk_pack *pack, bpk_file_id file, byte_sink sink, bpk_error *error);
bpk_result bpki_export_decoded(const bpk_pack *pack, bpk_file_id file, byte_sink sink, bpk_error *error);

#endif
