/* The writer as the packer sees it: any type, attributes, and payloads that were prepared elsewhere. */
#ifndef BPKI_WRITER_H
#define BPKI_WRITER_H

#include "chunkspec/payload.h"

bpk_result bpki_writer_begin(bpk_writer *writer, uint16_t type, const char *name, bpk_error *error);

/* `attributes` go into the index beside the chunk. */
bpk_result bpki_writer_add(bpk_writer *writer, uint16_t type, const char *name, byte_cursor attributes,
                           const chunk_payload *payload, bpk_error *error);

/* A leaf that is too large to hold: its header, its blocks a few at a time, and then its entry in the index. `name`
 * lasts until the end, and no other chunk comes in between. */
bpk_result bpki_writer_start_leaf(bpk_writer *writer, uint16_t type, const char *name, bpk_error *error);
bpk_result bpki_writer_extend_leaf(bpk_writer *writer, const chunk_payload *blocks, bpk_error *error);
bpk_result bpki_writer_end_leaf(bpk_writer *writer, byte_cursor attributes, bpk_error *error);

/* Indexes a chunk of another pack, with its children, whose bytes the caller has already put where they belong. */
void bpki_writer_adopt(bpk_writer *writer, const bpk_chunk *chunk);

/* Has the index carry a checksum of its own. */
void bpki_writer_seal_index(bpk_writer *writer);

/* Writes the song summary as the first chunk. A later call replaces it with one of the same size. */
bpk_result bpki_writer_set_summary(bpk_writer *writer, byte_cursor summary, bpk_error *error);

/* The bytes so far, which once the writer has finished is the size of the pack. */
uint64_t bpki_writer_size(const bpk_writer *writer);

/* A bpk_write_fn whose user is a byte_buffer. */
bool bpki_write_to_buffer(void *buffer, uint64_t offset, const void *data, size_t size);

#endif
