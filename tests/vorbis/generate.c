#include "tests/vorbis/generate.h"

#include "runtime/codecs/bits.h"
#include "tests/vorbis/generate_books.h"

/* A setup has this many floors, residues and mappings, and its books come in this order. */
enum { LIST_LENGTH = 2, FLOOR_BOOKS = 4, VECTOR_BOOKS = 5 };
enum { FIRST_CLASS_BOOK = FLOOR_BOOKS, FIRST_VECTOR_BOOK = FIRST_CLASS_BOOK + LIST_LENGTH };

typedef struct setup_writer {
    header_writer out;
    const stream_recipe *recipe;
    uint32_t floor0_order;
    uint32_t class_counts[LIST_LENGTH];
} setup_writer;

static void thin_out(setup_writer *setup, book_recipe *book) {
    book->word_count = book->entry_count;
    if (setup->recipe->has_tiny_books && draw(&setup->out, 0, 2) == 0) {
        book->word_count = draw(&setup->out, 0, 4) > 0;
    } else if (book->entry_count > 2 && draw(&setup->out, 0, 2) == 0) {
        book->word_count = draw(&setup->out, 2, book->entry_count);
    }
}

/* Floor 0 wants angles that rise by about equal steps to half a turn. Floor 1's large entries leave its range. */
static void put_floor_book(setup_writer *setup) {
    header_writer *out = &setup->out;
    book_recipe book = {.dimensions = draw(out, 1, 3)};
    book.entry_count = draw(out, 0, 5) == 0 ? 300 : draw(out, 2, 24);
    if (setup->recipe->floor_type == 0) {
        book.exponent = -10;
        book.minimum = (int32_t)(3000 / (setup->floor0_order + 1));
        book.multiplicand_bits = 3;
        book.is_cumulative = true;
        book.word_count = book.entry_count;
    } else {
        thin_out(setup, &book);
    }
    put_codebook(out, &book);
}

/* A spare entry stands for no classes, and ends the residue. */
static void put_class_book(setup_writer *setup, uint32_t *class_count) {
    header_writer *out = &setup->out;
    *class_count = draw(out, setup->recipe->has_tiny_books ? 1 : 2, 7);
    book_recipe book = {.dimensions = draw(out, 1, *class_count == 1 ? 40 : 3), .entry_count = 1};
    for (uint32_t i = 0; i < book.dimensions; i++) {
        book.entry_count *= *class_count;
    }
    book.entry_count += draw(out, 0, 7) == 0;
    thin_out(setup, &book);
    put_codebook(out, &book);
}

static void put_vector_book(setup_writer *setup) {
    header_writer *out = &setup->out;
    book_recipe book = {.dimensions = 1u << draw(out, 0, 3)};
    book.entry_count = draw(out, 2, 90);
    book.multiplicand_bits = draw(out, 0, 11) == 0 ? 15 : draw(out, 1, 5);
    book.minimum = -(1 << (book.multiplicand_bits - 1));
    if (setup->recipe->has_fractional_books) {
        book.dimensions = draw(out, 1, 9);
        book.exponent = -(int32_t)draw(out, 0, 8);
        book.is_cumulative = draw(out, 0, 1);
    }
    thin_out(setup, &book);
    put_codebook(out, &book);
}

static void put_codebooks(setup_writer *setup) {
    put_field(&setup->out, FIRST_VECTOR_BOOK + VECTOR_BOOKS - 1, 8);
    for (int i = 0; i < FLOOR_BOOKS; i++) {
        put_floor_book(setup);
    }
    for (int i = 0; i < LIST_LENGTH; i++) {
        put_class_book(setup, &setup->class_counts[i]);
    }
    for (int i = 0; i < VECTOR_BOOKS; i++) {
        put_vector_book(setup);
    }
}

static void put_floor0(setup_writer *setup) {
    header_writer *out = &setup->out;
    put_field(out, setup->floor0_order, 8);
    put_field(out, draw(out, 8000, 48000), 16);
    put_field(out, draw(out, 16, 512), 16);
    put_field(out, draw(out, 1, 20), 6);
    put_field(out, draw(out, 1, 12), 8);
    for (uint32_t books = put_field(out, draw(out, 0, 3), 4) + 1; books > 0; books--) {
        put_field(out, draw(out, 0, FLOOR_BOOKS - 1), 8);
    }
}

