/* Where a pack's bytes come from: memory or a callback, with the caller's options applied. */
#ifndef BPKI_INPUT_H
#define BPKI_INPUT_H

#include "chunkspec/base/heap.h"

typedef struct pack_input {
    const uint8_t *memory; /* used in place of `read` when set */
    bpk_read_fn read;
    bool (*has_arrived)(void *user, uint64_t offset, size_t size); /* or NULL */
    void *user;
    bool is_callers; /* `read` and `user` are, and not those of a file that we opened */
    uint64_t start;  /* of the pack */
    uint64_t size;   /* what there is from `start` on, once configured */
    memory_heap heap;
    bool skip_checksums;
} pack_input;

/* Applies the options to an input whose source and whole size are set. */
bpk_result bpki_input_configure(pack_input *input, const bpk_open_options *options, bpk_error *error);

/* For one pass over much of a pack: pages of a mapped file count as the process's memory for as long as it is open. */
static inline pack_input without_mapping(pack_input input) {
    if (input.read) {
        input.memory = NULL;
    }
    return input;
}

/* `offset` counts from the start of the pack. */
bpk_result bpki_input_read(const pack_input *input, uint64_t offset, void *buffer, size_t size, bpk_error *error);

#endif
