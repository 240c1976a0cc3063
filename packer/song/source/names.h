/* From the bytes that name a file on disk or in an archive to its name in the song. */
#ifndef BPKI_NAMES_H
#define BPKI_NAMES_H

#include "packer/song/source/source.h"

/* Gives a name to each file that has none, by decoding its disk name. An archive's entry also gets the disk name that
 * it is to unpack under: decoded and tidied, and spelt as the archive's charts spell it, or else as the archive does.
 */
bpk_result bpki_decode_names(song_source *source, bpk_error *error);

/* Sorts the files, and renames each that has the name of another or of a folder, with a warning. An archive or an
 * addition can bring those about, and no disk could hold both. */
bpk_result bpki_make_names_unique(song_source *source, song_reporter *reporter, bpk_error *error);

/* ---- How a song's charts spell the names of its files, for the steps that come before any chart is parsed. */

/* Appends a chart's text in UTF-8, and nothing for another file or for a chart that cannot be read. */
bpk_result bpki_read_chart_text(const song_source *source, const source_file *file, byte_buffer *text,
                                bpk_error *error);

#endif
