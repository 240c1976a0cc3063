#include "runtime/codecs/vorbis/recoded/recoder.h"

static bool keep_words(vorbis_recoder *recoder, size_t value_count, bpk_error *error) {
    size_t pass_count = 0;
    for (uint32_t i = 0; i < recoder->plan->setup->mode_count; i++) {
        uint32_t passes = recoder->plan->modes[i].residue->pass_count;
        pass_count = passes > pass_count ? passes : pass_count;
    }
    /* No partition has more words in a pass than values, nor than one for its class; a post has at most two. */
    size_t word_count = (pass_count + 1) * value_count + (size_t)MAX_RECODED_CHANNELS * 2 * MAX_FLOOR1_POSTS + 1;
    recoder->sums = bpki_pool_take(&recoder->pool, (1 + pass_count) * value_count, sizeof(uint16_t), error);
    recoder->packet =
        recoder->sums ? bpki_pool_take(&recoder->pool, word_count + BIT_WRITER_SLACK, MAX_WORD_BITS / 8, error) : NULL;
    recoder->words = recoder->packet ? recoder->sums + value_count : NULL;
    return recoder->packet != NULL;
}

/* One allocation, since a sound is often short. */
static bool make_buffers(vorbis_recoder *recoder, size_t value_count, bpk_error *error) {
    const vorbis_setup *setup = recoder->plan->setup;
    size_t mean_count = MEANS_MARGIN, class_count = 0;
    for (const mode_plan *mode = recoder->plan->modes; mode < recoder->plan->modes + setup->mode_count; mode++) {
        size_t vectors = setup->format.channels / mode->planes_per_vector;
        size_t classes = vectors * (mode->partition_count + BUFFER_SLACK);
        mean_count += vectors * (mode->vector_size + MEANS_MARGIN);
        class_count = classes > class_count ? classes : class_count;
    }
    recoder->history_size = mean_count * sizeof(int16_t) + setup->mode_count * class_count;
    size_t size =
        class_count * sizeof(uint16_t) + recoder->history_size + class_count + 2 * (value_count + MEANS_MARGIN);
    recoder->partitions = bpki_pool_take(&recoder->pool, size, 1, error);
    if (!recoder->partitions) {
        return false;
    }
    int16_t *means = (int16_t *)(recoder->partitions + class_count) + MEANS_MARGIN;
    uint8_t *bytes = (uint8_t *)(recoder->partitions + class_count + mean_count);
    for (uint32_t i = 0; i < setup->mode_count; i++, bytes += class_count) {
        const mode_plan *mode = &recoder->plan->modes[i];
        for (size_t vector = 0; vector < setup->format.channels / mode->planes_per_vector; vector++) {
            recoder->history[i].means[vector] = means;
            means += mode->vector_size + MEANS_MARGIN;
        }
        recoder->history[i].classes = bytes;
    }
    recoder->classes = memset(bytes, 0, class_count);
    recoder->levels = bytes + class_count;
    recoder->contexts = recoder->levels + value_count + MEANS_MARGIN;
    return true;
}

bpk_result bpki_recoder_open(const memory_heap *heap, const recoding_plan *plan, const entropy_model *model, void *sums,
                             vorbis_recoder **recoder, bpk_error *error) {
    *recoder = NULL;
    table_pool pool = {.heap = heap};
    vorbis_recoder *opened = bpki_pool_take(&pool, 1, sizeof *opened, error);
    if (!opened) {
        return BPK_ERROR_MEMORY;
    }
    *opened = (vorbis_recoder){.pool = pool, .plan = plan, .model = model, .sums = sums};
    size_t value_count = (size_t)plan->setup->format.channels * plan->setup->format.block_sizes[1] / 2;
    if (!make_buffers(opened, value_count, error) || (!sums && !keep_words(opened, value_count, error))) {
        bpki_recoder_close(opened);
        return BPK_ERROR_MEMORY;
    }
    *recoder = opened;
    return BPK_OK;
}

void bpki_recoder_close(vorbis_recoder *recoder) {
    if (recoder) {
        bpki_pool_free(&recoder->pool);
    }
}

void bpki_recoder_forget(vorbis_recoder *recoder) {
    recoder->head = RAW_HEAD;
    memset(recoder->history->means[0] - MEANS_MARGIN, 0, recoder->history_size);
    for (size_t i = 0; i < MAX_RECODED_MODES; i++) {
        recoder->history[i].residue_count = 0;
        memset(recoder->history[i].floor, 0, MAX_FLOOR1_POSTS);
    }
}

bool bpki_recoder_start(vorbis_recoder *recoder, byte_cursor block, size_t stored_size) {
    bpki_recoder_forget(recoder);
    uint32_t count = take_varint32(&block);
    recoder->raw_packets = packets_in(take_blob(&block));
    recoder->stream.bits = bpki_symbols_start(block, recoder->stream.states, RECODED_STATES);
    bool is_valid = !block.failed && count <= (uint64_t)stored_size * MAX_PACKETS_PER_BYTE;
    recoder->packets_left = is_valid ? count : 0;
    return is_valid;
}

bool bpki_recoder_next(vorbis_recoder *recoder, const vorbis_path *path, byte_cursor *raw) {
    if (recoder->packets_left == 0) {
        return false;
    }
    bool is_valid = path->read_symbols(recoder) && !has_overrun(&recoder->stream.bits) &&
                    (recoder->head != RAW_HEAD || take_packet(&recoder->raw_packets, raw));
    recoder->packets_left = is_valid ? recoder->packets_left - 1 : 0;
    return is_valid;
}

/* ---- Writing the packet at hand with the setup's own words. Symbols that no packet could have give one that is wrong,
 * but no longer. */

