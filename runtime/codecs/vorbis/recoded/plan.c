#include "runtime/codecs/vorbis/recoded/plan.h"

#include "runtime/codecs/vorbis/packet/residue_passes.h"

static bool can_be_recoded(const vorbis_setup *setup) {
    if (setup->format.channels > MAX_RECODED_CHANNELS || setup->mode_count > MAX_RECODED_MODES) {
        return false;
    }
    for (uint32_t i = 0; i < setup->mode_count; i++) {
        const channel_mapping *mapping = setup->modes[i].mapping;
        const residue_setup *residue = mapping->submaps->residue;
        if (mapping->submap_count > 1 || !mapping->submaps->floor->is_floor1 || residue->type == RESIDUE_STRIDED ||
            !residue->has_small_sums || residue->begin % 2 != 0 || residue->partition_size % 2 != 0 ||
            residue->class_count > MAX_RECODED_CLASSES) {
            return false;
        }
    }
    return true;
}

static bool list_symbols(const codebook *book, table_pool *pool, symbol_book *out, bpk_error *error) {
    size_t count = book->code.word_count, values = book->packed_vectors ? count * book->dimensions : 0;
    /* A book without words gets one of no bits, so that a symbol of 0 is always safe. */
    size_t size = (count + 1) * sizeof(huffman_word) + (book->entry_count + values) * sizeof(uint16_t);
    huffman_word *words = bpki_pool_take(pool, size, 1, error);
    if (!words) {
        return false;
    }
    uint16_t *vectors = (uint16_t *)(words + count + 1), *symbols = vectors + values;
    words[0] = (huffman_word){0};
    bpki_huffman_list_words(book->lengths, book->entry_count, words);
    for (size_t entry = 0, symbol = 0; entry < book->entry_count; entry++) {
        symbols[entry] = book->lengths[entry] ? (uint16_t)symbol : 0;
        if (book->lengths[entry] && values > 0) {
            memcpy(vectors + symbol * book->dimensions, book->packed_vectors + entry * book->dimensions,
                   book->dimensions * sizeof *vectors);
        }
        symbol += book->lengths[entry] > 0;
    }
    *out = (symbol_book){(uint32_t)count, book->dimensions, symbols, words, values > 0 ? vectors : NULL};
    return true;
}

/* Returns its number. Past the limits the shape is of no use, but it still counts. */
static uint32_t add_coder(model_shape *shape, uint32_t context_count, uint32_t symbol_count) {
    if (symbol_count > MAX_SYMBOLS) {
        shape->coder_count = MAX_CODERS;
    }
    if (shape->coder_count < MAX_CODERS) {
        shape->coders[shape->coder_count] = (coder_shape){context_count, symbol_count};
    }
    return shape->coder_count++;
}

static void plan_mode(recoding_plan *plan, const packet_mode *mode, mode_plan *out) {
    const vorbis_format *format = &plan->setup->format;
    const residue_setup *residue = mode->mapping->submaps->residue;
    *out = (mode_plan){.mode = mode, .floor = &mode->mapping->submaps->floor->floor1, .residue = residue};
    out->planes_per_vector = residue->type == RESIDUE_INTERLEAVED ? format->channels : 1;
    out->vector_size = format->block_sizes[mode->is_long] / 2 * out->planes_per_vector;
    out->partition_count = count_partitions(residue, out->vector_size);
    out->floor_coder = add_coder(&plan->shape, out->floor->post_count * FLOOR_CONTEXTS_PER_POST, FLOOR_SYMBOLS);
    out->class_coder = add_coder(&plan->shape, CLASS_CONTEXTS, residue->class_count);
    for (uint32_t kind = 0; kind < residue->class_count; kind++) {
        for (uint32_t pass = 0; pass < residue->pass_count; pass++) {
            const codebook *book = residue->books[pass][kind];
            out->word_coders[kind][pass] =
                book ? (uint8_t)add_coder(&plan->shape, WORD_CONTEXTS, book->code.word_count) : 0;
        }
    }
}

bpk_result bpki_recoding_plan_make(vorbis_setup *setup, bpk_error *error) {
    if (!can_be_recoded(setup)) {
        return BPK_OK;
    }
    recoding_plan *plan =
        bpki_pool_take(&setup->pool, 1, sizeof *plan + setup->books.count * sizeof(symbol_book), error);
    if (!plan) {
        return BPK_ERROR_MEMORY;
    }
    *plan = (recoding_plan){.setup = setup};
    add_coder(&plan->shape, HEAD_SYMBOLS, HEAD_SYMBOLS);
    for (uint32_t i = 0; i < setup->mode_count; i++) {
        plan_mode(plan, &setup->modes[i], &plan->modes[i]);
    }
    for (uint32_t i = 0; i < setup->books.count; i++) {
        if (!list_symbols(&setup->books.items[i], &setup->pool, &plan->books[i], error)) {
            return BPK_ERROR_MEMORY;
        }
    }
    setup->plan = plan->shape.coder_count <= MAX_CODERS ? plan : NULL;
    return BPK_OK;
}

bool bpki_recoding_plan_suits(const recoding_plan *plan, const entropy_model *model) {
    if (!plan || model->coder_count != plan->shape.coder_count) {
        return false;
    }
    for (uint32_t i = 0; i < model->coder_count; i++) {
        if (memcmp(&model->coders[i].shape, &plan->shape.coders[i], sizeof(coder_shape)) != 0) {
            return false;
        }
    }
    return true;
}
