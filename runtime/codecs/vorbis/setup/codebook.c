#include "runtime/codecs/vorbis/setup/codebook.h"

#include <math.h>

#define CODEBOOK_MARK 0x564342u
#define MAX_EXPONENT 63

enum lookup_type { LOOKUP_NONE, LOOKUP_LATTICE, LOOKUP_LIST };

/* How a book's vectors follow from its multiplicands. */
typedef struct vector_recipe {
    uint32_t type;
    float minimum, step;
    bool is_cumulative;
    uint32_t multiplicand_count;
    uint16_t *multiplicands;
} vector_recipe;

static bool read_ordered_lengths(header_reader *header, uint8_t *lengths, uint32_t entry_count) {
    uint32_t length = bpki_header_field(header, 5) + 1;
    for (uint32_t done = 0; done < entry_count; length++) {
        uint32_t run = bpki_header_field(header, bit_width(entry_count - done));
        if (length > MAX_WORD_BITS || run > entry_count - done) {
            return false;
        }
        memset(lengths + done, (int)length, run);
        done += run;
    }
    return true;
}

static bool read_lengths(header_reader *header, uint8_t *lengths, uint32_t entry_count) {
    if (bpki_header_field(header, 1)) {
        return read_ordered_lengths(header, lengths, entry_count);
    }
    bool is_sparse = bpki_header_field(header, 1);
    for (uint32_t entry = 0; entry < entry_count; entry++) {
        bool has_word = !is_sparse || bpki_header_field(header, 1);
        lengths[entry] = has_word ? (uint8_t)(bpki_header_field(header, 5) + 1) : 0;
    }
    return true;
}

static float read_float(header_reader *header) {
    double mantissa = bpki_header_field(header, 21);
    int exponent = (int)bpki_header_field(header, 10) - 788;
    if (bpki_header_field(header, 1)) {
        mantissa = -mantissa;
    }
    if (exponent > MAX_EXPONENT) {
        exponent = MAX_EXPONENT;
    } else if (exponent < -MAX_EXPONENT) {
        exponent = -MAX_EXPONENT;
    }
    return (float)ldexp(mantissa, exponent);
}

static bool lattice_fits(uint32_t side, const codebook *book) {
    uint64_t points = 1;
    for (uint32_t i = 0; i < book->dimensions && points <= book->entry_count; i++) {
        points *= side;
    }
    return points <= book->entry_count;
}

/* The longest side of a lattice that has no more points than the book has entries. */
static uint32_t lattice_side(const codebook *book) {
    if (book->dimensions == 0 || book->entry_count == 0) {
        return 0;
    }
    uint32_t side = 1;
    while (lattice_fits(side + 1, book)) {
        side++;
    }
    return side;
}

/* On success, the multiplicands are the caller's to release. */
static bpk_result read_recipe(header_reader *header, const codebook *book, vector_recipe *recipe) {
    recipe->minimum = read_float(header);
    recipe->step = read_float(header);
    uint32_t bit_count = bpki_header_field(header, 4) + 1;
    recipe->is_cumulative = bpki_header_field(header, 1);
    uint32_t count = recipe->type == LOOKUP_LATTICE ? lattice_side(book) : book->entry_count * book->dimensions;
    if ((int64_t)count * bit_count > bits_left(&header->bits)) {
        return FAIL_VORBIS(header->error);
    }
    recipe->multiplicand_count = count;
    recipe->multiplicands = bpki_allocate(header->pool.heap, count, sizeof *recipe->multiplicands, header->error);
    if (!recipe->multiplicands) {
        return BPK_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < count; i++) {
        recipe->multiplicands[i] = (uint16_t)bpki_header_field(header, bit_count);
    }
    return BPK_OK;
}

static float within_range(double value) {
    if (fabs(value) > MAX_VECTOR_MAGNITUDE) {
        value = copysign(MAX_VECTOR_MAGNITUDE, value);
    }
    return (float)value;
}

static void make_vector(const vector_recipe *recipe, uint32_t entry, uint32_t dimensions, float *vector) {
    uint32_t lattice_point = entry;
    float base = 0;
    for (uint32_t i = 0; i < dimensions; i++) {
        uint32_t index = entry * dimensions + i;
        if (recipe->type == LOOKUP_LATTICE) {
            index = lattice_point % recipe->multiplicand_count;
            lattice_point /= recipe->multiplicand_count;
        }
        vector[i] = within_range((double)recipe->multiplicands[index] * recipe->step + recipe->minimum + base);
        if (recipe->is_cumulative) {
            base = vector[i];
        }
    }
}

