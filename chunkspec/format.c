#include "chunkspec/format.h"

#include "chunkspec/base/deflate.h"

uint32_t bpk_hash32(const char *name) {
    size_t length = strlen(name);
    return ~bpki_crc32(~(uint32_t)length, name, length);
}

void bpki_chunk_header(uint8_t header[CHUNK_HEADER_SIZE], uint64_t size, uint16_t type, const char *name) {
    header[0] = 'C';
    header[1] = 'K';
    store_little_endian(header + 2, size, 4);
    store_little_endian(header + 6, type, 2);
    store_little_endian(header + 8, bpk_hash32(name), 4);
}

const char *bpki_type_name(uint16_t type) {
    static const struct {
        uint16_t type;
        const char *name;
    } types[] = {
        {CHUNK_SOUND, "sound"},
        {CHUNK_IMAGE, "image"},
        {CHUNK_HEAD, "head"},
        {CHUNK_SUMMARY, "summary"},
        {CHUNK_INDEX, "index"},
        {CHUNK_SONG, "song"},
        {CHUNK_CHART, "chart"},
        {CHUNK_FILE, "file"},
        {CHUNK_CHART_TEXT, "chart-text"},
        {CHUNK_VIDEO, "video"},
        {CHUNK_BRANCHES, "branches"},
        {CHUNK_HEADERS, "headers"},
        {CHUNK_SLOTS, "slots"},
        {CHUNK_BARS, "bars"},
        {CHUNK_TIMING, "timing"},
        {CHUNK_OBJECTS, "objects"},
        {CHUNK_VORBIS_SETUP, "vorbis-setup"},
        {CHUNK_VORBIS_COMMENT, "vorbis-comment"},
        {CHUNK_MODEL, "model"},
        {CHUNK_SPARE_INDEX, "spare-index"},
        {CHUNK_SPARE_HEADERS, "spare-headers"},
        {CHUNK_VERSION_LIST, "version-list"},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (types[i].type == type) {
            return types[i].name;
        }
    }
    return NULL;
}

bool bpki_chunk_is_ours(const bpk_chunk *chunk) {
    while (chunk && bpki_type_name(chunk->type)) {
        chunk = chunk->parent;
    }
    return !chunk;
}
