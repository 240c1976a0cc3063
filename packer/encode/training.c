/* A coder's contexts start as one cluster, and clusters are split for as long as that saves more than a table costs.
 * Each then gets a table. The arithmetic is the four basic operations in a fixed order, so a model is the same on every
 * processor. */
#include "packer/encode/training.h"

#include "packer/encode/logarithm.h"

/* With MAX_MODEL_TABLES shared out among the coders. A decoder is slower for each table that it keeps in its cache. */
#define MOST_TABLES 48u
#define TILT_ROUNDS 3
#define SETTLING_ROUNDS 2
/* What a table costs in bits: for each symbol that it has, stored twice since it has a spare; and for its time. */
#define PRICE_OF_SYMBOL 8.0
#define PRICE_OF_TABLE 2500.0
#define PRICE_OF_CONTEXT 1.0
/* A symbol that deserves less of a state than this is cheaper as an escape. */
#define LEAST_SHARE_OF_STATE 0.3

bpk_result bpki_counts_open(symbol_counts *counts, const model_shape *shape, bpk_error *error) {
    *counts = (symbol_counts){.shape = shape};
    number_contexts(shape, counts->first_contexts);
    counts->first_cells = bpki_allocate(NULL, counts->first_contexts[shape->coder_count], sizeof(uint32_t), error);
    if (!counts->first_cells) {
        return BPK_ERROR_MEMORY;
    }
    uint32_t cell_count = 0, *first = counts->first_cells;
    for (const coder_shape *coder = shape->coders; coder < shape->coders + shape->coder_count; coder++) {
        for (uint32_t i = 0; i < coder->context_count; i++, cell_count += coder->symbol_count) {
            *first++ = cell_count;
        }
    }
    counts->cells = calloc((size_t)cell_count + 1, sizeof *counts->cells); /* Most of its pages are never written. */
    return counts->cells ? BPK_OK : FAIL_MEMORY(error);
}

void bpki_counts_add(symbol_counts *counts, const token_list *tokens) {
    const uint32_t *first_cells = counts->first_cells;
    uint16_t *cells = counts->cells;
    for (size_t i = 0; i < tokens->count; i++) {
        uint32_t cell = first_cells[tokens->items[i] >> SYMBOL_BITS] + tokens->items[i] % MAX_SYMBOLS;
        if (UNLIKELY(++cells[cell] == 0)) {
            (void)ARRAY_ADD(counts->wraps, cell);
        }
    }
}

void bpki_counts_close(symbol_counts *counts) {
    free(counts->first_cells);
    free(counts->cells);
    ARRAY_FREE(counts->wraps);
}

/* ---- The contexts that came at all, each with the symbols that came in it. */

typedef struct tally {
    uint32_t symbol;
    float count;
} tally;

typedef struct seen_context {
    uint32_t number, first, end; /* the last two of the tallies */
    uint32_t cluster;
    float total;
    bool would_leave; /* if its cluster were split */
} seen_context;

typedef struct coder_trainer {
    uint32_t symbol_count, cluster_count;
    double scale;
    ARRAY(tally) tallies;
    ARRAY(seen_context) contexts;
    ARRAY(seen_context *) members; /* of the cluster at hand */
    double gains[MOST_TABLES];     /* of splitting each */
    double sums[2][MAX_SYMBOLS], worths[MAX_SYMBOLS];
} coder_trainer;

