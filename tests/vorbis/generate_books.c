#include "tests/vorbis/generate_books.h"

#include "runtime/codecs/bits.h"

/* Splits leaves until there are enough. Splitting the newest over and over makes words of up to 32 bits. */
static void draw_lengths(header_writer *out, uint32_t word_count, uint8_t *lengths) {
    bool is_deep = draw(out, 0, 2) == 0;
    lengths[0] = word_count == 1;
    for (uint32_t count = 1; count < word_count; count++) {
        uint32_t leaf = is_deep && draw(out, 0, 7) > 0 ? count - 1 : draw(out, 0, count - 1);
        while (lengths[leaf] == 32) {
            leaf = draw(out, 0, count - 1);
        }
        lengths[count] = ++lengths[leaf];
    }
}

static void put_ordered_lengths(header_writer *out, const uint8_t *lengths, uint32_t count) {
    uint32_t count_of_length[33] = {0}, length = 1;
    for (uint32_t i = 0; i < count; i++) {
        count_of_length[lengths[i]]++;
    }
    while (count_of_length[length] == 0) {
        length++;
    }
    put_field(out, length - 1, 5);
    for (uint32_t left = count; left > 0; length++) {
        left -= put_field(out, count_of_length[length], (int)bit_width(left));
    }
}

static void put_shuffled_lengths(header_writer *out, uint8_t *lengths, uint32_t count, bool is_sparse) {
    put_field(out, is_sparse, 1);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = draw(out, i, count - 1);
        uint8_t length = lengths[other];
        lengths[other] = lengths[i];
        if (!is_sparse || put_field(out, length > 0, 1)) {
            put_field(out, length - 1u, 5);
        }
    }
}

static void put_float(header_writer *out, int32_t mantissa, int32_t exponent) {
    put_field(out, (uint32_t)abs(mantissa), 21);
    put_field(out, (uint32_t)(788 + exponent), 10);
    put_field(out, mantissa < 0, 1);
}

static uint32_t lattice_side(const book_recipe *recipe) {
    for (uint32_t side = 1;; side++) {
        uint64_t points = 1;
        for (uint32_t i = 0; i < recipe->dimensions; i++) {
            points *= side + 1;
        }
        if (points > recipe->entry_count) {
            return side;
        }
    }
}

static void put_vectors(header_writer *out, const book_recipe *recipe) {
    bool is_lattice = put_field(out, draw(out, 1, 2), 4) == 1;
    put_float(out, recipe->minimum, recipe->exponent);
    put_float(out, 1, recipe->exponent);
    put_field(out, recipe->multiplicand_bits - 1, 4);
    put_field(out, recipe->is_cumulative, 1);
    for (uint32_t left = is_lattice ? lattice_side(recipe) : recipe->entry_count * recipe->dimensions; left; left--) {
        put_field(out, draw(out, 0, (1u << recipe->multiplicand_bits) - 1), (int)recipe->multiplicand_bits);
    }
}

void put_codebook(header_writer *out, const book_recipe *recipe) {
    require(recipe->word_count <= recipe->entry_count && recipe->entry_count <= MAX_GENERATED_ENTRIES);
    put_field(out, 0x564342, 24);
    put_field(out, recipe->dimensions, 16);
    put_field(out, recipe->entry_count, 24);
    uint8_t lengths[MAX_GENERATED_ENTRIES] = {0};
    draw_lengths(out, recipe->word_count, lengths);
    bool is_sparse = recipe->word_count < recipe->entry_count;
    if (put_field(out, !is_sparse && draw(out, 0, 2) == 0, 1)) {
        put_ordered_lengths(out, lengths, recipe->entry_count);
    } else {
        put_shuffled_lengths(out, lengths, recipe->entry_count, is_sparse);
    }
    if (recipe->multiplicand_bits > 0) {
        put_vectors(out, recipe);
    } else {
        put_field(out, 0, 4);
    }
}
