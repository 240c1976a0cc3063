/* Finding the chunks that tell of a pack's contents, when the head cannot say where they are. */
#include "packer/input/salvage/lost_index.h"

#include "chunkspec/base/deflate.h"
#include "chunkspec/format.h"
#include "chunkspec/records/head.h"

#include <stdlib.h>

typedef struct spare_index {
    pack_head head;        /* of the pack as it was without its spares */
    uint64_t index_offset; /* of the copy of that pack's index */
    uint64_t chunk_size;   /* by which the contents have moved */
} spare_index;

/* Several times the summary or the index of a song with as many files as it may have. */
#define MAX_SEARCH_SIZE (32u << 20)
/* A sector, so that one that cannot be read hides no more than itself. */
#define PIECE_SIZE 4096u

typedef struct found_header {
    uint64_t offset, chunk_size;
} found_header;

typedef struct header_search {
    const pack_input *input;
    uint16_t type;
    bool (*accepts)(const pack_input *input, found_header found, void *user);
    void *user;
} header_search;

/* Looks for the header of a nameless chunk that starts in the piece at `offset`. */
static bool search_piece(const header_search *search, uint64_t offset) {
    uint8_t bytes[PIECE_SIZE + CHUNK_HEADER_SIZE - 1] = {0};
    uint64_t left = search->input->size - offset;
    size_t size = left < sizeof bytes ? (size_t)left : sizeof bytes;
    if (bpki_input_read(search->input, offset, bytes, size, NULL) != BPK_OK) {
        size = size < PIECE_SIZE ? size : PIECE_SIZE;
        if (bpki_input_read(search->input, offset, bytes, size, NULL) != BPK_OK) {
            return false;
        }
    }
    const uint8_t *end = bytes + size;
    for (const uint8_t *at = memchr(bytes, 'C', size); at && end - at >= CHUNK_HEADER_SIZE;
         at = memchr(at + 1, 'C', (size_t)(end - at - 1))) {
        found_header found = {offset + (size_t)(at - bytes), load_little_endian(at + 2, 4)};
        uint8_t wanted[CHUNK_HEADER_SIZE];
        bpki_chunk_header(wanted, found.chunk_size, search->type, "");
        if (memcmp(at, wanted, sizeof wanted) == 0 && search->accepts(search->input, found, search->user)) {
            return true;
        }
    }
    return false;
}

static uint64_t piece_count(const pack_input *input) {
    return (input->size + PIECE_SIZE - 1) / PIECE_SIZE;
}

static uint64_t pieces_to_search(const pack_input *input) {
    return piece_count(input) < MAX_SEARCH_SIZE / PIECE_SIZE ? piece_count(input) : MAX_SEARCH_SIZE / PIECE_SIZE;
}

/* As bpki_head_read(), for a head at any offset, and whether or not the pack is all there. */
static bpk_result read_head_at(const pack_input *input, uint64_t offset, pack_head *head, bpk_error *error) {
    pack_input endless = *input;
    endless.start += offset;
    endless.size = INT64_MAX;
    return bpki_head_read(&endless, head, error);
}

/* An older version that rewrites a pack moves the spare from its place after the summary. So does storing the pack as a
 * file in another. */
static bool is_fresh_spare(const pack_input *input, found_header found, void *user) {
    spare_index *spare = user;
    if (read_head_at(input, found.offset + CHUNK_HEADER_SIZE, &spare->head, NULL) != BPK_OK) {
        return false;
    }
    spare->index_offset = found.offset + CHUNK_HEADER_SIZE + spare->head.size;
    spare->chunk_size = found.chunk_size;
    return found.offset == (uint64_t)spare->head.size + CHUNK_HEADER_SIZE + spare->head.summary_size;
}

/* Returns false if there is none, or only a stale one. */
static bool find_spare_index(const pack_input *input, spare_index *spare) {
    header_search search = {input, CHUNK_SPARE_INDEX, is_fresh_spare, spare};
    for (uint64_t piece = 0; piece < pieces_to_search(input); piece++) {
        if (search_piece(&search, piece * PIECE_SIZE)) {
            return true;
        }
    }
    return false;
}

static bool ends_the_file(const pack_input *input, found_header found, void *offset) {
    *(uint64_t *)offset = found.offset;
    return found.offset >= HEAD_SIZE && found.chunk_size > CHUNK_HEADER_SIZE &&
           found.offset + found.chunk_size == input->size;
}

/* Finds an index chunk that runs to the end of the input. */
static bool find_last_index(const pack_input *input, uint64_t *offset) {
    header_search search = {input, CHUNK_INDEX, ends_the_file, offset};
    for (uint64_t back = 1; back <= pieces_to_search(input); back++) {
        if (search_piece(&search, (piece_count(input) - back) * PIECE_SIZE)) {
            return true;
        }
    }
    return false;
}

#define CRC_POLYNOMIAL 0xEDB88320u

/* The CRC's register as it was before a zero byte went through it. */
static uint32_t step_back(uint32_t state) {
    for (int bit = 0; bit < 8; bit++) {
        state = state & 0x80000000u ? (state ^ CRC_POLYNOMIAL) << 1 | 1 : state << 1;
    }
    return state;
}

/* If changing one byte gives the bytes this CRC, changes it and returns true. Wider damage looks like that by chance,
 * once in 2^24 / size times, so the caller has to have further proof.
 *
 * A CRC is linear: the two differ by what the register makes of the damage alone, followed by zeroes. Stepping that
 * back through the bytes, it is the damage itself at the byte where that went in. */
static bool mend_one_byte(uint8_t *bytes, size_t size, uint32_t crc) {
    uint32_t difference = bpki_crc32(0, bytes, size) ^ crc;
    for (size_t at = size; at > 0 && difference != 0; at--) {
        difference = step_back(difference);
        if (difference <= UINT8_MAX) {
            bytes[at - 1] ^= (uint8_t)difference;
            return true;
        }
    }
    return false;
}

/* ---- Opening a reader on what has been found. */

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
        mend_one_byte(stored, stored_index_size(head), head->index_crc);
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
    if (!find_spare_index(input, &spare) || spare.chunk_size > UINT32_MAX - spare.head.size) {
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
    if (read_head_at(input, 0, &head, NULL) != BPK_OK) {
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
    if (!find_last_index(input, &head.index_offset)) {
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
