/* The chunk header, the chunk types and the limits of the format. docs/format.md specifies every byte. */
#ifndef BPKI_FORMAT_H
#define BPKI_FORMAT_H

#include <bmspack/chunks.h>

#define FORMAT_VERSION BPK_FORMAT_VERSION
#define CHUNK_HEADER_SIZE 12u
#define MAX_CHUNK_SIZE UINT32_MAX
#define MAX_CHUNK_DEPTH 32u

#define MAX_CHART_TEXT (64u << 20)
#define MAX_CHART_OBJECTS 4000000u
#define MAX_CONTROL_DEPTH 256u
#define MAX_SONG_FILES 200000u
#define MAX_FILE_SIZE (MAX_CHUNK_SIZE - CHUNK_HEADER_SIZE)
#define MAX_IMAGE_PIXELS 64000000u
#define MAX_SOUND_CHANNELS 8u
#define MAX_SAMPLE_RATE 1000000u
#define MAX_SOUND_SAMPLES (UINT32_MAX / 2)
/* Samples or pixels per stored byte: above what real media reach, and low enough that a tiny pack stays tiny. */
#define MAX_MEDIA_RATIO 32768u

enum chunk_type {
    CHUNK_HEAD = 0x0001,
    CHUNK_SUMMARY = 0x0002,
    CHUNK_INDEX = 0x0003,
    CHUNK_SONG = 0x8004,
    CHUNK_CHART = 0x8005,
    /* One for each bpk_file_kind, in its order. */
    CHUNK_FILE = 0x0010,
    CHUNK_CHART_TEXT = 0x0011,
    CHUNK_SOUND = 0x0012,
    CHUNK_IMAGE = 0x0013,
    CHUNK_VIDEO = 0x0014,
    /* One for each chart_part, in its order. */
    CHUNK_BRANCHES = 0x0020,
    CHUNK_HEADERS = 0x0021,
    CHUNK_SLOTS = 0x0022,
    CHUNK_BARS = 0x0023,
    CHUNK_TIMING = 0x0024,
    CHUNK_OBJECTS = 0x0025,
    /* One for each shared_kind, in its order. */
    CHUNK_VORBIS_SETUP = 0x0030,
    CHUNK_VORBIS_COMMENT = 0x0031,
    CHUNK_MODEL = 0x0032,
    /* Copies of what many files depend on. Only salvage reads them. */
    CHUNK_SPARE_INDEX = 0x0040,
    CHUNK_SPARE_HEADERS = 0x0041,
    /* In a pack of another's history: all that the other held. */
    CHUNK_VERSION_LIST = 0x0050,
};

/* The chunks that files share. Each is numbered among those of its kind. */
enum shared_kind { SHARED_SETUP, SHARED_COMMENT, SHARED_MODEL, SHARED_KINDS };

static inline bool is_shared_type(uint16_t type) {
    return type >= CHUNK_VORBIS_SETUP && type <= CHUNK_MODEL;
}

static inline bool is_file_type(uint16_t type) {
    return type >= CHUNK_FILE && type <= CHUNK_VIDEO;
}

void bpki_chunk_header(uint8_t header[CHUNK_HEADER_SIZE], uint64_t size, uint16_t type, const char *name);

/* NULL for a type that this version does not define. */
const char *bpki_type_name(uint16_t type);

/* Whether bmspack defines the chunk and every container around it. What lies in other chunks is not its business. */
bool bpki_chunk_is_ours(const bpk_chunk *chunk);

#endif
