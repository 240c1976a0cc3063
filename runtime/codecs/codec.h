/* A codec is one way in which a pack stores a sound or an image. Adding one takes a descriptor, and a row in the table
 * of codec.c. */
#ifndef BPKI_CODEC_H
#define BPKI_CODEC_H

#include "chunkspec/base/sink.h"
#include "runtime/codecs/samples.h"
#include "runtime/pack/pack.h"

#define FAIL_NEWER_CODEC(error)                                                                                        \
    FAIL(error, BPK_ERROR_VERSION, "the file is stored in a way that needs a newer version of bmspack: update it")

/* The sound being decoded. */
typedef struct sound_source {
    const bpk_pack *pack;
    const pack_file *file;
    byte_buffer scratch;
    byte_cursor block; /* what is left of the current block */
    void *decoder;     /* the codec's own */
} sound_source;

static inline sound_source source_of(const bpk_pack *pack, const pack_file *file) {
    return (sound_source){.pack = pack, .file = file, .scratch.heap = &pack->heap};
}

static inline bpk_result load_sound_block(sound_source *source, uint32_t block, bpk_error *error) {
    return bpki_blocks_view(source->pack->reader, source->file->entry, block, 1, &source->scratch, &source->block,
                            error);
}

/* Points `media` at all the file's media blocks, which may be read into `scratch`. */
static inline bpk_result view_media(const bpk_pack *pack, const pack_file *file, byte_buffer *scratch,
                                    byte_cursor *media, bpk_error *error) {
    return bpki_blocks_view(pack->reader, file->entry, 0, file->record.media_blocks, scratch, media, error);
}

/* What files share, a codec keeps with the pack: see shared.h. */
typedef struct codec_descriptor {
    const char *name;
    bpk_file_kind kind;
    /* Whether the file's parameters are ones that the calls below can work with. NULL if all are. */
    bool (*validate)(const bpk_pack *pack, const pack_file *file);

    /* ---- Sounds. `close` follows `open` even if that fails. Both may be NULL. */
    bpk_result (*open)(sound_source *source, bpk_error *error);
    void (*close)(sound_source *source);
    /* Moves to the first frame of a block. `in_sequence` says that the block before was just decoded to its end. */
    bpk_result (*start_block)(sound_source *source, uint32_t block, bool in_sequence, bpk_error *error);
    /* Decodes the block's next frames, at least one. They stay valid until the next call. */
    bpk_result (*next_run)(sound_source *source, sample_run *run, bpk_error *error);
    /* May be NULL. Decodes a whole block to 16-bit frames, and leaves the codec's place unknown. */
    bpk_result (*decode_block)(sound_source *source, uint32_t block, int16_t *samples, bpk_error *error);

    /* ---- Images. `pixels` has room for the RGBA8. */
    bpk_result (*decode)(const bpk_pack *pack, const pack_file *file, uint8_t *pixels, bpk_error *error);

    /* ---- Sends what lies between the wrapper's prefix and suffix, for the restore method that is the codec's own. */
    uint32_t restore_method;
    bpk_result (*restore)(const bpk_pack *pack, const pack_file *file, const file_wrapper *wrapper, byte_sink sink,
                          bpk_error *error);
} codec_descriptor;

extern const codec_descriptor bpki_pcm_codec, bpki_flac_codec, bpki_vorbis_codec, bpki_lanes_codec;
extern const codec_descriptor bpki_rgba_codec, bpki_raster_codec, bpki_image_file_codec, bpki_paletted_codec;

/* Gives the codec of a file, once that has validated it. Fails with BPK_ERROR_VERSION for a codec that this version
 * does not know, _UNSUPPORTED for one that the build left out, or _CORRUPT. */
bpk_result bpki_codec_find(const bpk_pack *pack, const pack_file *file, const codec_descriptor **codec,
                           bpk_error *error);

#endif