static int compare_cells(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static bool list_contexts(coder_trainer *trainer, const symbol_counts *counts, uint32_t number) {
    const uint32_t *first_cells = counts->first_cells + counts->first_contexts[number];
    ARRAY(uint32_t) wraps = {0};
    for (size_t i = 0; i < counts->wraps.count; i++) {
        if (counts->wraps.items[i] >= first_cells[0]) {
            (void)ARRAY_ADD(wraps, counts->wraps.items[i]);
        }
    }
    ARRAY_SORT(wraps, compare_cells);
    size_t next_wrap = 0;
    for (uint32_t i = 0; i < counts->shape->coders[number].context_count; i++) {
        seen_context context = {.number = i, .first = (uint32_t)trainer->tallies.count};
        for (uint32_t symbol = 0, cell = first_cells[i]; symbol < trainer->symbol_count; symbol++, cell++) {
            uint32_t count = counts->cells[cell];
            for (; next_wrap < wraps.count && wraps.items[next_wrap] == cell; next_wrap++) {
                count += UINT16_MAX + 1;
            }
            if (count > 0 && ARRAY_ADD(trainer->tallies, (tally){symbol, (float)count})) {
                context.total += (float)count;
            }
        }
        context.end = (uint32_t)trainer->tallies.count;
        if (context.end > context.first && ARRAY_ADD(trainer->contexts, context)) {
            (void)ARRAY_ADD(trainer->members, NULL); /* for its room */
        }
    }
    bool failed = counts->wraps.failed || wraps.failed || trainer->tallies.failed || trainer->contexts.failed;
    ARRAY_FREE(wraps);
    return !failed && !trainer->members.failed;
}

static void add_tallies(const coder_trainer *trainer, const seen_context *context, double weight, double *sums) {
    for (uint32_t i = context->first; i < context->end; i++) {
        sums[trainer->tallies.items[i].symbol] += weight * trainer->tallies.items[i].count;
    }
}

static double mean_worth(const coder_trainer *trainer, const seen_context *context) {
    double sum = 0;
    for (uint32_t i = context->first; i < context->end; i++) {
        sum += trainer->worths[trainer->tallies.items[i].symbol] * trainer->tallies.items[i].count;
    }
    return sum / context->total;
}

/* Leaves its counts in the first sums, and returns their total. */
static double take_cluster(coder_trainer *trainer, uint32_t cluster) {
    double total = 0;
    trainer->members.count = 0;
    memset(trainer->sums[0], 0, trainer->symbol_count * sizeof(double));
    for (size_t i = 0; i < trainer->contexts.count; i++) {
        seen_context *context = &trainer->contexts.items[i];
        if (context->cluster == cluster) {
            trainer->members.items[trainer->members.count++] = context;
            add_tallies(trainer, context, 1, trainer->sums[0]);
            total += context->total;
        }
    }
    return total;
}

/* ---- Splitting. */

static double sum_of(const double *values, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += values[i];
    }
    return sum;
}

/* One that never came is taken to have come a little. */
static double symbol_bits(double count, double total) {
    return steady_log2((total + 1) / (count + 0.1));
}

/* Of coding all that the sample stands for with a table of these counts, and of the table. A table fits its own sample
 * better than it fits the rest, by about 1.4 bits for each symbol. */
static double price_of(const coder_trainer *trainer, const double *sums) {
    double total = sum_of(sums, trainer->symbol_count), price = PRICE_OF_TABLE;
    for (size_t i = 0; i < trainer->symbol_count; i++) {
        if (sums[i] > 0) {
            price += trainer->scale * sums[i] * steady_log2(total / sums[i]) + 1.4 * (trainer->scale - 1);
            price += sums[i] * TABLE_SIZE >= LEAST_SHARE_OF_STATE * total ? PRICE_OF_SYMBOL : 0;
        }
    }
    return price;
}

/* Finds the way in which the members differ most, by reciprocal averaging: a context is worth the mean of its symbols,
 * and a symbol the mean of its contexts. It starts from how rare a symbol is, and a little from which half it is in. */
static void find_tilt(coder_trainer *trainer, double total) {
    const double *counts = trainer->sums[0];
    double *worths = trainer->worths, *weighted = trainer->sums[1];
    for (size_t i = 0; i < trainer->symbol_count; i++) {
        worths[i] = symbol_bits(counts[i], total) + (2 * i < trainer->symbol_count ? 0.5 : 0);
    }
    for (int round = 0;; round++) {
        double mean = 0;
        for (size_t i = 0; i < trainer->symbol_count; i++) {
            mean += worths[i] * counts[i] / total;
        }
        for (size_t i = 0; i < trainer->symbol_count; i++) {
            worths[i] -= mean;
            weighted[i] = 0;
        }
        if (round == TILT_ROUNDS) {
            return;
        }
        for (size_t i = 0; i < trainer->members.count; i++) {
            add_tallies(trainer, trainer->members.items[i], mean_worth(trainer, trainer->members.items[i]), weighted);
        }
        for (size_t i = 0; i < trainer->symbol_count; i++) {
            worths[i] = weighted[i] / (counts[i] + 4); /* The rarest say little. */
        }
    }
}