/* Returns how many posts it has. */
static uint32_t put_floor1_class(header_writer *out) {
    uint32_t post_count = put_field(out, draw(out, 0, 6), 3) + 1;
    uint32_t choice_bits = put_field(out, draw(out, 0, 3), 2);
    if (choice_bits > 0) {
        put_field(out, draw(out, 0, FLOOR_BOOKS - 1), 8);
    }
    for (uint32_t i = 0; i < 1u << choice_bits; i++) {
        put_field(out, draw(out, 0, FLOOR_BOOKS), 8);
    }
    return post_count;
}

/* Each partition has a class of its own. The posts may end before the spectrum does, or far after. */
static void put_floor1(header_writer *out) {
    uint32_t partition_count = put_field(out, draw(out, 0, 9), 5), post_count = 0;
    for (uint32_t i = 0; i < partition_count; i++) {
        put_field(out, i, 4);
    }
    for (uint32_t i = 0; i < partition_count; i++) {
        post_count += put_floor1_class(out);
    }
    put_field(out, draw(out, 0, 3), 2);
    uint32_t bin_bits = put_field(out, draw(out, 6, 15), 4);
    uint32_t odd_step = 2 * draw(out, 0, 1 << 14) + 1;
    for (uint32_t i = 1; i <= post_count; i++) {
        put_field(out, i * odd_step % (1u << bin_bits), (int)bin_bits);
    }
}

static void put_residue(setup_writer *setup, uint32_t number) {
    header_writer *out = &setup->out;
    uint32_t grain = setup->recipe->has_fractional_books ? 1 : 8;
    put_field(out, setup->recipe->residue_type, 16);
    put_field(out, draw(out, 0, 8) * (grain == 1 ? 1 : 2), 24);
    put_field(out, draw(out, 0, setup->recipe->channels << setup->recipe->block_exponents[1]), 24);
    put_field(out, draw(out, 1, 40 / grain) * grain - 1, 24);
    put_field(out, setup->class_counts[number] - 1, 6);
    put_field(out, FIRST_CLASS_BOOK + number, 8);
    uint32_t book_count = 0;
    for (uint32_t i = 0; i < setup->class_counts[number]; i++) {
        uint32_t passes = put_field(out, draw(out, 0, 7), 3);
        if (put_field(out, draw(out, 0, 5) == 0, 1)) {
            passes |= put_field(out, draw(out, 0, 31), 5) << 3;
        }
        book_count += (uint32_t)__builtin_popcount(passes);
    }
    for (; book_count > 0; book_count--) {
        put_field(out, FIRST_VECTOR_BOOK + draw(out, 0, VECTOR_BOOKS - 1), 8);
    }
}

static void put_mapping(setup_writer *setup) {
    header_writer *out = &setup->out;
    uint32_t channels = setup->recipe->channels, submap_count = setup->recipe->submap_count;
    put_field(out, 0, 16);
    if (put_field(out, submap_count > 1, 1)) {
        put_field(out, submap_count - 1, 4);
    }
    if (put_field(out, channels > 1 && draw(out, 0, 3) > 0, 1)) {
        for (uint32_t left = put_field(out, draw(out, 0, channels - 1), 8) + 1; left > 0; left--) {
            uint32_t magnitude = put_field(out, draw(out, 0, channels - 1), (int)bit_width(channels - 1));
            put_field(out, (magnitude + draw(out, 1, channels - 1)) % channels, (int)bit_width(channels - 1));
        }
    }
    put_field(out, 0, 2);
    for (uint32_t channel = 0; submap_count > 1 && channel < channels; channel++) {
        put_field(out, draw(out, 0, submap_count - 1), 4);
    }
    for (uint32_t i = 0; i < submap_count; i++) {
        put_field(out, 0, 8);
        put_field(out, draw(out, 0, LIST_LENGTH - 1), 8);
        put_field(out, draw(out, 0, LIST_LENGTH - 1), 8);
    }
}

