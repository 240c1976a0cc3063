/* The reader as the runtime and the packer see it: entries and single blocks. */
#ifndef BPKI_READER_H
#define BPKI_READER_H

#include "chunkspec/payload.h"

struct bpk_reader {
    pack_input input;
    pack_head head;
    pack_index index;
    uint8_t *index_bytes;
    uint32_t *buckets; /* by name hash: the first entry's number plus 1, or 0 */
    uint32_t bucket_mask;
};

#define FAIL_CHUNK(error, entry, result, ...)                                                                          \
    FAIL_AT(error, (entry)->chunk.name, (entry)->chunk.offset, result, __VA_ARGS__)

static inline const index_entry *entry_of(const bpk_chunk *chunk) {
    return (const index_entry *)chunk;
}

/* Passes a result on, naming the chunk if it is a failure. */
static inline bpk_result blame_chunk(bpk_result result, const index_entry *entry, bpk_error *error) {
    if (result != BPK_OK) {
        bpki_error_locate(error, entry->chunk.name, entry->chunk.offset);
    }
    return result;
}

/* `input` is configured, and is copied. */
bpk_result bpki_reader_open(const pack_input *input, bpk_reader **reader, bpk_error *error);

/* Its two halves, for an index that does not lie where the head says. The first checks and inflates the whole index
 * chunk, and the second takes over what that gives. Else release that, after a failure too. */
bpk_result bpki_index_inflate(const memory_heap *heap, const pack_head *head, const uint8_t *stored,
                              uint8_t **index_bytes, bpk_error *error);
bpk_result bpki_reader_open_index(const pack_input *input, const pack_head *head, uint8_t *index_bytes,
                                  bpk_reader **reader, bpk_error *error);

/* Checks a chunk's header and padding against the index. */
bpk_result bpki_verify_framing(const pack_input *input, const index_entry *entry, bpk_error *error);

/* As bpk_reader_find() at any depth, but blind to whatever lies inside chunks that are not bmspack's. */
const index_entry *bpki_reader_find_ours(const bpk_reader *reader, uint16_t type, const char *name);

/* Gives the checked and inflated bytes of some blocks as one run: straight from the pack's memory where possible, and
 * else in `scratch`, whose earlier contents are lost. */
bpk_result bpki_blocks_view(const bpk_reader *reader, const index_entry *entry, uint32_t first, uint32_t count,
                            byte_buffer *scratch, byte_cursor *view, bpk_error *error);

/* Copies the same bytes to `out`, which has room for them. */
bpk_result bpki_blocks_read(const bpk_reader *reader, const index_entry *entry, uint32_t first, uint32_t count,
                            uint8_t *out, bpk_error *error);

uint64_t bpki_blocks_size(const index_entry *entry, uint32_t first, uint32_t count);

/* Whether none of these blocks is deflated, so that the pack holds their bytes as they are. */
bool bpki_blocks_are_plain(const index_entry *entry, uint32_t first, uint32_t count);

/* Appends a leaf to a payload as it is stored, checked. */
bpk_result bpki_payload_load(const bpk_reader *reader, const index_entry *entry, chunk_payload *payload,
                             bpk_error *error);

#endif
