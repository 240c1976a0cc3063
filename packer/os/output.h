/* A file that appears whole or not at all. */
#ifndef BPKI_OUTPUT_H
#define BPKI_OUTPUT_H

#include "runtime/media/restore.h"
#include "runtime/pack/pack.h"

#include <sys/stat.h>

#define TEMPORARY_EXTENSION ".bmspack-tmp"

typedef struct output_file {
    const char *label;
    int folder; /* that `path` is relative to, or AT_FDCWD */
    char *path;
    char *temporary; /* NULL while the file has no name at all */
    int descriptor;
    int failure; /* the errno of a write that failed */
    uint64_t size;
} output_file;

static inline bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool bpki_write_at(int descriptor, uint64_t offset, const void *data, size_t size);

/* Fails unless `path` is free or holds a pack. */
bpk_result bpki_require_replaceable(const char *path, bpk_error *error);

/* Errors name `label`. Close the output after a failure too. */
bpk_result bpki_output_open(output_file *output, int folder, const char *path, const char *label, bpk_error *error);

/* As above, but a link at `path` is followed and not replaced. */
bpk_result bpki_output_open_path(output_file *output, const char *path, bpk_error *error);

/* A bpk_write_fn whose user is an output_file, and a sink that appends to one. */
bool bpki_output_write(void *output, uint64_t offset, const void *data, size_t size);
byte_sink bpki_output_sink(output_file *output);

/* Commits the file if `result` is BPK_OK, after flushing it to the disk if `durable`, and else leaves no trace of it.
 * Returns the outcome. */
bpk_result bpki_output_close(output_file *output, bpk_result result, bool durable, bpk_error *error);

/* Makes a folder and those above it. */
bpk_result bpki_make_folders(const char *path, bpk_error *error);

#endif
