/* Getting a file out of a pack, and a pack as a source. */
#ifndef BPKI_PACKED_FILE_H
#define BPKI_PACKED_FILE_H

#include <bmspack/export.h>

#include "chunkspec/base/buffer.h"
#include "chunkspec/base/sink.h"
#include "packer/song/source/source.h"

byte_sink bpki_buffer_sink(byte_buffer *buffer);

/* The two halves of bpk_export_file(), for a file that the pack has. */
bpk_result bpki_export_file(const bpk_pack *pack, bpk_file_id file, byte_sink sink, bpk_error *error);
bpk_result bpki_export_decoded(const bpk_pack *pack, bpk_file_id file, byte_sink sink, bpk_error *error);

/* A file of a source's pack, with no names or size yet. */
source_file bpki_packed_file(bpk_file_id id);

/* Lists the files of the source's pack. If it has none yet, opens the one at its label. */
bpk_result bpki_list_pack(song_source *source, bpk_error *error);

/* The same for the pack that an archive's `entry` holds, which has been fetched and outlasts the source; or if that is
 * NULL, for the one at the label. */
bpk_result bpki_list_pack_at(song_source *source, const source_file *entry, bpk_error *error);

/* Lists one file of the source's pack, which is open. */
bpk_result bpki_list_packed_file(song_source *source, bpk_file_id id, bpk_error *error);

/* Copies a file's bytes to the end of a scratch file, which is opened if it is NULL, and makes `file` read them there.
 */
bpk_result bpki_spool_file(const song_source *source, source_file *file, os_file **spool, bpk_error *error);

#endif
