/* Expanding an archive. It can only be read in its own order, and the packer needs charts first, so the entries go into
 * one scratch file. */
#ifndef BPKI_ARCHIVE_H
#define BPKI_ARCHIVE_H

#include "packer/source/source.h"

/* Expands the archive at the source's label, and lists all of it under its entries' full names. */
bpk_result bpki_list_archive(song_source *source, song_reporter *reporter, bpk_error *error);

#endif
