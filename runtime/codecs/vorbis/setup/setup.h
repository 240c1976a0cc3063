/* All that a stream's identification and setup headers say, as tables ready for decoding. A setup never changes once it
 * is read, so any number of decoders and threads may share it. */
#ifndef BPKI_VORBIS_SETUP_H
#define BPKI_VORBIS_SETUP_H

#include "chunkspec/format.h"
#include "runtime/codecs/vorbis/setup/floor0.h"
#include "runtime/codecs/vorbis/setup/floor1.h"
#include "runtime/codecs/vorbis/setup/residue.h"
#include "runtime/codecs/vorbis/setup/transform.h"

#define MAX_VORBIS_MODES 64u
#define MAX_SUBMAPS 16u
#define MAX_COUPLINGS 256u

typedef struct vorbis_format {
    uint32_t channels, sample_rate;
    uint32_t block_sizes[2]; /* short and long */
} vorbis_format;

typedef struct floor_setup {
    bool is_floor1;
    union {
        floor0_setup floor0;
        floor1_setup floor1;
    };
} floor_setup;

/* Channels that share a floor and a residue. */
typedef struct submap {
    const floor_setup *floor;
    const residue_setup *residue;
} submap;

typedef struct channel_coupling {
    uint8_t magnitude, angle;
} channel_coupling;

typedef struct channel_mapping {
    uint32_t submap_count, coupling_count;
    uint8_t submap_of_channel[MAX_SOUND_CHANNELS];
    submap submaps[MAX_SUBMAPS];
    channel_coupling couplings[MAX_COUPLINGS];
} channel_mapping;

typedef struct packet_mode {
    bool is_long;
    const channel_mapping *mapping;
} packet_mode;

typedef struct vorbis_setup {
    table_pool pool;
    vorbis_format format;
    codebook_list books;
    const struct recoding_plan *plan; /* NULL until one is made */
    uint32_t mode_count, mode_bits;
    packet_mode modes[MAX_VORBIS_MODES];
    transform_tables transforms[2]; /* short and long */
    floor1_gains gains;
} vorbis_setup;

/* Returns false unless the packet is a valid identification header. It may state more channels than a sound can
 * have. */
bool bpki_vorbis_identify(byte_cursor packet, vorbis_format *format);

/* Fails with BPK_ERROR_CORRUPT, _LIMIT or _MEMORY. `heap` must outlive the setup. */
bpk_result bpki_vorbis_setup_open(const memory_heap *heap, const vorbis_format *format, byte_cursor packet,
                                  vorbis_setup **setup, bpk_error *error);
void bpki_vorbis_setup_close(vorbis_setup *setup);

/* Takes the first bits of a packet. NULL if it is not audio, in which case a decoder passes over it. */
static ALWAYS_INLINE const packet_mode *read_packet_mode(bit_reader *in, const vorbis_setup *setup) {
    bool is_audio = !read_flag(in);
    uint32_t number = read_bits(in, setup->mode_bits);
    return is_audio && number < setup->mode_count && !has_overrun(in) ? &setup->modes[number] : NULL;
}

#endif
