/* A file that appears whole or not at all. */
#ifndef BPKI_OUTPUT_H
#define BPKI_OUTPUT_H

#include "chunkspec/base/sink.h"
#include "packer/os/atomic_file.h"
#include "packer/os/folder.h"

typedef struct output_file {
    const char *label; /* what errors call it */
    os_atomic_file *draft;
    os_error failure; /* of opening, a write, or committing */
} output_file;

/* Replaces a link called `name` in `folder`. Close the output after a failure too. */
bpk_result bpki_output_open(output_file *output, const os_folder *folder, const char *name, const char *label,
                            bpk_error *error);

/* As above, but a link at `path` is followed and not replaced. */
bpk_result bpki_output_open_path(output_file *output, const char *path, bpk_error *error);

/* A bpk_write_fn whose user is an output_file, and a sink that appends to one. */
bool bpki_output_write(void *output, uint64_t offset, const void *data, size_t size);
byte_sink bpki_output_sink(output_file *output);

/* Commits the file if `result` is BPK_OK, after flushing it to the disk if `durable`, and else leaves no trace of it.
 * Returns the outcome. An output that is zeroed may be closed with a failure. */
bpk_result bpki_output_close(output_file *output, bpk_result result, bool durable, bpk_error *error);

#endif
