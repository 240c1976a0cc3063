/* A re-coded packet's symbols in their order, each with its context. This is the one statement of that for both
 * directions. Whoever includes it first defines:
 *
 *   symbol_port                             what symbols come from or go to
 *   prepare_symbols(port)                   comes before each SYMBOLS_PER_REFILL of them
 *   pass_symbol(port, coder, context, at)   takes a symbol and returns it; or sends the one `at`, and returns that
 *   port_coder, coder_of(port, number)      what pass_symbol() wants to know of a coder
 *
 * Each loop over symbols is a function of its own with a copy of the port, which then stays in registers. The loops
 * over a whole vector are plain C on 16-bit numbers, which compilers vectorise. */
#ifndef BPKI_RECODED_SYMBOLS_H
#define BPKI_RECODED_SYMBOLS_H

#include "runtime/codecs/vorbis/packet/residue_passes.h"
#include "runtime/codecs/vorbis/recoded/recoder.h"

#define MEAN_SHIFT 5 /* a mean counts 32nds */
#define MAX_MAGNITUDE 255

static ALWAYS_INLINE uint8_t pass_byte(symbol_port *port, const port_coder *coder, size_t context, uint8_t given) {
    prepare_symbols(port);
    return (uint8_t)pass_symbol(port, coder, context, &(uint16_t){given});
}

/* ---- Floors. A post is much as it was in the last packet, and the second channel's as it is in the first. */

/* Departures alternate in sign, so the lowest bit is kept. */
static ALWAYS_INLINE size_t departure_level(uint32_t departure) {
    static const uint8_t levels[20] = {0, 1, 2, 3, 4, 5, 6, 7, 6, 7, 8, 9, 8, 9, 8, 9, 8, 9, 10, 11};
    uint32_t highest = 18 + departure % 2;
    return levels[departure < highest ? departure : highest];
}

/* A context looks at the post before the last, so that two look-ups can be under way at once. */
static NEVER_INLINE void pass_floor(symbol_port *shared_port, const mode_plan *mode, const uint8_t *like,
                                    size_t is_second, uint8_t *values) {
    symbol_port port = *shared_port;
    const port_coder coder = coder_of(&port, mode->floor_coder);
    for (size_t post = 0; post < 2; post++) {
        size_t context = (post * 2 + is_second) * FLOOR_CONTEXTS_PER_POST / 2 + (like[post] > 0);
        values[post] = (uint8_t)(like[post] + pass_byte(&port, &coder, context, (uint8_t)(values[post] - like[post])));
    }
    size_t unrest = 0, next_unrest = 0;
    for (size_t post = 2, count = mode->floor->post_count; post < count; post++) {
        size_t context = ((post * 2 + is_second) * 12 + departure_level(like[post])) * 3 + unrest;
        uint8_t value = values[post] = pass_byte(&port, &coder, context, values[post]);
        unrest = next_unrest;
        next_unrest = (size_t)(value > 0) + (value > 6);
    }
    *shared_port = port;
}

static ALWAYS_INLINE void pass_floors(symbol_port *port, vorbis_recoder *recoder, mode_history *history) {
    uint32_t floors = floors_at_hand(recoder);
    for (size_t channel = 0; channel < MAX_RECODED_CHANNELS; channel++) {
        size_t is_second = channel == 1 && floors == 3;
        if (is_second && ((recoder->head - 1) & HEAD_SAME_FLOORS)) {
            memcpy(recoder->floors[1], recoder->floors[0], MAX_FLOOR1_POSTS);
        } else if (floors >> channel & 1) {
            pass_floor(port, mode_at_hand(recoder), history->floor, is_second, recoder->floors[channel]);
            if (!is_second) {
                memcpy(history->floor, recoder->floors[channel], MAX_FLOOR1_POSTS);
            }
        }
    }
}

/* ---- Residues. What foretells a value best is how large it was at the same bin in the last few packets. */

static ALWAYS_INLINE int16_t least_of(int16_t a, int b) {
    return (int16_t)(a < (int16_t)b ? a : (int16_t)b);
}

