#include "packer/source/salvage/lost_index.h"

#include "packer/source/salvage/landmarks.h"
#include "packer/source/salvage/mend_byte.h"

#include <stdlib.h>

#define FAIL_TO_RECOVER(error) FAIL(error, BPK_ERROR_CORRUPT, "no index is left that can be believed")

/* Gives malloc's memory, after a failure too. */
static bpk_result read_chunk(const pack_input *input, uint64_t offset, size_t size, uint8_t **bytes, bpk_error *error) {
    if (offset > input->size || size > input->size - offset) {
        return FAIL_TO_RECOVER(error);
    }
    *bytes = bpki_allocate(NULL, size, 1, error);
    return *bytes ? bpki_input_read(input, offset, *bytes, size, error) : BPK_ERROR_MEMORY;
}

/* For an index chunk at `offset` whose size and CRC the head has. */
static bpk_result open_vouched(const pack_input *input, const pack_head *head, uint64_t offset, bool mends,
                               bpk_reader **reader, bpk_error *error) {
    uint8_t *stored = NULL, *index_bytes = NULL;
    bpk_result result = read_chunk(input, offset, stored_index_size(head), &stored, error);
    if (result == BPK_OK && mends) {
        bpki_mend_one_byte(stored, stored_index_size(head), head->index_crc);
    }
    if (result == BPK_OK) {
        result = bpki_index_inflate(NULL, head, stored, &index_bytes, error);
    }
    free(stored);
    if (result != BPK_OK) {
        free(index_bytes);
        return result;
    }
    return bpki_reader_open_index(input, head, index_bytes, reader, error);
}

static bpk_result open_from_spare(const pack_input *input, bpk_reader **reader, bpk_error *error) {
    spare_index spare;
    if (!bpki_find_spare_index(input, &spare) || spare.chunk_size > UINT32_MAX - spare.head.size) {
        return FAIL_TO_RECOVER(error);
    }
    /* A longer head moves every chunk as the spare did. That is wrong only for the summary. */
    pack_head moved = spare.head;
    moved.size += (uint32_t)spare.chunk_size;
    moved.index_offset += spare.chunk_size;
    moved.pack_size += spare.chunk_size;
    return open_vouched(input, &moved, spare.index_offset, false, reader, error);
}

/* An index that nothing vouches for has to agree with the header of every chunk, but for a run of them that went with
 * the head. Closes the reader if it does not. */
static bpk_result hold_against_chunks(bpk_reader **reader, bpk_error *error) {
    const pack_index *index = &(*reader)->index;
    bool has_agreed = false, agrees = false;
    for (uint32_t i = 0; i < index->entry_count && agrees == has_agreed; i++) {
        agrees = bpki_verify_framing(&(*reader)->input, &index->entries[i], NULL) == BPK_OK;
        has_agreed |= agrees;
    }
    if (agrees) {
        return BPK_OK;
    }
    bpk_reader_close(*reader);
    *reader = NULL;
    return FAIL_TO_RECOVER(error);
}

/* For a pack that has its head, and no spare. */
static bpk_result open_from_mended_index(const pack_input *input, bpk_reader **reader, bpk_error *error) {
    pack_head head;
    if (bpki_head_read_at(input, 0, &head, NULL) != BPK_OK) {
        return FAIL_TO_RECOVER(error);
    }
    bpk_result result = open_vouched(input, &head, head.index_offset, true, reader, error);
    return result == BPK_OK ? hold_against_chunks(reader, error) : result;
}

/* Gives malloc's memory, after a failure too. */
static bpk_result inflate_whole(byte_cursor stored, uint8_t **bytes, size_t *size, bpk_error *error) {
    uint64_t most = (uint64_t)stored.left * MAX_INFLATE_RATIO;
    bpk_result result = BPK_ERROR_CORRUPT;
    for (uint64_t room = 4 * (uint64_t)stored.left;
         result == BPK_ERROR_CORRUPT && room / 4 <= most && room <= INT32_MAX; room *= 4) {
        free(*bytes);
        *bytes = bpki_allocate(NULL, room, 1, error);
        result = *bytes ? bpki_inflate_up_to(NULL, stored, *bytes, (size_t)room, size, error) : BPK_ERROR_MEMORY;
    }
    return result;
}

/* Whether enough of the head is left to show that the index is not the one that it was written for. */
static bool head_disowns(const pack_input *input, const pack_head *found) {
    uint8_t bytes[HEAD_SIZE];
    if (bpki_input_read(input, 0, bytes, sizeof bytes, NULL) != BPK_OK) {
        return false;
    }
    return bpki_head_remains_disown(bytes, found);
}

static bpk_result open_from_last_index(const pack_input *input, bpk_reader **reader, bpk_error *error) {
    pack_head head = {.size = HEAD_SIZE, .pack_size = input->size};
    if (!bpki_find_last_index(input, &head.index_offset)) {
        return FAIL_TO_RECOVER(error);
    }
    uint8_t *stored = NULL, *index_bytes = NULL;
    size_t stored_size = stored_index_size(&head), size = 0;
    bpk_result result = read_chunk(input, head.index_offset, stored_size, &stored, error);
    if (result == BPK_OK) {
        head.index_crc = bpki_crc32(0, stored, stored_size);
        byte_cursor deflated = cursor_over(stored + CHUNK_HEADER_SIZE, stored_size - CHUNK_HEADER_SIZE);
        result = inflate_whole(deflated, &index_bytes, &size, error);
    }
    free(stored);
    head.index_size = (uint32_t)size;
    index_seal seal = result == BPK_OK ? bpki_index_check_seal(cursor_over(index_bytes, size)) : SEAL_BROKEN;
    if (seal == SEAL_BROKEN || (seal == SEAL_ABSENT && head_disowns(input, &head))) {
        free(index_bytes);
        return result == BPK_ERROR_MEMORY ? result : FAIL_TO_RECOVER(error);
    }
    result = bpki_reader_open_index(input, &head, index_bytes, reader, error);
    return result == BPK_OK && seal == SEAL_ABSENT ? hold_against_chunks(reader, error) : result;
}

bpk_result bpki_recover_reader(const pack_input *input, bpk_reader **reader, bpk_error *error) {
    /* The surest first. */
    static bpk_result (*const ways[])(const pack_input *, bpk_reader **,
                                      bpk_error *) = {open_from_spare, open_from_mended_index, open_from_last_index};
    *reader = NULL;
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        bpk_result result = ways[i](input, reader, error);
        if (result == BPK_OK || result == BPK_ERROR_MEMORY) {
            return result;
        }
    }
    return FAIL_TO_RECOVER(error);
}
