#ifndef BPKI_ARCHIVE_RUN_H
#define BPKI_ARCHIVE_RUN_H

#include "packer/jobs/library/song_run.h"

/* Works on each song of an item that is an archive, and of the archives in that. */
bpk_result bpki_run_archive(item_run *run);

#endif
