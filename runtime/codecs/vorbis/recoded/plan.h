/* Re-coded Vorbis keeps a packet's symbols, and codes them with a model in place of the setup's Huffman words. A plan
 * is what follows for that from a setup. docs/codecs.md specifies it. */
#ifndef BPKI_RECODED_PLAN_H
#define BPKI_RECODED_PLAN_H

#include "runtime/codecs/model.h"
#include "runtime/codecs/vorbis/setup/setup.h"

#define MAX_RECODED_CHANNELS 2u
#define MAX_RECODED_MODES 2u
#define MAX_RECODED_CLASSES 16u

/* A packet's first symbol. All but RAW_HEAD are one more than these bits. */
#define RAW_HEAD 0u
enum head_bit {
    HEAD_MODE = 1,
    HEAD_WINDOW_SHIFT = 1, /* two bits */
    HEAD_FLOORS_SHIFT = 3, /* a bit for each channel that has one */
    HEAD_SAME_FLOORS = 32,
    HEAD_SYMBOLS = 65
};

#define HEAD_CODER 0u
#define FLOOR_SYMBOLS 256u
#define FLOOR_CONTEXTS_PER_POST (2u * 12u * 3u)
#define CLASS_CONTEXTS (MAX_RECODED_CLASSES * MAX_RECODED_CLASSES * 8u)
#define WORD_CONTEXTS 256u

/* A codebook by its symbols: the entries that have a word, counted from 0. */
typedef struct symbol_book {
    uint32_t symbol_count, dimensions;
    const uint16_t *symbol_of_entry; /* 0 for one without a word */
    const huffman_word *words;
    const uint16_t *packed_vectors; /* NULL if the codebook has none */
} symbol_book;

typedef struct mode_plan {
    const packet_mode *mode;
    const floor1_setup *floor;
    const residue_setup *residue;
    uint32_t planes_per_vector, vector_size, partition_count;
    uint32_t floor_coder, class_coder;
    uint8_t word_coders[MAX_RECODED_CLASSES][MAX_RESIDUE_PASSES];
} mode_plan;

typedef struct recoding_plan {
    const vorbis_setup *setup;
    mode_plan modes[MAX_RECODED_MODES];
    model_shape shape;
    symbol_book books[]; /* one for each of the setup's */
} recoding_plan;

/* Sets the setup's `plan`, which stays NULL if its packets cannot be re-coded. Fails only for lack of memory. */
bpk_result bpki_recoding_plan_make(vorbis_setup *setup, bpk_error *error);

bool bpki_recoding_plan_suits(const recoding_plan *plan, const entropy_model *model);

static inline const symbol_book *symbols_of(const recoding_plan *plan, const codebook *book) {
    return &plan->books[book - plan->setup->books.items];
}

/* What an encoder is taken to choose for a floor's post: the first of its class's books that has so many entries. */
static inline uint32_t floor_choice(const floor1_class *kind, uint32_t departure) {
    uint32_t choice = 0;
    while (choice + 1 < 1u << kind->choice_bits &&
           departure >= (kind->books[choice] ? kind->books[choice]->entry_count : 1)) {
        choice++;
    }
    return choice;
}

#endif
