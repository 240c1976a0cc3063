/* A file in the form that a pack stores, before it has its place in one. */
#ifndef BPKI_STORED_FILE_H
#define BPKI_STORED_FILE_H

#include <bmspack/pack.h>

#include "chunkspec/payload.h"
#include "chunkspec/records/file.h"
#include "packer/song/base/cancel.h"

typedef struct stored_file {
    uint16_t type;
    file_record record;
    chunk_payload payload;
    byte_buffer block_frames;
    byte_buffer vorbis_setup, vorbis_comment;
    /* If its codec has a model: a new one, or else one in a pack. Neither is owned. */
    struct {
        const chunk_payload *trained;
        const bpk_reader *reader;
        const index_entry *entry;
    } model;
    uint64_t decoded_size;
    const char *mended; /* what was wrong with the file, if it is usable all the same */
    bool needs_no_tail; /* it is only to be decoded */
} stored_file;

void bpki_stored_free(stored_file *file);

/* Makes `file` a sound or an image with no blocks yet. Fails with BPK_ERROR_SOURCE or _LIMIT if no pack can hold it. */
bpk_result bpki_start_sound(stored_file *file, uint32_t codec, uint32_t sample_rate, uint32_t channels,
                            bpk_error *error);
bpk_result bpki_start_image(stored_file *file, uint32_t codec, uint32_t width, uint32_t height, size_t source_size,
                            bpk_error *error);

void bpki_add_sound_block(stored_file *file, byte_cursor bytes, uint32_t frame_count, int level);

/* Adds data of any size as media blocks. */
void bpki_add_media(stored_file *file, byte_cursor bytes, int level);

/* Takes over a buffer as the only block of a file that is played and never written, so it gets no checksum. */
void bpki_adopt_media(stored_file *file, byte_buffer *bytes);

/* Ends the file with the bytes of `original` around `body`, which lies inside it, and any Ogg page list. */
void bpki_add_wrapper(stored_file *file, uint32_t restore, byte_cursor original, byte_cursor body,
                      byte_cursor ogg_pages);

/* Ends the file with the whole original, in place of any wrapper. */
void bpki_add_original(stored_file *file, byte_cursor original, int level);

/* Fails if the work was cancelled or memory ran out on the way, or if the file is too large for a chunk. */
bpk_result bpki_stored_check(const stored_file *file, bpk_error *error);

/* Whether every reader would take the file, once its record has the size of the original. */
bool bpki_stored_is_valid(const stored_file *file);

#endif
