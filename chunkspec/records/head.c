#include "chunkspec/records/head.h"

#include "chunkspec/base/deflate.h"
#include "chunkspec/format.h"

#include <inttypes.h>

#define MAX_HEAD_SIZE 1024u
static const char signature[8] = "bmspack";

bool bpki_head_is_valid(const pack_head *head) {
    uint64_t index_stored = head->pack_size - head->index_offset;
    return head->index_offset <= head->pack_size && index_stored > CHUNK_HEADER_SIZE &&
           index_stored <= MAX_CHUNK_SIZE && (uint64_t)head->size + head->summary_size <= head->index_offset;
}

void bpki_head_encode(byte_buffer *out, const pack_head *head) {
    uint8_t header[CHUNK_HEADER_SIZE];
    bpki_chunk_header(header, HEAD_SIZE, CHUNK_HEAD, "");
    put_bytes(out, header, sizeof header);
    put_bytes(out, signature, sizeof signature);
    put_u32(out, head->version);
    put_u32(out, 0); /* No version defines a required feature. */
    put_u64(out, head->pack_size);
    put_u64(out, head->index_offset);
    put_u32(out, head->index_size);
    put_u32(out, head->index_crc);
    put_u32(out, head->summary_size);
    put_u32(out, head->summary_crc);
    put_u32(out, bpki_crc32(0, out->data, out->size));
}

static bpk_result decode_head(byte_cursor in, uint64_t available, pack_head *head, bpk_error *error) {
    uint8_t header[CHUNK_HEADER_SIZE];
    bpki_chunk_header(header, head->size, CHUNK_HEAD, "");
    bool has_right_header = memcmp(in.at, header, sizeof header) == 0;
    take_bytes(&in, sizeof header + sizeof signature);
    uint32_t version = take_u32(&in), features = take_u32(&in);
    if (version > FORMAT_VERSION) {
        return FAIL(error, BPK_ERROR_VERSION,
                    "the pack needs format version %" PRIu32 ", and this bmspack reads up to version %u: update it",
                    version, FORMAT_VERSION);
    }
    if (features) {
        return FAIL(error, BPK_ERROR_VERSION,
                    "the pack needs features (0x%" PRIX32 ") of a newer version of bmspack: update it", features);
    }
    head->version = version;
    head->pack_size = take_u64(&in);
    head->index_offset = take_u64(&in);
    head->index_size = take_u32(&in);
    head->index_crc = take_u32(&in);
    head->summary_size = take_u32(&in);
    head->summary_crc = take_u32(&in);
    if (head->pack_size > available) {
        return FAIL(error, BPK_ERROR_CORRUPT, "the pack is cut short: it has %" PRIu64 " of its %" PRIu64 " bytes",
                    available, head->pack_size);
    }
    if (!has_right_header || version == 0 || !bpki_head_is_valid(head)) {
        return FAIL(error, BPK_ERROR_CORRUPT, "the first chunk describes an impossible pack");
    }
    return BPK_OK;
}

bool bpki_head_has_signature(const uint8_t bytes[HEAD_SIZE]) {
    return memcmp(bytes, "CK", 2) == 0 && memcmp(bytes + CHUNK_HEADER_SIZE, signature, sizeof signature) == 0;
}

bpk_result bpki_head_read(const pack_input *input, pack_head *head, bpk_error *error) {
    uint8_t bytes[MAX_HEAD_SIZE] = {0};
    bpk_result result =
        bpki_input_read(input, 0, bytes, input->size < HEAD_SIZE ? (size_t)input->size : HEAD_SIZE, error);
    if (result != BPK_OK) {
        return result;
    }
    if (!bpki_head_has_signature(bytes)) {
        return FAIL(error, BPK_ERROR_NOT_A_PACK, "not a pack: %s",
                    input->size ? "it does not start with the bmspack signature" : "it is empty");
    }
    uint32_t size = (uint32_t)load_little_endian(bytes + 2, 4);
    if (size < HEAD_SIZE || size > MAX_HEAD_SIZE) {
        return FAIL(error, BPK_ERROR_CORRUPT, "the first chunk is damaged");
    }
    result = bpki_input_read(input, HEAD_SIZE, bytes + HEAD_SIZE, size - HEAD_SIZE, error);
    if (result != BPK_OK) {
        return result;
    }
    if (bpki_crc32(0, bytes, size - 4) != load_little_endian(bytes + size - 4, 4)) {
        return FAIL(error, BPK_ERROR_CORRUPT, "the first chunk does not match its checksum");
    }
    *head = (pack_head){.size = size};
    return decode_head(cursor_over(bytes, size - 4), input->size, head, error);
}

bool bpki_head_remains_disown(const uint8_t remains[HEAD_SIZE], const pack_head *found) {
    enum { INDEX_OFFSET_AT = 36, INDEX_CRC_AT = 48, OWN_CRC_AT = HEAD_SIZE - 4 };
    bool is_legible = load_little_endian(remains + INDEX_OFFSET_AT, 8) == found->index_offset;
    if (!is_legible || load_little_endian(remains + INDEX_CRC_AT, 4) == found->index_crc) {
        return false;
    }
    /* The damage may be in that very field. */
    uint8_t mended[HEAD_SIZE];
    memcpy(mended, remains, HEAD_SIZE);
    store_little_endian(mended + INDEX_CRC_AT, found->index_crc, 4);
    return bpki_crc32(0, mended, OWN_CRC_AT) != load_little_endian(remains + OWN_CRC_AT, 4);
}
