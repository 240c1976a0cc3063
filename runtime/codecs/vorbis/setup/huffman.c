#include "runtime/codecs/vorbis/setup/huffman.h"

/* A word of n bits takes WHOLE_TREE >> n of the tree, which is also about how often it comes. */
#define WHOLE_TREE (UINT64_C(1) << MAX_WORD_BITS)
/* A long word costs several short ones, and a wide look-up crowds the cache. */
#define TOLERATED_SHARE_OF_LONG_WORDS (WHOLE_TREE / 128)

const huffman_code bpki_huffman_always_zero = {
    .lengths = (const uint8_t[]){0}, .entries = (const uint16_t[]){0}, .word_count = 1};

typedef struct code_builder {
    uint8_t *lengths;
    uint16_t *entries;
    huffman_fork *forks;
    uint32_t lookup_bits, fork_count;
    /* Since each word is the leftmost that is free, at most one branch of each depth is open at a time. Words are held
     * as they come in a packet, first bit lowest. */
    uint32_t open_branch[MAX_WORD_BITS + 1];
    bool is_open[MAX_WORD_BITS + 1];
} code_builder;

/* The lengths are known to fill the tree, so there is always room. */
static uint32_t claim_word(code_builder *builder, uint32_t length) {
    uint32_t depth = length;
    while (depth > 0 && !builder->is_open[depth]) {
        depth--;
    }
    uint32_t word = builder->open_branch[depth];
    builder->is_open[depth] = false;
    for (; depth < length; depth++) {
        builder->open_branch[depth + 1] = word | UINT32_C(1) << depth;
        builder->is_open[depth + 1] = true;
    }
    return word;
}

static void add_short_word(code_builder *builder, uint32_t word, uint32_t length, uint32_t entry) {
    for (uint32_t slot = word; slot >> builder->lookup_bits == 0; slot += 1u << length) {
        builder->lengths[slot] = (uint8_t)length;
        builder->entries[slot] = (uint16_t)entry;
    }
}

static void add_long_word(code_builder *builder, uint32_t word, uint32_t length, uint32_t entry) {
    uint32_t slot = word & ((1u << builder->lookup_bits) - 1);
    builder->lengths[slot] = LONG_WORD;
    uint16_t *link = &builder->entries[slot];
    for (uint32_t depth = builder->lookup_bits; depth < length; depth++) {
        if (!(*link & FORK_FLAG)) {
            memset(builder->forks[builder->fork_count], 0, sizeof(huffman_fork));
            *link = (uint16_t)(FORK_FLAG + builder->fork_count++);
        }
        link = &builder->forks[*link - FORK_FLAG][word >> depth & 1];
    }
    *link = (uint16_t)entry;
}

static void add_words(code_builder *builder, const uint8_t *lengths, uint32_t entry_count, bool is_lone) {
    for (uint32_t entry = 0; entry < entry_count; entry++) {
        uint32_t length = lengths[entry];
        if (length > builder->lookup_bits) {
            add_long_word(builder, claim_word(builder, length), length, entry);
        } else if (length > 0) {
            add_short_word(builder, claim_word(builder, length), length, entry);
        }
        if (length > 0 && is_lone) {
            add_short_word(builder, 1, 1, entry); /* Either bit stands for a lone word. */
        }
    }
}

void bpki_huffman_list_words(const uint8_t *lengths, uint32_t entry_count, huffman_word *words) {
    code_builder builder = {0};
    for (uint32_t entry = 0; entry < entry_count; entry++) {
        if (lengths[entry] > 0) {
            *words++ = (huffman_word){claim_word(&builder, lengths[entry]), lengths[entry]};
        }
    }
}

static uint64_t share_of_longer_words(const uint32_t *count_of_length, uint32_t bits) {
    uint64_t share = 0;
    for (uint32_t length = bits + 1; length <= MAX_WORD_BITS; length++) {
        share += count_of_length[length] * (WHOLE_TREE >> length);
    }
    return share;
}

bpk_result bpki_huffman_build(header_reader *header, const uint8_t *lengths, uint32_t entry_count, huffman_code *code) {
    uint32_t count_of_length[MAX_WORD_BITS + 1] = {0};
    for (uint32_t entry = 0; entry < entry_count; entry++) {
        count_of_length[lengths[entry]]++;
    }
    *code = (huffman_code){.word_count = entry_count - count_of_length[0]};
    if (code->word_count == 0) {
        return BPK_OK;
    }
    bool is_lone = code->word_count == 1 && count_of_length[1] == 1;
    if (!is_lone && share_of_longer_words(count_of_length, 0) != WHOLE_TREE) {
        return FAIL_VORBIS(header->error);
    }

    uint32_t bits = 1, long_words = code->word_count - count_of_length[1];
    while (bits < MAX_LOOKUP_BITS && share_of_longer_words(count_of_length, bits) > TOLERATED_SHARE_OF_LONG_WORDS) {
        long_words -= count_of_length[++bits];
    }
    /* A full tree has fewer forks than leaves. */
    size_t slots = (size_t)1 << bits, size_of_forks = long_words * sizeof(huffman_fork);
    uint16_t *tables = take_table(header, slots * sizeof(uint16_t) + size_of_forks + slots, 1);
    if (!tables) {
        return BPK_ERROR_MEMORY;
    }
    code_builder builder = {.entries = memset(tables, 0, slots * sizeof *tables),
                            .forks = (huffman_fork *)(tables + slots),
                            .lengths = (uint8_t *)(tables + slots) + size_of_forks,
                            .lookup_bits = bits};
    add_words(&builder, lengths, entry_count, is_lone);
    code->lengths = builder.lengths;
    code->entries = builder.entries;
    code->forks = (const huffman_fork *)builder.forks;
    code->lookup_bits = bits;
    code->lookup_mask = (uint32_t)slots - 1;
    return BPK_OK;
}
