/* What the sound codecs give to a stream, and to the restoring of files. */
#ifndef BPKI_CODEC_H
#define BPKI_CODEC_H

#include "chunkspec/base/sink.h"
#include "runtime/codecs/samples.h"
#include "runtime/pack/pack.h"

#define FAIL_LEFT_OUT(error, codec)                                                                                    \
    FAIL(error, BPK_ERROR_UNSUPPORTED, "this build of bmspack has no " codec " support: use an instant pack")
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

static inline bpk_result load_sound_block(sound_source *source, uint32_t block, bpk_error *error) {
    return bpki_blocks_view(source->pack->reader, source->file->entry, block, 1, &source->scratch, &source->block,
                            error);
}

typedef struct sound_codec {
    /* `close` follows even if this fails. Both may be NULL. */
    bpk_result (*open)(sound_source *source, bpk_error *error);
    void (*close)(sound_source *source);
    /* Moves to the first frame of a block. `in_sequence` says that the block before was just decoded to its end. */
    bpk_result (*start_block)(sound_source *source, uint32_t block, bool in_sequence, bpk_error *error);
    /* Decodes the block's next frames, at least one. They stay valid until the next call. */
    bpk_result (*next_run)(sound_source *source, sample_run *run, bpk_error *error);
} sound_codec;

extern const sound_codec bpki_flac_codec, bpki_vorbis_codec;

/* Whether a setup header is safe to give to libvorbis, in which a codebook of a dozen bytes can take a hundred
 * megabytes of heap and overflow the stack. */
bool bpki_vorbis_codebooks_fit(byte_cursor setup);

/* Frees what the pack has cached for its Vorbis sounds. */
void bpki_vorbis_forget_setups(bpk_pack *pack);

/* Sends a FLAC sound as the samples of a WAV file. */
bpk_result bpki_sound_send_pcm(const bpk_pack *pack, const pack_file *file, byte_sink sink, bpk_error *error);

/* Sends a Vorbis sound as the Ogg pages that `pages` describes. */
bpk_result bpki_ogg_restore(const bpk_pack *pack, const pack_file *file, byte_cursor pages, byte_sink sink,
                            bpk_error *error);

#endif
