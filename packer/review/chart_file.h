/* The song of a chart that was given as a file. */
#ifndef BPKI_CHART_FILE_H
#define BPKI_CHART_FILE_H

#include <bmspack/packer.h>

#include "packer/song/source/source.h"

bool bpki_is_chart_file(const char *path);

/* Fills `source` with that song, without a word about its files. Its label is `song_folder`, in malloc's memory. Free
 * both after a failure too.
 *
 * The chart may lie in a home folder or on top of a library, so no more is listed than its names call for: the files
 * beside it, then the folders below, and then those above that hold a chart. */
bpk_result bpki_list_around_chart(const char *path, const bpk_packer_options *options, song_source *source,
                                  char **song_folder, bpk_file_id *chart, bpk_error *error);

/* The source's chart that is the file at `path`, or BPK_NO_FILE. */
bpk_file_id bpki_find_chart_on_disk(const song_source *source, const char *path);

#endif