/* Writes each four values as one sum of value * 65536^i, so a negative one borrows from the next. Returns false if a
 * value is no small whole number. */
static bool pack_vector(const float *vector, uint32_t dimensions, uint16_t *packed) {
    int32_t borrow = 0;
    for (uint32_t i = 0; i < dimensions; i++) {
        if (fabsf(vector[i]) > INT16_MAX || (float)(int32_t)vector[i] != vector[i]) {
            return false;
        }
        int32_t digit = (int32_t)vector[i] - (i % 4 == 0 ? 0 : borrow);
        borrow = digit < 0;
        packed[i] = (uint16_t)digit;
    }
    return true;
}

static bpk_result make_vectors(header_reader *header, const vector_recipe *recipe, const uint8_t *lengths,
                               codebook *book) {
    uint32_t dimensions = book->dimensions;
    size_t value_count = (size_t)book->entry_count * dimensions;
    float *vectors = take_table(header, value_count, sizeof *vectors);
    uint16_t *packed = vectors ? take_table(header, value_count, sizeof *packed) : NULL;
    if (!packed) {
        return BPK_ERROR_MEMORY;
    }
    bool is_packed = dimensions == 1 || dimensions == 2 || dimensions == 4 || dimensions == 8;
    for (uint32_t entry = 0; entry < book->entry_count; entry++) {
        if (lengths[entry] == 0) {
            continue;
        }
        size_t first = (size_t)entry * dimensions;
        make_vector(recipe, entry, dimensions, vectors + first);
        is_packed = is_packed && pack_vector(vectors + first, dimensions, packed + first);
        for (size_t i = first; i < first + dimensions; i++) {
            if (fabsf(vectors[i]) > book->largest_value) {
                book->largest_value = fabsf(vectors[i]);
            }
        }
    }
    book->vectors = vectors;
    book->packed_vectors = is_packed ? packed : NULL;
    return BPK_OK;
}

static bpk_result read_vectors(header_reader *header, const uint8_t *lengths, codebook *book) {
    vector_recipe recipe = {.type = bpki_header_field(header, 4)};
    if (recipe.type == LOOKUP_NONE) {
        return BPK_OK;
    }
    if (recipe.type > LOOKUP_LIST) {
        return FAIL_VORBIS(header->error);
    }
    bpk_result result = read_recipe(header, book, &recipe);
    if (result == BPK_OK) {
        result = make_vectors(header, &recipe, lengths, book);
        bpki_release(header->pool.heap, recipe.multiplicands);
    }
    return result;
}

static bpk_result read_contents(header_reader *header, codebook *book) {
    uint8_t *lengths = take_table(header, book->entry_count, 1);
    book->lengths = lengths;
    if (!lengths) {
        return BPK_ERROR_MEMORY;
    }
    bpk_result result = read_lengths(header, lengths, book->entry_count)
                            ? bpki_huffman_build(header, lengths, book->entry_count, &book->code)
                            : FAIL_VORBIS(header->error);
    return result == BPK_OK ? read_vectors(header, lengths, book) : result;
}

bpk_result bpki_codebooks_read(header_reader *header, codebook_list *books) {
    uint32_t count = bpki_header_field(header, 8) + 1;
    codebook *items = take_table(header, count, sizeof *items);
    *books = (codebook_list){items, count};
    bpk_result result = items ? BPK_OK : BPK_ERROR_MEMORY;
    uint64_t value_count = 0;
    for (uint32_t i = 0; i < count && result == BPK_OK; i++) {
        if (bpki_header_field(header, 24) != CODEBOOK_MARK) {
            return FAIL_VORBIS(header->error);
        }
        codebook *book = &items[i];
        *book = (codebook){.dimensions = bpki_header_field(header, 16)};
        book->entry_count = bpki_header_field(header, 24);
        value_count += (uint64_t)book->entry_count * (book->dimensions ? book->dimensions : 1);
        if (book->entry_count > MAX_CODEBOOK_ENTRIES || value_count > MAX_CODEBOOK_VALUES) {
            return FAIL(header->error, BPK_ERROR_LIMIT,
                        "the Vorbis codebooks are damaged, or pass the limit of %u entries each or %u values in all",
                        MAX_CODEBOOK_ENTRIES, MAX_CODEBOOK_VALUES);
        }
        result = read_contents(header, book);
    }
    return result;
}