/* Parts the members by their worth, and sums each side. Then a symbol is worth the bits that it saves by leaving. */
static void part_members(coder_trainer *trainer) {
    memset(trainer->sums[0], 0, trainer->symbol_count * sizeof(double));
    memset(trainer->sums[1], 0, trainer->symbol_count * sizeof(double));
    double totals[2] = {0};
    for (size_t i = 0; i < trainer->members.count; i++) {
        seen_context *context = trainer->members.items[i];
        context->would_leave = mean_worth(trainer, context) > 0;
        add_tallies(trainer, context, 1, trainer->sums[context->would_leave]);
        totals[context->would_leave] += context->total;
    }
    for (size_t i = 0; i < trainer->symbol_count; i++) {
        trainer->worths[i] = symbol_bits(trainer->sums[0][i], totals[0]) - symbol_bits(trainer->sums[1][i], totals[1]);
    }
}

static void plan_split(coder_trainer *trainer, uint32_t cluster) {
    double total = take_cluster(trainer, cluster), whole = price_of(trainer, trainer->sums[0]);
    trainer->gains[cluster] = 0;
    if (trainer->members.count < 2) {
        return;
    }
    find_tilt(trainer, total);
    for (int round = 0; round <= SETTLING_ROUNDS; round++) {
        part_members(trainer);
    }
    trainer->gains[cluster] = whole - price_of(trainer, trainer->sums[0]) - price_of(trainer, trainer->sums[1]) -
                              PRICE_OF_CONTEXT * (double)trainer->members.count;
}

static void split_clusters(coder_trainer *trainer, uint32_t most) {
    trainer->cluster_count = 1;
    plan_split(trainer, 0);
    while (trainer->cluster_count < most) {
        uint32_t best = 0, added = trainer->cluster_count;
        for (uint32_t i = 1; i < added; i++) {
            best = trainer->gains[i] > trainer->gains[best] ? i : best;
        }
        if (!(trainer->gains[best] > 0)) {
            return;
        }
        for (size_t i = 0; i < trainer->contexts.count; i++) {
            seen_context *context = &trainer->contexts.items[i];
            context->cluster = context->cluster == best && context->would_leave ? added : context->cluster;
        }
        trainer->cluster_count++;
        plan_split(trainer, best);
        plan_split(trainer, added);
    }
}

/* Moves each context to the cluster that codes it best, but keeps it with the one before where that is nearly as good,
 * since the map then deflates better. `bits` has room for each symbol of each cluster. */
static void settle_contexts(coder_trainer *trainer, float *bits) {
    size_t cluster_count = trainer->cluster_count;
    for (uint32_t cluster = 0; cluster < cluster_count; cluster++) {
        double total = take_cluster(trainer, cluster);
        for (size_t i = 0; i < trainer->symbol_count; i++) {
            bits[i * cluster_count + cluster] = total > 0 ? (float)symbol_bits(trainer->sums[0][i], total) : 99;
        }
    }
    uint32_t best = 0;
    for (size_t i = 0; i < trainer->contexts.count; i++) {
        seen_context *context = &trainer->contexts.items[i];
        float costs[MOST_TABLES] = {0};
        for (const tally *next = trainer->tallies.items + context->first; next < trainer->tallies.items + context->end;
             next++) {
            for (size_t cluster = 0; cluster < cluster_count; cluster++) {
                costs[cluster] += next->count * bits[next->symbol * cluster_count + cluster];
            }
        }
        costs[best] -= 6;
        for (uint32_t cluster = 0; cluster < cluster_count; cluster++) {
            best = costs[cluster] < costs[best] ? cluster : best;
        }
        context->cluster = best;
    }
}

/* ---- Tables. */

/* Gives or takes one state, where that does most good or least harm. */
static void move_state(const double *counts, uint32_t *states, size_t count, int change) {
    size_t best = count;
    double best_value = 0;
    for (size_t i = 0; i < count; i++) {
        double value = change * counts[i] / (states[i] + 0.5 * change);
        if (states[i] > (change < 0 ? 1u : 0u) && (best == count || value > best_value)) {
            best = i;
            best_value = value;
        }
    }
    if (best == count) { /* More symbols than states are common enough for one. */
        for (best = 0; best + 1 < count && states[best] == 0;) {
            best++;
        }
    }
    states[best] += (uint32_t)change;
}

