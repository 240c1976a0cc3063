/* A file that appears whole or not at all. */
#ifndef BPKI_OUTPUT_H
#define BPKI_OUTPUT_H

#include "chunkspec/base/sink.h"
#include "packer/os/atomic_file.h"
#include "packer/os/folder.h"

#define FAIL_TO_WRITE(error, path, failure)                                                                            \
    FAIL_IN(error, path, BPK_ERROR_IO, "cannot write: %s", bpki_os_message(failure))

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

/* ---- Holding what would be written against the file that is there. */

typedef struct file_comparison {
    os_file file;
    uint64_t size, offset;
    bool differs;
} file_comparison;

/* Returns false if the file cannot be read. */
bool bpki_comparison_open(file_comparison *comparison, const char *path);

/* A sink's call, on a file_comparison. It fails with BPK_ERROR_CANCELLED once the bytes differ. */
bpk_result bpki_compare_piece(void *user, const uint8_t *data, size_t size, bpk_error *error);

/* Takes the outcome of making the bytes, and returns whether the file is known to have others. */
bool bpki_comparison_close(file_comparison *comparison, bpk_result result);

#endif
