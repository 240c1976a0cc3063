/* Reading a re-coded packet's symbols, and decoding from them: the stages after that are those of any packet, so the
 * samples are too. */
#ifndef BPKI_VORBIS_RECODED_H
#define BPKI_VORBIS_RECODED_H

#include "runtime/codecs/vorbis/packet/packet.h"
#include "runtime/codecs/vorbis/recoded/recoder.h"

typedef symbol_coder port_coder;

typedef struct symbol_port {
    bit_reader bits;
    uint32_t first, second, third, fourth; /* the states */
    const symbol_coder *coders;
} symbol_port;

static ALWAYS_INLINE port_coder coder_of(const symbol_port *port, uint32_t number) {
    return port->coders[number];
}

static ALWAYS_INLINE void prepare_symbols(symbol_port *port) {
    refill(&port->bits);
}

/* The states move up by one, which costs nothing where four symbols follow each other. */
static ALWAYS_INLINE uint32_t pass_symbol(symbol_port *port, const port_coder *coder, size_t context,
                                          const uint16_t *given) {
    (void)given;
    uint32_t state = port->first, symbol = take_symbol(&port->bits, coder, context, &state);
    port->first = port->second;
    port->second = port->third;
    port->third = port->fourth;
    port->fourth = state;
    return symbol;
}

#include "runtime/codecs/vorbis/recoded/symbols.h"

static bool read_symbols(vorbis_recoder *recoder) {
    const uint32_t *states = recoder->stream.states;
    symbol_port port = {recoder->stream.bits, states[0], states[1], states[2], states[3], recoder->model->coders};
    bool is_valid = pass_packet(&port, recoder, RAW_HEAD);
    recoder->stream = (symbol_stream){port.bits, {port.first, port.second, port.third, port.fourth}};
    return is_valid;
}

static uint32_t decode_symbols(vorbis_decoder *decoder, const vorbis_recoder *recoder) {
    const mode_plan *mode = mode_at_hand(recoder);
    for (uint32_t channel = 0; channel < decoder->setup->format.channels; channel++) {
        channel_floor *floor = &decoder->floors[channel];
        floor->is_used = floors_at_hand(recoder) >> channel & 1;
        if (channel == 1 && floors_at_hand(recoder) == 3 && ((recoder->head - 1) & HEAD_SAME_FLOORS)) {
            floor->floor1 = decoder->floors[0].floor1;
        } else if (floor->is_used) {
            for (size_t post = 0; post < mode->floor->post_count; post++) {
                floor->floor1.heights[post] = recoder->floors[channel][post];
            }
            settle_heights(mode->floor, floor);
        }
    }
    const channel_mapping *mapping = mode->mode->mapping;
    residue_job job = plan_residue(decoder, mapping, 0, find_coded_channels(decoder, mapping),
                                   mode->vector_size / mode->planes_per_vector);
    job.classes = recoder->classes;
    uint32_t coded_bins = widen_sums(&job);
    uncouple_all(decoder, mapping, coded_bins);
    return finish_packet(decoder, mode->mode, coded_bins);
}

#define VORBIS_PATH(name)                                                                                              \
    { name, LEAST_BLOCK_SIZE, decode_packet, read_symbols, decode_symbols }

#endif
