#include "packer/encode/symbols.h"

#include <assert.h>
#include <stdlib.h>

#define MAX_STATES 8u

/* The states of a table that give one symbol. They lie together in the encoder's, from the lowest. */
typedef struct symbol_states {
    uint16_t first, count;
    uint16_t most_bits; /* that a state sheds to code it; some shed one less */
} symbol_states;

typedef struct context_tables {
    uint32_t first_symbol; /* of the encoder's; the escape follows the coder's own */
    uint16_t table, symbol_count;
} context_tables;

bool bpki_tokens_reserve(token_list *tokens, size_t count) {
    if (count <= tokens->capacity - tokens->count) {
        return true;
    }
    size_t capacity = 2 * tokens->count + count;
    symbol_token *items = realloc(tokens->items, capacity * sizeof *items);
    if (items) {
        *tokens = (token_list){items, tokens->count, capacity};
    }
    return items != NULL;
}

static void turn_table(const uint32_t *entries, uint32_t symbol_count, symbol_states *symbols, uint16_t *states) {
    uint16_t symbol_of_state[TABLE_SIZE], first = 0;
    for (size_t state = 0; state < TABLE_SIZE; state++) {
        uint32_t entry = entries[state];
        symbol_of_state[state] =
            (uint16_t)(entry & ESCAPE_FLAG ? symbol_count : entry >> SYMBOL_SHIFT & (MAX_SYMBOLS - 1));
        symbols[symbol_of_state[state]].count++;
    }
    for (symbol_states *symbol = symbols; symbol <= symbols + symbol_count; symbol++) {
        symbol->first = first = (uint16_t)(first + symbol->count);
        symbol->most_bits = (uint16_t)(STATE_BITS + 1 - bit_width(symbol->count));
    }
    for (size_t state = TABLE_SIZE; state-- > 0;) {
        states[--symbols[symbol_of_state[state]].first] = (uint16_t)(TABLE_SIZE + state);
    }
}

bpk_result bpki_symbol_encoder_open(symbol_encoder *encoder, const entropy_model *model, bpk_error *error) {
    const symbol_coder *end = model->coders + model->coder_count;
    uint32_t contexts = 0, symbols = 0, tables = 0;
    for (const symbol_coder *coder = model->coders; coder < end; coder++) {
        contexts += coder->shape.context_count;
        symbols += coder->table_count * (coder->shape.symbol_count + 1);
        tables += coder->table_count;
    }
    *encoder = (symbol_encoder){model, bpki_allocate(NULL, contexts, sizeof(context_tables), error),
                                bpki_allocate_zeroed(NULL, symbols, sizeof(symbol_states), error),
                                bpki_allocate(NULL, tables, TABLE_SIZE * sizeof(uint16_t), error)};
    if (!encoder->of_context || !encoder->symbols || !encoder->states) {
        return BPK_ERROR_MEMORY;
    }
    contexts = symbols = tables = 0;
    for (const symbol_coder *coder = model->coders; coder < end; coder++) {
        uint32_t symbol_count = coder->shape.symbol_count;
        for (size_t i = 0; i < coder->shape.context_count; i++) {
            uint32_t table = coder->table_of_context[i];
            encoder->of_context[contexts++] = (context_tables){symbols + table * (symbol_count + 1),
                                                               (uint16_t)(tables + table), (uint16_t)symbol_count};
        }
        for (size_t i = 0; i < coder->table_count; i++, symbols += symbol_count + 1) {
            turn_table(coder->tables + i * TABLE_SIZE, symbol_count, encoder->symbols + symbols,
                       encoder->states + (size_t)tables++ * TABLE_SIZE);
        }
    }
    return BPK_OK;
}

void bpki_symbol_encoder_close(symbol_encoder *encoder) {
    free(encoder->of_context);
    free(encoder->symbols);
    free(encoder->states);
}

/* Symbols are coded from the last to the first, so the stream is written from its end. */
typedef struct backward_writer {
    uint8_t *start; /* of the whole bytes so far; eight before it may be stored to */
    uint64_t bits;  /* the lowest `count` come before those */
    uint32_t count;
} backward_writer;

/* 0 to 32 bits. */
static ALWAYS_INLINE void prepend_bits(backward_writer *out, uint32_t value, uint32_t count) {
    out->bits = out->bits << count | value;
    out->count += count;
    uint64_t at_top = out->bits << 1 << (63 - out->count);
    memcpy(out->start - sizeof at_top, &at_top, sizeof at_top);
    out->start -= out->count / 8;
    out->count %= 8;
}

void bpki_encode_symbols(const symbol_encoder *shared_encoder, const token_list *tokens, size_t state_count,
                         byte_buffer *out) {
    assert(state_count == 4 || state_count == MAX_STATES);
    size_t most = (tokens->count + state_count) * (STATE_BITS + SYMBOL_BITS) / 8 + 2 * sizeof(uint64_t);
    uint8_t *room = bpki_buffer_reserve(out, most);
    if (!room) {
        return;
    }
    const symbol_encoder encoder = *shared_encoder;
    const symbol_token *items = tokens->items;
    backward_writer writer = {.start = room + most};
    uint32_t states[MAX_STATES];
    for (size_t i = 0; i < MAX_STATES; i++) {
        states[i] = TABLE_SIZE;
    }
    for (size_t i = tokens->count; i-- > 0;) {
        context_tables tables = encoder.of_context[items[i] >> SYMBOL_BITS];
        uint32_t symbol = items[i] % MAX_SYMBOLS, state = states[i & (state_count - 1)];
        symbol_states own = encoder.symbols[tables.first_symbol + symbol];
        if (UNLIKELY(own.count == 0)) {
            prepend_bits(&writer, symbol, bit_width(tables.symbol_count - 1u));
            own = encoder.symbols[tables.first_symbol + tables.symbol_count];
        }
        uint32_t bit_count = (uint32_t)own.most_bits - (state >> own.most_bits < own.count);
        prepend_bits(&writer, state & ((1u << bit_count) - 1), bit_count);
        states[i & (state_count - 1)] =
            encoder.states[tables.table * TABLE_SIZE + own.first + (state >> bit_count) - own.count];
    }
    for (size_t i = state_count; i-- > 0;) {
        prepend_bits(&writer, states[i] - TABLE_SIZE, STATE_BITS);
    }
    prepend_bits(&writer, 1, 1);
    prepend_bits(&writer, 0, (8 - writer.count) % 8);
    size_t size = (size_t)(room + most - writer.start);
    memmove(room, writer.start, size);
    out->size += size;
}
