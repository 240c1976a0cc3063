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

size_t bpki_payload_size(const chunk_payload *payload, uint32_t block_count) {
    size_t size = 0;
    for (uint32_t i = 0; i < block_count; i++) {
        size += ITEMS(payload->blocks, data_block)[i].stored_size;
    }
    return size;
}

void bpki_payload_append(chunk_payload *payload, const chunk_payload *from, uint32_t first, uint32_t end) {
    if (first < end) {
        size_t start = bpki_payload_size(from, first);
        put_bytes(&payload->bytes, from->bytes.data + start, bpki_payload_size(from, end) - start);
        put_bytes(&payload->blocks, ITEMS(from->blocks, data_block) + first, (end - first) * sizeof(data_block));
    }
}

void bpki_payload_free(chunk_payload *payload) {
    bpki_buffer_free(&payload->bytes);
    bpki_buffer_free(&payload->blocks);
}