/* A level grows about as the logarithm of the mean around a value, and a word's context is those of its first two. */
static ALWAYS_INLINE void find_contexts(const int16_t *restrict means, size_t planes, size_t count,
                                        uint8_t *restrict levels, uint8_t *restrict contexts) {
    const int16_t *below = means - planes, *above = means + planes;
    for (size_t i = 0; i < count + MEANS_MARGIN / 2; i++) {
        int16_t sum = (int16_t)(below[i] + 2 * means[i] + above[i]);
        int16_t level = least_of(least_of((int16_t)(sum >> 4), (sum >> 5) + 2), (sum >> 6) + 5);
        levels[i] = (uint8_t)least_of(least_of(level, (sum >> 8) + 10), 15);
    }
    for (size_t i = 0; i < count; i++) {
        contexts[i] = (uint8_t)(levels[i] * 16 + levels[i + 1]);
    }
}

/* The first packet of a block sets the means, the second has half the say, and later ones a quarter. `shift` is a
 * constant. */
static ALWAYS_INLINE void update_means(const uint16_t *restrict sums, size_t count, int shift,
                                       int16_t *restrict means) {
    for (size_t i = 0; i < count; i++) {
        int16_t value = (int16_t)(sums[i] - SUM_BIAS), negated = (int16_t)-value;
        int16_t magnitude = least_of((int16_t)(value > negated ? value : negated), MAX_MAGNITUDE);
        means[i] = (int16_t)(means[i] + ((int16_t)((int16_t)(magnitude << MEAN_SHIFT) - means[i]) >> shift));
    }
}

static NEVER_INLINE void pass_classes(symbol_port *shared_port, const mode_plan *mode, uint8_t *last,
                                      uint8_t *classes) {
    symbol_port port = *shared_port;
    const port_coder coder = coder_of(&port, mode->class_coder);
    size_t left = 0, count = mode->partition_count;
    for (size_t i = 0; i < count; i++) {
        size_t band = bit_width((uint32_t)(i < 64 ? i : 64));
        size_t context = (band * MAX_RECODED_CLASSES + last[i]) * MAX_RECODED_CLASSES + left;
        left = last[i] = classes[i] = pass_byte(&port, &coder, context, classes[i]);
    }
    *shared_port = port;
}

/* One pass of all the partitions of a class. */
typedef struct word_run {
    port_coder coder;
    const uint16_t *vectors, *offsets, *offsets_end;
    const uint8_t *contexts;
    uint16_t *sums, *words;
    size_t partition_size;
} word_run;

static ALWAYS_INLINE void pass_word(symbol_port *port, const word_run *run, size_t dimensions, bool keeps_words,
                                    size_t at, uint16_t *word) {
    size_t symbol = pass_symbol(port, &run->coder, run->contexts[at + (dimensions == 8 ? 2 : 0)], word);
    add_packed(run->sums + at, run->vectors + symbol * dimensions, dimensions);
    if (keeps_words) {
        *word = (uint16_t)symbol;
    }
}

/* `dimensions` and `keeps_words` are constants. A class's partitions come together, and not in the order of their bins
 * as in Vorbis: so the loops keep one length for a while, which the processor predicts, and one coder's tables. */
static ALWAYS_INLINE void pass_words(symbol_port *shared_port, const word_run *shared_run, size_t dimensions,
                                     bool keeps_words) {
    symbol_port port = *shared_port;
    const word_run run = *shared_run;
    for (const uint16_t *offset = run.offsets; offset < run.offsets_end; offset++) {
        size_t at = *offset, end = at + run.partition_size;
        uint16_t *word = (keeps_words ? run.words : run.sums) + at;
        while (at + SYMBOLS_PER_REFILL * dimensions <= end) {
            prepare_symbols(&port);
            UNROLLED
            for (size_t i = 0; i < SYMBOLS_PER_REFILL; i++, at += dimensions) {
                pass_word(&port, &run, dimensions, keeps_words, at, word++);
            }
        }
        NOT_UNROLLED
        for (; at < end; at += dimensions) {
            prepare_symbols(&port);
            pass_word(&port, &run, dimensions, keeps_words, at, word++);
        }
    }
    *shared_port = port;
}

static ALWAYS_INLINE void pass_words_of(symbol_port *port, const word_run *run, size_t dimensions, bool keeps_words) {
    if (dimensions == 2) {
        pass_words(port, run, 2, keeps_words);
    } else if (dimensions == 4) {
        pass_words(port, run, 4, keeps_words);
    } else if (dimensions == 8) {
        pass_words(port, run, 8, keeps_words);
    } else {
        pass_words(port, run, 1, keeps_words);
    }
}

static NEVER_INLINE void pass_run(symbol_port *port, const word_run *run, size_t dimensions) {
    if (run->words) {
        pass_words_of(port, run, dimensions, true);
    } else {
        pass_words_of(port, run, dimensions, false);
    }
}

