#include "runtime/codecs/model.h"

#define FAIL_MODEL(error) FAIL(error, BPK_ERROR_CORRUPT, "the coding tables are damaged")
#define FRACTION_BITS 16

/* The symbols that a table has states for, the escape last. */
typedef struct table_counts {
    uint32_t symbol_count;
    uint32_t entries[TABLE_SIZE]; /* with only the symbol or the flag */
    uint16_t counts[TABLE_SIZE];
} table_counts;

static void add_count(table_counts *table, uint32_t entry, uint32_t count) {
    if (count > 0) {
        table->entries[table->symbol_count] = entry;
        table->counts[table->symbol_count++] = (uint16_t)count;
    }
}

static void read_counts(byte_cursor *in, uint32_t symbol_count, table_counts *table) {
    uint32_t left = TABLE_SIZE;
    table->symbol_count = 0;
    for (uint32_t symbol = 0; symbol < symbol_count; symbol++) {
        uint32_t count = take_varint_to(in, left);
        add_count(table, symbol << SYMBOL_SHIFT, count);
        left -= count;
    }
    add_count(table, ESCAPE_FLAG, left);
}

/* Each symbol wants its states evenly apart, and a counting sort by the place that each wants settles the ties. That
 * codes closer to the counts than the usual scattering by a fixed stride. */
static void build_table(const table_counts *table, uint32_t *entries) {
    uint16_t wishes[TABLE_SIZE], next_state[TABLE_SIZE] = {0};
    uint16_t *wish = wishes;
    for (uint32_t i = 0; i < table->symbol_count; i++) {
        uint32_t stride = (TABLE_SIZE << FRACTION_BITS) / table->counts[i], place = stride / 2;
        for (const uint16_t *end = wish + table->counts[i]; wish < end; place += stride) {
            *wish = (uint16_t)(place >> FRACTION_BITS);
            next_state[*wish++]++;
        }
    }
    for (uint32_t place = 0, taken = 0; place < TABLE_SIZE; place++) {
        uint32_t count = next_state[place];
        next_state[place] = (uint16_t)taken;
        taken += count;
    }
    wish = wishes;
    for (uint32_t i = 0; i < table->symbol_count; i++) {
        for (uint32_t rank = table->counts[i], end = 2 * rank; rank < end; rank++) {
            uint32_t bit_count = STATE_BITS + 1 - bit_width(rank), base = (rank << bit_count) - TABLE_SIZE;
            entries[next_state[*wish++]++] = bit_count | table->entries[i] | base << BASE_SHIFT;
        }
    }
}

/* A coder without tables gets `plain`, which has only escapes. Returns false if the map names a table that it lacks. */
static bool read_coder(byte_cursor *in, symbol_coder *coder, uint8_t *map, uint32_t *tables, const uint32_t *plain) {
    uint8_t highest = 0;
    if (coder->table_count > 1) {
        take_copy(in, map, coder->shape.context_count);
    } else {
        memset(map, 0, coder->shape.context_count);
    }
    for (uint32_t i = 0; i < coder->shape.context_count; i++) {
        highest = map[i] > highest ? map[i] : highest;
    }
    table_counts counts;
    for (size_t i = 0; i < coder->table_count && !in->failed; i++) {
        read_counts(in, coder->shape.symbol_count, &counts);
        build_table(&counts, tables + i * TABLE_SIZE);
    }
    coder->table_of_context = map;
    coder->tables = coder->table_count > 0 ? tables : plain;
    coder->table_count += coder->table_count == 0;
    return highest < coder->table_count && !in->failed;
}

static symbol_coder take_sizes(byte_cursor *in) {
    symbol_coder coder = {.shape.context_count = take_varint_to(in, 1u << 15)};
    coder.shape.symbol_count = take_varint_to(in, MAX_SYMBOLS);
    coder.table_count = take_varint_to(in, MAX_CODER_TABLES);
    cursor_require(in, coder.shape.symbol_count > 0);
    return coder;
}

bpk_result bpki_model_open(const memory_heap *heap, byte_cursor data, entropy_model **model, bpk_error *error) {
    *model = NULL;
    uint32_t coder_count = take_varint_to(&data, MAX_CODERS);
    byte_cursor sizes = data;
    size_t table_count = 0, context_count = 0;
    for (uint32_t i = 0; i < coder_count; i++) {
        symbol_coder coder = take_sizes(&data);
        table_count += coder.table_count;
        context_count += coder.shape.context_count;
    }
    if (data.failed || table_count > MAX_MODEL_TABLES || context_count > 1u << 17) {
        return FAIL_MODEL(error);
    }
    size_t entry_count = (1 + table_count) * TABLE_SIZE;
    entropy_model *opened = bpki_allocate(
        heap, sizeof *opened + coder_count * sizeof(symbol_coder) + entry_count * sizeof(uint32_t) + context_count, 1,
        error);
    if (!opened) {
        return BPK_ERROR_MEMORY;
    }
    *opened = (entropy_model){heap, coder_count};
    uint32_t *plain = (uint32_t *)(opened->coders + coder_count), *tables = plain + TABLE_SIZE;
    uint8_t *map = (uint8_t *)(plain + entry_count);
    for (uint32_t state = 0; state < TABLE_SIZE; state++) {
        plain[state] = ESCAPE_FLAG | state << BASE_SHIFT;
    }
    for (symbol_coder *coder = opened->coders; coder < opened->coders + coder_count; coder++) {
        *coder = take_sizes(&sizes);
        size_t own_entries = (size_t)coder->table_count * TABLE_SIZE;
        if (!read_coder(&data, coder, map, tables, plain)) {
            bpki_model_close(opened);
            return FAIL_MODEL(error);
        }
        tables += own_entries;
        map += coder->shape.context_count;
    }
    *model = opened;
    return BPK_OK;
}

void bpki_model_close(entropy_model *model) {
    if (model) {
        bpki_release(model->heap, model);
    }
}

static bpk_result parse_model(const bpk_pack *pack, byte_cursor data, void **parsed, bpk_error *error) {
    entropy_model *model;
    bpk_result result = bpki_model_open(&pack->heap, data, &model, error);
    *parsed = model;
    return result;
}

static void free_model(void *model) {
    bpki_model_close(model);
}

bpk_result bpki_model_use(const bpk_pack *pack, uint32_t number, shared_use *use, bpk_error *error) {
    static const shared_parser parser = {parse_model, free_model};
    return bpki_shared_use(pack, SHARED_MODEL, number, &parser, use, error);
}

bit_reader bpki_symbols_start(byte_cursor stream, uint32_t *states, size_t state_count) {
    bit_reader in = bits_of(stream);
    refill(&in);
    drop_bits(&in, lowest_set_bit(in.at_hand | 0x80) + 1);
    for (size_t i = 0; i < state_count; i++) {
        states[i] = read_bits(&in, STATE_BITS);
    }
    return in;
}