static ALWAYS_INLINE void write_entry(bit_writer *out, const recoding_plan *plan, const codebook *book,
                                      uint32_t entry) {
    if (book && entry < book->entry_count) {
        const symbol_book *symbols = symbols_of(plan, book);
        huffman_word word = symbols->words[symbols->symbol_of_entry[entry]];
        write_bits(out, word.bits, word.length);
    }
}

static ALWAYS_INLINE void write_floor(bit_writer *out, const recoding_plan *plan, const floor1_setup *floor,
                                      const uint8_t *values) {
    for (size_t i = 0; i < 2; i++) {
        write_bits(out, *values++ & ((1u << floor->height_bits) - 1), floor->height_bits);
    }
    for (uint32_t partition = 0; partition < floor->partition_count; partition++) {
        const floor1_class *kind = &floor->classes[floor->class_of_partition[partition]];
        uint32_t choices[8], all = 0;
        for (uint32_t i = 0; i < kind->post_count; i++) {
            choices[i] = floor_choice(kind, values[i]);
            all |= choices[i] << i * kind->choice_bits;
        }
        write_entry(out, plan, kind->chooser_book, all);
        for (uint32_t i = 0; i < kind->post_count; i++) {
            write_entry(out, plan, kind->books[choices[i]], *values++);
        }
    }
}

static ALWAYS_INLINE void write_class_word(bit_writer *out, const vorbis_recoder *recoder, const uint8_t *classes,
                                           uint32_t left) {
    const residue_setup *residue = mode_at_hand(recoder)->residue;
    uint32_t entry = 0;
    for (uint32_t i = 0; residue->class_count > 1 && i < residue->class_book->dimensions; i++) {
        entry = entry * residue->class_count + (i < left ? classes[i] : 0);
    }
    write_entry(out, recoder->plan, residue->class_book, entry);
}

/* Each write waits for the last, so four words are joined first. Only the rarest are too long for that. */
static ALWAYS_INLINE void write_words(bit_writer *out, const huffman_word *words, const uint16_t *symbols,
                                      size_t count) {
    for (; count >= 4; count -= 4, symbols += 4) {
        huffman_word a = words[symbols[0]], b = words[symbols[1]], c = words[symbols[2]], d = words[symbols[3]];
        uint32_t half = a.length + b.length, length = half + c.length + d.length;
        if (UNLIKELY(length > 56)) {
            break;
        }
        write_bits(out, (a.bits | (uint64_t)b.bits << a.length) | (c.bits | (uint64_t)d.bits << c.length) << half,
                   length);
    }
    for (size_t i = 0; i < count; i++) {
        write_bits(out, words[symbols[i]].bits, words[symbols[i]].length);
    }
}

static ALWAYS_INLINE void write_pass(bit_writer *out, const vorbis_recoder *recoder, uint32_t pass) {
    const mode_plan *mode = mode_at_hand(recoder);
    const residue_setup *residue = mode->residue;
    struct {
        const huffman_word *words;
        size_t count;
    } of_class[MAX_RECODED_CLASSES] = {{0}};
    for (uint32_t kind = 0; kind < residue->class_count; kind++) {
        const codebook *book = residue->books[pass][kind];
        if (book) {
            of_class[kind].words = symbols_of(recoder->plan, book)->words;
            of_class[kind].count = residue->partition_size >> lowest_set_bit(book->dimensions);
        }
    }
    const uint8_t *classes[] = {classes_at_hand(recoder, 0), classes_at_hand(recoder, count_vectors(recoder) - 1)};
    const uint16_t *symbols = words_of(recoder, pass) + residue->begin;
    uint32_t vector_count = count_vectors(recoder), next_class_word = pass == 0 ? 0 : UINT32_MAX;
    for (uint32_t partition = 0; partition < mode->partition_count; partition++, symbols += residue->partition_size) {
        if (partition == next_class_word) {
            for (uint32_t vector = 0; vector < vector_count; vector++) {
                write_class_word(out, recoder, classes[vector] + partition, mode->partition_count - partition);
            }
            next_class_word += residue->class_book->dimensions;
        }
        for (size_t vector = 0; vector < vector_count; vector++) {
            size_t kind = classes[vector][partition];
            write_words(out, of_class[kind].words, symbols + vector * mode->vector_size, of_class[kind].count);
        }
    }
}

static size_t write_packet(const vorbis_recoder *recoder) {
    const vorbis_setup *setup = recoder->plan->setup;
    const mode_plan *mode = mode_at_hand(recoder);
    bit_writer out = {.next = recoder->packet};
    write_bits(&out, (uint64_t)((recoder->head - 1) & HEAD_MODE) << 1, 1 + setup->mode_bits);
    if (mode->mode->is_long) {
        write_bits(&out, (recoder->head - 1) >> HEAD_WINDOW_SHIFT & 3, 2);
    }
    for (uint32_t channel = 0; channel < setup->format.channels; channel++) {
        uint32_t has_floor = floors_at_hand(recoder) >> channel & 1;
        write_bits(&out, has_floor, 1);
        if (has_floor) {
            write_floor(&out, recoder->plan, mode->floor, recoder->floors[channel]);
        }
    }
    for (uint32_t pass = 0; pass < mode->residue->pass_count && count_vectors(recoder) > 0; pass++) {
        write_pass(&out, recoder, pass);
    }
    return written_size(&out, recoder->packet);
}

bool bpki_recoder_rebuild(vorbis_recoder *recoder, const vorbis_path *path, byte_cursor *packet) {
    if (!bpki_recoder_next(recoder, path, packet)) {
        return false;
    }
    if (recoder->head != RAW_HEAD) {
        *packet = cursor_over(recoder->packet, write_packet(recoder));
    }
    return true;
}
