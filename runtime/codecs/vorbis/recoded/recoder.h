/* One sound's way through its re-coded blocks: the symbols of the packet at hand, and what earlier packets leave for
 * its contexts. The packer goes the same way with it, in the other direction. */
#ifndef BPKI_RECODER_H
#define BPKI_RECODER_H

#include "chunkspec/records/ogg.h"
#include "runtime/codecs/vorbis/decoder.h"
#include "runtime/codecs/vorbis/recoded/plan.h"

#define RECODED_STATES 4u
/* Packets of silence take next to no bits, and each is work. */
#define MAX_PACKETS_PER_BYTE 4u
/* Zeroes on both sides of a vector's means, so that the loops need no case for the ends. */
#define MEANS_MARGIN 16u

typedef struct mode_history {
    uint32_t residue_count; /* since the block began */
    uint8_t floor[MAX_FLOOR1_POSTS];
    uint8_t *classes;
    int16_t *means[MAX_RECODED_CHANNELS];
} mode_history;

typedef struct symbol_stream {
    bit_reader bits;
    uint32_t states[RECODED_STATES]; /* the next to be used first */
} symbol_stream;

struct vorbis_recoder {
    table_pool pool;
    const recoding_plan *plan;
    const entropy_model *model; /* NULL while one is being trained */
    symbol_stream stream;
    uint32_t packets_left;
    packet_reader raw_packets;

    /* ---- The packet at hand. */
    uint32_t head;
    uint8_t floors[MAX_RECODED_CHANNELS][MAX_FLOOR1_POSTS]; /* what Vorbis codes: two heights, and then departures */
    uint8_t *classes;                                       /* laid out as a residue_job's */
    uint16_t *sums;                                         /* and as its scratch */
    uint16_t *words;                                        /* NULL unless they are kept: see words_of() */
    uint8_t *packet;                                        /* likewise: room for any that is rebuilt */

    mode_history history[MAX_RECODED_MODES];
    size_t history_size; /* of the memory from the first history's means on */
    uint8_t *levels, *contexts;
    uint16_t *partitions;
};

/* To play, give the `sums` of a decoder, which is its scratch. With NULL the recoder has its own, and keeps the words.
 * Fails only for lack of memory. */
bpk_result bpki_recoder_open(const memory_heap *heap, const recoding_plan *plan, const entropy_model *model, void *sums,
                             vorbis_recoder **recoder, bpk_error *error);
void bpki_recoder_close(vorbis_recoder *recoder);

/* Forgets the earlier packets. */
void bpki_recoder_forget(vorbis_recoder *recoder);

/* Returns false if the block has more packets than its stored size may. */
bool bpki_recoder_start(vorbis_recoder *recoder, byte_cursor block, size_t stored_size);

/* Reads the next packet's symbols, and gives the packet itself if its head is RAW_HEAD. Returns false if the block has
 * no more, or is damaged. */
bool bpki_recoder_next(vorbis_recoder *recoder, const vorbis_path *path, byte_cursor *raw);

/* The same for a recoder that keeps its words, which gives every packet as it came. */
bool bpki_recoder_rebuild(vorbis_recoder *recoder, const vorbis_path *path, byte_cursor *packet);

/* A path's `read_symbols`, for the build's target. Returns false for a head that the setup cannot have. */
bool bpki_recoder_read_symbols(vorbis_recoder *recoder);

/* ---- For a packet that is not raw. */

static inline const mode_plan *mode_at_hand(const vorbis_recoder *recoder) {
    return &recoder->plan->modes[(recoder->head - 1) & HEAD_MODE];
}

/* A bit for each channel. */
static inline uint32_t floors_at_hand(const vorbis_recoder *recoder) {
    return (recoder->head - 1) >> HEAD_FLOORS_SHIFT & 3;
}

static inline uint32_t count_vectors(const vorbis_recoder *recoder) {
    const mode_plan *mode = mode_at_hand(recoder);
    uint32_t floors = floors_at_hand(recoder);
    if (floors == 0 || mode->planes_per_vector == 2) {
        return floors != 0;
    }
    return floors == 3 || mode->mode->mapping->coupling_count > 0 ? 2 : 1;
}

static inline uint8_t *classes_at_hand(const vorbis_recoder *recoder, size_t vector) {
    return recoder->classes + vector * (mode_at_hand(recoder)->partition_count + BUFFER_SLACK);
}

/* A partition's symbols of this pass start at the same offset here as its values do in `sums`. */
static inline uint16_t *words_of(const vorbis_recoder *recoder, size_t pass) {
    const vorbis_format *format = &recoder->plan->setup->format;
    return recoder->words + pass * format->channels * format->block_sizes[1] / 2;
}

#endif
