/* Reading a re-coded packet's symbols from its block. It is compiled twice: for AVX2, and for all other paths. */
#ifndef BPKI_RECODED_READING_H
#define BPKI_RECODED_READING_H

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

#endif
