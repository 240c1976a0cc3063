/* The packer's side of the entropy coder: listing symbols, and coding them with a model. */
#ifndef BPKI_ENCODE_SYMBOLS_H
#define BPKI_ENCODE_SYMBOLS_H

#include "runtime/codecs/model.h"

/* A symbol, below its context. The contexts of a model are numbered through all its coders. */
typedef uint32_t symbol_token;

static inline symbol_token token_of(size_t context, uint32_t symbol) {
    return (uint32_t)context << SYMBOL_BITS | symbol;
}

/* `firsts` has room for one more than the coders, and ends with the count of all. */
static inline void number_contexts(const model_shape *shape, uint32_t *firsts) {
    firsts[0] = 0;
    for (uint32_t i = 0; i < shape->coder_count; i++) {
        firsts[i + 1] = firsts[i] + shape->coders[i].context_count;
    }
}

typedef struct token_list {
    symbol_token *items;
    size_t count, capacity;
} token_list;

/* Makes room for `count` more, or returns false. */
bool bpki_tokens_reserve(token_list *tokens, size_t count);

/* A model's tables, turned round. */
typedef struct symbol_encoder {
    const entropy_model *model;
    struct context_tables *of_context;
    struct symbol_states *symbols;
    uint16_t *states;
} symbol_encoder;

/* Close it after a failure too. */
bpk_result bpki_symbol_encoder_open(symbol_encoder *encoder, const entropy_model *model, bpk_error *error);
void bpki_symbol_encoder_close(symbol_encoder *encoder);

/* Appends the stream. `state_count` is 4 or 8. Each table has an escape, as those that are trained do. */
void bpki_encode_symbols(const symbol_encoder *encoder, const token_list *tokens, size_t state_count, byte_buffer *out);

#endif
