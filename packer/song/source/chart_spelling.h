/* How a song's charts spell the names of its files, for the steps that come before any chart is parsed. */
#ifndef BPKI_CHART_SPELLING_H
#define BPKI_CHART_SPELLING_H

#include "packer/song/source/source.h"

/* Appends a chart's text in UTF-8, and nothing for another file or for a chart that cannot be read. */
bpk_result bpki_read_chart_text(const song_source *source, const source_file *file, byte_buffer *text,
                                bpk_error *error);

/* Most players compare names as they are, so an entry's disk name takes the charts' spelling wherever the two differ
 * only in Unicode form, or in a character that Shift-JIS converters disagree on. All files have their names. */
bpk_result bpki_spell_entries_as_charts(song_source *source, bpk_error *error);

#endif