/* Lists the partitions' offsets by class. Those of a class end where `ends` says. */
static void sort_partitions(const mode_plan *mode, const uint8_t *classes, uint32_t count, uint16_t *offsets,
                            uint32_t ends[MAX_RECODED_CLASSES]) {
    uint32_t counts[MAX_RECODED_CLASSES] = {0}, size = mode->residue->partition_size;
    for (size_t i = 0; i < count; i++) {
        counts[classes[i]]++;
    }
    for (uint32_t kind = 0, start = 0; kind < MAX_RECODED_CLASSES; start += counts[kind++]) {
        ends[kind] = start;
    }
    for (uint32_t i = 0, offset = mode->residue->begin; i < count; i++, offset += size) {
        offsets[ends[classes[i]]++] = (uint16_t)offset;
    }
}

static void pass_partitions(symbol_port *port, const vorbis_recoder *recoder, size_t vector, uint32_t count) {
    const mode_plan *mode = mode_at_hand(recoder);
    const residue_setup *residue = mode->residue;
    uint32_t ends[MAX_RECODED_CLASSES];
    sort_partitions(mode, classes_at_hand(recoder, vector), count, recoder->partitions, ends);
    for (uint32_t kind = 0, start = 0; kind < residue->class_count; start = ends[kind++]) {
        for (uint32_t pass = 0; start < ends[kind] && pass < residue->pass_count; pass++) {
            if (!residue->books[pass][kind]) {
                continue;
            }
            const symbol_book *book = symbols_of(recoder->plan, residue->books[pass][kind]);
            const word_run run = {.coder = coder_of(port, mode->word_coders[kind][pass]),
                                  .vectors = book->packed_vectors,
                                  .offsets = recoder->partitions + start,
                                  .offsets_end = recoder->partitions + ends[kind],
                                  .contexts = recoder->contexts,
                                  .sums = recoder->sums + vector * mode->vector_size,
                                  .words = recoder->words ? words_of(recoder, pass) + vector * mode->vector_size : NULL,
                                  .partition_size = residue->partition_size};
            pass_run(port, &run, book->dimensions);
        }
    }
}

static void pass_vector(symbol_port *port, const vorbis_recoder *recoder, const mode_history *history, size_t vector) {
    const mode_plan *mode = mode_at_hand(recoder);
    size_t end =
        mode->partition_count ? mode->residue->begin + mode->partition_count * mode->residue->partition_size : 0;
    uint16_t *sums =
        memset(recoder->sums + vector * mode->vector_size, SUM_BIAS_BYTE, mode->vector_size * sizeof *sums);
    int16_t *means = history->means[vector];
    pass_classes(port, mode, history->classes + vector * mode->partition_count, classes_at_hand(recoder, vector));
    /* The highest partitions often have no words, and then need neither contexts nor sorting. */
    uint32_t count = count_coded_partitions(mode->residue, classes_at_hand(recoder, vector), mode->partition_count);
    size_t coded_end = count > 0 ? mode->residue->begin + count * mode->residue->partition_size : 0;
    if (history->residue_count == 0) {
        memset(recoder->contexts, WORD_CONTEXTS - 1, coded_end);
    } else {
        find_contexts(means, mode->planes_per_vector, coded_end, recoder->levels, recoder->contexts);
    }
    pass_partitions(port, recoder, vector, count);
    if (history->residue_count >= 2) {
        update_means(sums, end, 2, means);
    } else {
        update_means(sums, end, (int)history->residue_count, means);
    }
}

/* Returns false for a head that the setup cannot have. `head` is only for sending. */
static bool pass_packet(symbol_port *port, vorbis_recoder *recoder, uint32_t head) {
    const vorbis_setup *setup = recoder->plan->setup;
    const port_coder coder = coder_of(port, HEAD_CODER);
    recoder->head = pass_byte(port, &coder, recoder->head, (uint8_t)head);
    if (recoder->head == RAW_HEAD) {
        return true;
    }
    uint32_t mode_number = (recoder->head - 1) & HEAD_MODE;
    if (mode_number >= setup->mode_count || floors_at_hand(recoder) >> setup->format.channels != 0) {
        return false;
    }
    mode_history *history = &recoder->history[mode_number];
    pass_floors(port, recoder, history);
    uint32_t vector_count = count_vectors(recoder);
    for (size_t vector = 0; vector < vector_count; vector++) {
        pass_vector(port, recoder, history, vector);
    }
    history->residue_count += vector_count > 0;
    return true;
}

#endif
