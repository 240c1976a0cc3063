/* The entropy coder of re-coded Vorbis and of paletted pictures: tANS, with tables that were trained on the song.
 * docs/codecs.md specifies it. */
#ifndef BPKI_MODEL_H
#define BPKI_MODEL_H

#include "runtime/codecs/bits.h"
#include "runtime/codecs/shared.h"

#define STATE_BITS 9u
#define TABLE_SIZE (1u << STATE_BITS)
#define SYMBOL_BITS 11u
#define MAX_SYMBOLS (1u << SYMBOL_BITS)
#define MAX_CODERS 256u
#define MAX_CODER_TABLES 255u
#define MAX_MODEL_TABLES 1024u
/* How many symbols may be taken after one refill(). */
#define SYMBOLS_PER_REFILL 4u

/* What a table has for a state, from the low bits: how many bits to read, in a byte, which is all that a shift
 * instruction looks at; the symbol; a flag; and what those bits are added to for the next state. */
#define SYMBOL_SHIFT 8u
#define ESCAPE_FLAG (1u << (SYMBOL_SHIFT + SYMBOL_BITS))
#define BASE_SHIFT (SYMBOL_SHIFT + SYMBOL_BITS + 1)

typedef struct coder_shape {
    uint32_t context_count, symbol_count;
} coder_shape;

typedef struct model_shape {
    uint32_t coder_count;
    coder_shape coders[MAX_CODERS];
} model_shape;

/* Codes one kind of symbol. */
typedef struct symbol_coder {
    const uint8_t *table_of_context;
    const uint32_t *tables;
    coder_shape shape;
    uint32_t table_count; /* at least 1 */
} symbol_coder;

/* Never changes once it is read. Whatever bits are read with it, states and symbols stay in range. */
typedef struct entropy_model {
    const memory_heap *heap;
    uint32_t coder_count;
    symbol_coder coders[];
} entropy_model;

/* Fails with BPK_ERROR_CORRUPT or _MEMORY. `heap` must outlive the model. */
bpk_result bpki_model_open(const memory_heap *heap, byte_cursor data, entropy_model **model, bpk_error *error);
void bpki_model_close(entropy_model *model);

/* Gives one of the pack's models, which is the use's `parsed`. */
bpk_result bpki_model_use(const bpk_pack *pack, uint32_t number, shared_use *use, bpk_error *error);

/* Passes the padding before a stream, and reads its first states. */
bit_reader bpki_symbols_start(byte_cursor stream, uint32_t *states, size_t state_count);

static ALWAYS_INLINE uint32_t low_bits_of(uint32_t value, uint32_t count) {
#ifdef __BMI2__
    return __builtin_ia32_bzhi_si(value, count); /* GCC takes three instructions otherwise. */
#else
    return value & ((1u << count) - 1);
#endif
}

/* Fewer than SYMBOLS_PER_REFILL have been taken since the last refill(). A symbol waits for the look-up of the last
 * that used its state, so callers keep several states and take them in turn. */
static ALWAYS_INLINE uint32_t take_symbol(bit_reader *in, const symbol_coder *coder, size_t context, uint32_t *state) {
    const uint32_t *table = coder->tables + (size_t)coder->table_of_context[context] * TABLE_SIZE;
    uint32_t entry = table[*state], bit_count = (uint8_t)entry;
    *state = (entry >> BASE_SHIFT) + low_bits_of((uint32_t)in->at_hand, bit_count);
    drop_bits(in, bit_count);
    if (UNLIKELY(entry & ESCAPE_FLAG)) {
        uint32_t symbol = read_bits(in, bit_width(coder->shape.symbol_count - 1));
        return symbol < coder->shape.symbol_count ? symbol : 0;
    }
    return entry >> SYMBOL_SHIFT & (MAX_SYMBOLS - 1);
}

#endif
