/* Finding the chunks that tell of a pack's contents, when the head cannot say where they are. */
#ifndef BPKI_LANDMARKS_H
#define BPKI_LANDMARKS_H

#include "chunkspec/records/head.h"

/* As bpki_head_read(), for a head at any offset, and whether or not the pack is all there. */
bpk_result bpki_head_read_at(const pack_input *input, uint64_t offset, pack_head *head, bpk_error *error);

typedef struct spare_index {
    pack_head head;        /* of the pack as it was without its spares */
    uint64_t index_offset; /* of the copy of that pack's index */
    uint64_t chunk_size;   /* by which the contents have moved */
} spare_index;

/* Returns false if there is none, or only a stale one. */
bool bpki_find_spare_index(const pack_input *input, spare_index *spare);

/* Finds an index chunk that runs to the end of the input. */
bool bpki_find_last_index(const pack_input *input, uint64_t *offset);

#endif
