/* The attributes that the index holds for each file of a song. A file's chunk starts with `media_blocks` blocks in a
 * form that the runtime reads, and ends with whatever else it takes to restore the original. */
#ifndef BPKI_FILE_RECORD_H
#define BPKI_FILE_RECORD_H

#include "chunkspec/base/buffer.h"
#include "chunkspec/format.h"

#define MEDIA_ALIGNMENT_LOG2 6u

enum restore_method {
    RESTORE_MEDIA,   /* the media blocks themselves, inside the wrapper */
    RESTORE_TAIL,    /* the blocks after the media */
    RESTORE_DECODED, /* the media decoded to WAV samples or to a raster, inside the wrapper */
    RESTORE_OGG,     /* the Vorbis packets put back on their pages, inside the wrapper */
    RESTORE_NONE
};

enum media_codec {
    CODEC_NONE,
    CODEC_PCM,
    CODEC_FLAC,
    CODEC_VORBIS,
    CODEC_RGBA,
    CODEC_RASTER,
    CODEC_IMAGE_FILE,
    /* From version 2 on. */
    CODEC_LANES,
    CODEC_RECODED_VORBIS,
    CODEC_PALETTED,
    CODEC_COUNT
};

/* WAV's sample types. For the integers, the value is also the size in bytes. */
enum pcm_type { PCM_U8 = 1, PCM_S16, PCM_S24, PCM_S32, PCM_F32 };

static inline unsigned pcm_size(uint32_t type) {
    return type == PCM_F32 ? 4 : type;
}

/* Uncompressed BMP pixels, at offsets into the media bytes. */
typedef struct raster_layout {
    uint32_t bits; /* 1, 2, 4 or 8 with a palette; 24 or 32 without */
    uint32_t top_down;
    uint32_t pixel_offset;
    uint32_t palette_offset, palette_count, palette_entry_size;
} raster_layout;

/* The same for a paletted picture, whose first block is all that came before the pixels. */
typedef struct paletted_layout {
    uint32_t bits, top_down;
    uint32_t model;
    uint32_t palette_offset, palette_count, palette_entry_size;
} paletted_layout;

typedef struct file_record {
    uint32_t number;
    uint32_t content;      /* the file that holds the data; if that is another, nothing below `encoding` is stored */
    const char *disk_name; /* the name's own bytes where they are not the chunk's name, or "" */
    const char *encoding;  /* of a chart's text, if it was given and not detected; else "" */
    uint32_t size;
    uint32_t restore, media_blocks, codec;
    uint32_t sample_rate, channels;
    byte_cursor block_frames; /* the seek table: a u32 for each media block */
    uint32_t width, height;
    union {
        uint32_t all[6];
        uint32_t pcm_type;
        struct {
            uint32_t bits, min_block_size, max_block_size;
        } flac;
        struct {
            uint32_t setup, comment; /* each counts the chunks of its type in the pack */
            uint32_t skipped_frames; /* at the start of the first block */
            /* These two only if it is re-coded. */
            uint32_t model;
            uint32_t lender; /* 1 more than the number of the file that has the media blocks, if that is another */
        } vorbis;
        raster_layout raster;
        paletted_layout paletted;
    } parameters;
    /* What a later version has put after all that, as it is encoded: further parameters, and then further fields. */
    uint32_t later_parameter_count;
    byte_cursor later_bytes;
} file_record;

void bpki_file_record_encode(byte_buffer *out, uint16_t type, const file_record *file);
bool bpki_file_record_decode(byte_cursor in, uint16_t type, file_record *file);

/* Whether a later version has stored the file in a way that this one does not wholly know. */
static inline bool record_is_from_later(const file_record *file) {
    return file->later_bytes.left > 0 || file->codec >= CODEC_COUNT || file->restore > RESTORE_NONE;
}

/* The format version that a reader needs for the file, if this one knows its codec. */
static inline uint32_t version_of_record(const file_record *file) {
    return file->codec >= CODEC_LANES && file->codec < CODEC_COUNT ? 2 : 1;
}

static inline bool is_vorbis(const file_record *file) {
    return file->codec == CODEC_VORBIS || file->codec == CODEC_RECODED_VORBIS;
}

static inline bool borrows_media(const file_record *file) {
    return file->codec == CODEC_RECODED_VORBIS && file->parameters.vorbis.lender > 0;
}

/* The parameter that numbers the file's shared chunk of this kind, or NULL if it has none. */
uint32_t *bpki_shared_parameter(file_record *file, enum shared_kind kind);

#define NOT_SHARED UINT32_MAX

/* Its value, or NOT_SHARED. */
static inline uint32_t shared_number(file_record file, enum shared_kind kind) {
    const uint32_t *number = bpki_shared_parameter(&file, kind);
    return number ? *number : NOT_SHARED;
}

static inline uint32_t frames_in_block(const file_record *file, uint32_t block) {
    return (uint32_t)load_little_endian(file->block_frames.at + 4 * (size_t)block, 4);
}

/* The bytes of the original before and after the audio. */
typedef struct file_wrapper {
    byte_cursor prefix, suffix;
    byte_cursor ogg_pages; /* see ogg.h */
} file_wrapper;

void bpki_wrapper_encode(byte_buffer *out, const file_wrapper *wrapper);
bool bpki_wrapper_decode(byte_cursor in, file_wrapper *wrapper);

#endif
