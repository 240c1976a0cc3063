/* Works on every song below a folder, in archives too, on all cores. What there is to say of them is said on the
 * calling thread, in the order of their names. Progress counts folders and archives.
 *
 *     mapped_disk disk;
 *     result = bpki_map_disk(&disk, root, &options, error);
 *     if (result == BPK_OK) result = bpki_run_library(&disk, &work, error);
 *     bpki_map_free(&disk.map); */
#ifndef BPKI_RUN_H
#define BPKI_RUN_H

#include "packer/library/work.h"

/* A bad song is only an ending. The run fails if it is cancelled, or for lack of memory. */
bpk_result bpki_run_library(mapped_disk *disk, const library_work *work, bpk_error *error);

#endif
