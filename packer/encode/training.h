/* Making a model from a sample of the symbols that it is to code. */
#ifndef BPKI_TRAINING_H
#define BPKI_TRAINING_H

#include "chunkspec/base/array.h"
#include "packer/encode/symbols.h"

/* How often each symbol came in each context. The order in which they are counted makes no difference. */
typedef struct symbol_counts {
    const model_shape *shape;
    uint32_t first_contexts[MAX_CODERS + 1];
    uint32_t *first_cells; /* of each context */
    uint16_t *cells;       /* small, since there are millions */
    ARRAY(uint32_t) wraps; /* a cell, for each time that it has wrapped */
} symbol_counts;

/* Close them after a failure too. */
bpk_result bpki_counts_open(symbol_counts *counts, const model_shape *shape, bpk_error *error);
void bpki_counts_add(symbol_counts *counts, const token_list *tokens);
void bpki_counts_close(symbol_counts *counts);

typedef struct trained_coder {
    uint32_t table_count;
    byte_buffer bytes; /* its map and its tables, as a model has them */
    double bits;       /* about what the sample takes with it */
} trained_coder;

/* The sample is one part in `scale` of all that will be coded. Safe from many threads. */
bpk_result bpki_train_coder(const symbol_counts *counts, uint32_t number, double scale, trained_coder *coder,
                            bpk_error *error);

void bpki_model_encode(byte_buffer *out, const model_shape *shape, const trained_coder *coders);

#endif