/* Short and long blocks by turns. Unless their count is a power of two, a packet can name a mode that is not there. */
static void put_modes(setup_writer *setup) {
    header_writer *out = &setup->out;
    uint32_t count = setup->recipe->has_short_packets ? draw(out, 1, 64) : 4;
    put_field(out, count - 1, 6);
    for (uint32_t i = 0; i < count; i++) {
        put_field(out, i % 2, 1);
        put_field(out, 0, 32);
        put_field(out, draw(out, 0, LIST_LENGTH - 1), 8);
    }
}

static void put_setup(setup_writer *setup) {
    header_writer *out = &setup->out;
    oggpack_writecopy(&out->bits, "\5vorbis", 7L * 8);
    setup->floor0_order = draw(out, 1, 30);
    put_codebooks(setup);
    put_field(out, 0, 6 + 16);
    put_field(out, LIST_LENGTH - 1, 6);
    for (uint32_t i = 0; i < LIST_LENGTH; i++) {
        if (put_field(out, setup->recipe->floor_type, 16) == 0) {
            put_floor0(setup);
        } else {
            put_floor1(out);
        }
    }
    put_field(out, LIST_LENGTH - 1, 6);
    for (uint32_t i = 0; i < LIST_LENGTH; i++) {
        put_residue(setup, i);
    }
    put_field(out, LIST_LENGTH - 1, 6);
    for (uint32_t i = 0; i < LIST_LENGTH; i++) {
        put_mapping(setup);
    }
    put_modes(setup);
    put_field(out, 1, 1);
}

/* Packets that are mostly ones reach the longest words. */
static void add_audio_packet(test_stream *stream, const stream_recipe *recipe, header_writer *dice) {
    uint32_t size = recipe->channels << (recipe->block_exponents[1] + 1);
    if (recipe->has_short_packets) {
        size >>= draw(dice, 0, recipe->block_exponents[1]);
        size = draw(dice, 0, size);
    }
    uint32_t draws_per_byte = draw(dice, 0, 3) == 0 ? 4 : 1;
    uint8_t *packet = calloc(size + 1, 1);
    require(packet);
    for (uint32_t i = 0; i < size * draws_per_byte; i++) {
        packet[i / draws_per_byte] |= (uint8_t)draw(dice, 0, 255);
    }
    if (!recipe->has_short_packets || draw(dice, 0, 9) > 0) {
        packet[0] &= 0xFE;
    }
    stream_add(stream, cursor_over(packet, size));
    free(packet);
}

test_stream stream_generate(const stream_recipe *recipe, uint64_t seed) {
    uint8_t identification[30] = {1, 'v', 'o', 'r', 'b', 'i', 's', [12] = 0x44, 0xAC, [29] = 1};
    identification[11] = (uint8_t)recipe->channels;
    identification[28] = (uint8_t)(recipe->block_exponents[0] | recipe->block_exponents[1] << 4);
    test_stream stream = {0};
    stream_add(&stream, cursor_over(identification, sizeof identification));
    stream_add(&stream, empty_comment());

    setup_writer setup = {.out.seed = seed, .recipe = recipe};
    oggpack_writeinit(&setup.out.bits);
    put_setup(&setup);
    stream_add(&stream, cursor_over(oggpack_get_buffer(&setup.out.bits), (size_t)oggpack_bytes(&setup.out.bits)));
    oggpack_writeclear(&setup.out.bits);
    for (uint32_t i = 0; i < recipe->packet_count; i++) {
        add_audio_packet(&stream, recipe, &setup.out);
    }
    return stream;
}

stream_recipe random_recipe(uint32_t floor_type, uint32_t packet_count, uint64_t *seed) {
    stream_recipe recipe = {.floor_type = floor_type, .packet_count = packet_count};
    recipe.channels = 1 + random_below(seed, random_below(seed, 2) ? 2 : 8);
    recipe.block_exponents[0] = 6 + random_below(seed, 4);
    recipe.block_exponents[1] = recipe.block_exponents[0] + random_below(seed, 3);
    recipe.residue_type = random_below(seed, 3);
    recipe.submap_count = 1 + random_below(seed, 3);
    recipe.has_fractional_books = random_below(seed, 3) == 0;
    recipe.has_tiny_books = random_below(seed, 3) == 0;
    recipe.has_short_packets = random_below(seed, 2) == 0;
    return recipe;
}
