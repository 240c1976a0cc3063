/* A Vorbis I decoder: packets in, frames out. docs/architecture.md describes its stages and paths. */
#ifndef BPKI_VORBIS_DECODER_H
#define BPKI_VORBIS_DECODER_H

#include "runtime/codecs/vorbis/setup/setup.h"

/* A channel's floor, as one packet gives it. */
typedef struct channel_floor {
    bool is_used; /* else the channel is silent */
    union {
        struct {
            float amplitude;
            float coefficients[MAX_FLOOR0_ORDER];
        } floor0;
        struct {
            int32_t heights[MAX_FLOOR1_POSTS];
            uint64_t corners;
        } floor1;
    };
} channel_floor;

typedef struct vorbis_decoder vorbis_decoder;
typedef struct vorbis_recoder vorbis_recoder;

/* The stages in packet/, compiled for one kind of processor. Every path gives the same bits. */
typedef struct vorbis_path {
    const char *name;
    uint32_t least_block_size;
    uint32_t (*decode)(vorbis_decoder *decoder, byte_cursor packet);
    /* For re-coded packets: see recoded/recoder.h. */
    bool (*read_symbols)(vorbis_recoder *recoder);
    uint32_t (*decode_symbols)(vorbis_decoder *decoder, const vorbis_recoder *recoder);
} vorbis_path;

/* The paths that this build and processor can take, quickest first. NULL past the last, which is plain C. */
const vorbis_path *bpki_vorbis_path(size_t index);

/* No loop writes further than this many items past the end of its data. */
#define BUFFER_SLACK 16u

struct vorbis_decoder {
    table_pool pool;
    const vorbis_setup *setup;
    const vorbis_path *path;
    const transform_tables *previous; /* of the last block; NULL before the first */
    /* Half a long block each. A channel's spectrum, and in the end its samples. */
    float *planes[MAX_SOUND_CHANNELS];
    /* A quarter of a long block each: what the last block leaves for the next to overlap. */
    float *tails[MAX_SOUND_CHANNELS], *spare_tail;
    void *scratch;    /* each stage's own: two bytes for each bin of each channel, and at least four for each bin */
    uint8_t *classes; /* of the residue's partitions: one for each bin of each channel, and each channel's slack */
    channel_floor floors[];
};

/* A setup with blocks too small for `path` takes the plain one. `heap` and `setup` must outlive the decoder. Fails only
 * for lack of memory. */
bpk_result bpki_vorbis_decoder_open(const memory_heap *heap, const vorbis_setup *setup, const vorbis_path *path,
                                    vorbis_decoder **decoder, bpk_error *error);
void bpki_vorbis_decoder_close(vorbis_decoder *decoder);

/* Returns how many frames the packet completes. They lie in `planes` until the next call, and are all finite. The first
 * packet gives none, nor does one that is not audio. Any bytes will do: the format has a meaning for each. */
static inline uint32_t decode_vorbis_packet(vorbis_decoder *decoder, byte_cursor packet) {
    return decoder->path->decode(decoder, packet);
}

/* Makes the next packet a first one. */
static inline void restart_vorbis_decoder(vorbis_decoder *decoder) {
    decoder->previous = NULL;
}

#endif
