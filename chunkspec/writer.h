/* The writer as the packer sees it: any type, attributes, and payloads that were prepared elsewhere. */
#ifndef BPKI_WRITER_H
#define BPKI_WRITER_H

#include "chunkspec/payload.h"

bpk_result bpki_writer_begin(bpk_writer *writer, uint16_t type, const char *name, bpk_error *error);

/* `attributes` go into the index beside the chunk. */
bpk_result bpki_writer_add(bpk_writer *writer, uint16_t type, const char *name, byte_cursor attributes,
                           const chunk_payload *payload, bpk_error *error);

/* Writes the song summary as the first chunk. A later call replaces it with one of the same size. */
bpk_result bpki_writer_set_summary(bpk_writer *writer, byte_cursor summary, bpk_error *error);

/* The bytes so far, which once the writer has finished is the size of the pack. */
uint64_t bpki_writer_size(const bpk_writer *writer);

/* A bpk_write_fn whose user is a byte_buffer. */
bool bpki_write_to_buffer(void *buffer, uint64_t offset, const void *data, size_t size);

#endif
