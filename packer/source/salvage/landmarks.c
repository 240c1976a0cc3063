#include "packer/source/salvage/landmarks.h"

#include "chunkspec/format.h"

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

bpk_result bpki_head_read_at(const pack_input *input, uint64_t offset, pack_head *head, bpk_error *error) {
    pack_input endless = *input;
    endless.start += offset;
    endless.size = INT64_MAX;
    return bpki_head_read(&endless, head, error);
}

/* An older version that rewrites a pack moves the spare from its place after the summary. So does storing the pack as a
 * file in another. */
static bool is_fresh_spare(const pack_input *input, found_header found, void *user) {
    spare_index *spare = user;
    if (bpki_head_read_at(input, found.offset + CHUNK_HEADER_SIZE, &spare->head, NULL) != BPK_OK) {
        return false;
    }
    spare->index_offset = found.offset + CHUNK_HEADER_SIZE + spare->head.size;
    spare->chunk_size = found.chunk_size;
    return found.offset == (uint64_t)spare->head.size + CHUNK_HEADER_SIZE + spare->head.summary_size;
}

bool bpki_find_spare_index(const pack_input *input, spare_index *spare) {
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

bool bpki_find_last_index(const pack_input *input, uint64_t *offset) {
    header_search search = {input, CHUNK_INDEX, ends_the_file, offset};
    for (uint64_t back = 1; back <= pieces_to_search(input); back++) {
        if (search_piece(&search, (piece_count(input) - back) * PIECE_SIZE)) {
            return true;
        }
    }
    return false;
}