/* Returns the bits that the cluster takes with its table. The escape always has a state, for what the sample lacks. */
static double write_table(coder_trainer *trainer, uint32_t cluster, byte_buffer *out) {
    double total = take_cluster(trainer, cluster) + 1, counts[MAX_SYMBOLS + 1];
    uint32_t states[MAX_SYMBOLS + 1], escape = trainer->symbol_count, taken = 0;
    counts[escape] = 1;
    for (size_t i = 0; i <= escape; i++) {
        counts[i] = i < escape ? trainer->sums[0][i] : counts[i];
        double share = counts[i] * TABLE_SIZE / total;
        states[i] = share >= 1 ? (uint32_t)(share + 0.5) : share >= LEAST_SHARE_OF_STATE || i == escape;
        counts[escape] += states[i] ? 0 : counts[i];
        taken += states[i];
    }
    for (; taken != TABLE_SIZE; taken += taken < TABLE_SIZE ? 1 : UINT32_MAX) {
        move_state(counts, states, escape + 1, taken < TABLE_SIZE ? 1 : -1);
    }
    double bits = counts[escape] * bit_width(escape - 1);
    for (size_t i = 0; i <= escape; i++) {
        bits += states[i] ? counts[i] * steady_log2((double)TABLE_SIZE / states[i]) : 0;
        if (i < escape) {
            put_varint(out, states[i]);
        }
    }
    return bits;
}

/* A context that never came goes with the last that did. */
static void write_map(const coder_trainer *trainer, uint32_t context_count, byte_buffer *out) {
    const seen_context *seen = trainer->contexts.items, *end = seen + trainer->contexts.count;
    for (uint32_t i = 0; i < context_count; i++) {
        seen += seen + 1 < end && seen[1].number == i;
        put_u8(out, (uint8_t)seen->cluster);
    }
}

static bpk_result make_tables(coder_trainer *trainer, const model_shape *shape, uint32_t number, trained_coder *coder,
                              bpk_error *error) {
    uint32_t share = MAX_MODEL_TABLES / shape->coder_count;
    split_clusters(trainer, share < MOST_TABLES ? share : MOST_TABLES);
    coder->table_count = trainer->cluster_count;
    if (coder->table_count > 1) {
        float *bits = bpki_allocate(NULL, trainer->symbol_count, coder->table_count * sizeof *bits, error);
        if (!bits) {
            return BPK_ERROR_MEMORY;
        }
        for (int round = 0; round <= SETTLING_ROUNDS; round++) {
            settle_contexts(trainer, bits);
        }
        free(bits);
        write_map(trainer, shape->coders[number].context_count, &coder->bytes);
    }
    for (uint32_t cluster = 0; cluster < coder->table_count; cluster++) {
        coder->bits += write_table(trainer, cluster, &coder->bytes);
    }
    return buffer_result(&coder->bytes, error);
}

bpk_result bpki_train_coder(const symbol_counts *counts, uint32_t number, double scale, trained_coder *coder,
                            bpk_error *error) {
    *coder = (trained_coder){0};
    coder_trainer *trainer = bpki_allocate_zeroed(NULL, 1, sizeof *trainer, error);
    if (!trainer) {
        return BPK_ERROR_MEMORY;
    }
    trainer->symbol_count = counts->shape->coders[number].symbol_count;
    trainer->scale = scale;
    bpk_result result = list_contexts(trainer, counts, number) ? BPK_OK : FAIL_MEMORY(error);
    if (result == BPK_OK && trainer->contexts.count > 0) {
        result = make_tables(trainer, counts->shape, number, coder, error);
    }
    ARRAY_FREE(trainer->tallies);
    ARRAY_FREE(trainer->contexts);
    ARRAY_FREE(trainer->members);
    free(trainer);
    return result;
}

void bpki_model_encode(byte_buffer *out, const model_shape *shape, const trained_coder *coders) {
    put_varint(out, shape->coder_count);
    for (uint32_t i = 0; i < shape->coder_count; i++) {
        put_varint(out, shape->coders[i].context_count);
        put_varint(out, shape->coders[i].symbol_count);
        put_varint(out, coders[i].table_count);
    }
    for (uint32_t i = 0; i < shape->coder_count; i++) {
        put_buffer(out, &coders[i].bytes);
    }
}
