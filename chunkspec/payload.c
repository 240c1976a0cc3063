#include "chunkspec/payload.h"

#include "chunkspec/base/deflate.h"

void bpki_payload_add_block(chunk_payload *payload, const void *data, size_t size, int level, size_t min_stored) {
    size_t start = payload->bytes.size;
    size_t worthwhile = size - 1 - size / 512;
    if (level == LEVEL_STORE || size < 32 || !bpki_deflate(&payload->bytes, data, size, worthwhile, level) ||
        payload->bytes.size - start < min_stored) {
        payload->bytes.size = start;
        put_bytes(&payload->bytes, data, size);
    }
    if (!payload->bytes.failed) {
        size_t stored_size = payload->bytes.size - start;
        data_block block = {.stored_size = (uint32_t)stored_size,
                            .size = (uint32_t)size,
                            .crc = bpki_crc32(0, payload->bytes.data + start, stored_size)};
        put_bytes(&payload->blocks, &block, sizeof block);
    }
}

void bpki_payload_add(chunk_payload *payload, const void *data, size_t size, int level) {
    for (size_t done = 0; done < size; done += PAYLOAD_BLOCK_SIZE) {
        size_t part = size - done < PAYLOAD_BLOCK_SIZE ? size - done : PAYLOAD_BLOCK_SIZE;
        bpki_payload_add_block(payload, (const uint8_t *)data + done, part, level, 0);
    }
}

void bpki_payload_free(chunk_payload *payload) {
    bpki_buffer_free(&payload->bytes);
    bpki_buffer_free(&payload->blocks);
}
