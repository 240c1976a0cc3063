/* Putting a stored file into a pack. */
#ifndef BPKI_STORED_CHUNKS_H
#define BPKI_STORED_CHUNKS_H

#include "packer/song/base/table.h"
#include "packer/song/media/stored_file.h"

/* The shared chunks that a pack already has: Vorbis headers by their digests, and models by where they came from. */
typedef struct written_headers {
    lookup_table of_kind[SHARED_KINDS];
    bool is_trial; /* so its size does not matter */
} written_headers;

/* Writes the file's chunk, with any of its shared chunks that are new. The record has its numbers and texts. */
bpk_result bpki_stored_write(bpk_writer *writer, const char *name, const stored_file *file, written_headers *headers,
                             bpk_error *error);
void bpki_written_headers_free(written_headers *headers);

#endif
