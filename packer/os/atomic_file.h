/* A file that is written out of sight, and then takes its name in one step. */
#ifndef BPKI_ATOMIC_FILE_H
#define BPKI_ATOMIC_FILE_H

#include "packer/song/os/files.h"

struct os_folder;
typedef struct os_atomic_file os_atomic_file;

/* `path` is relative to `folder`, which must outlive the draft; or for NULL to the working folder. The draft is NULL
 * after a failure. */
os_error bpki_os_atomic_open(const struct os_folder *folder, const char *path, os_atomic_file **draft);

/* For writing, and for reading back. */
os_file *bpki_os_atomic_file(os_atomic_file *draft);

/* A draft has those of the file that it replaces. This gives it those of another, where files have their own. */
void bpki_os_atomic_take_permissions(os_atomic_file *draft, const char *model);

/* Replaces whatever has the path, after flushing to the disk if `durable`. Fails with EBUSY where a file that is open
 * cannot be replaced, even if it is this process that has it open. */
os_error bpki_os_atomic_publish(os_atomic_file *draft, bool durable);

/* Leaves no trace of a draft that was not published. Takes NULL too. */
void bpki_os_atomic_close(os_atomic_file *draft);

#endif
