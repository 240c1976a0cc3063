#include "runtime/codecs/vorbis/setup/floor1.h"

#include "runtime/codecs/vorbis/exact_math.h"

/* The specification's table of gains rises by this much from one level to the next, and ends at 0 dB. */
#define DECIBELS_PER_LEVEL (140.0 / FLOOR1_LEVELS)

static bool find_code(codebook_list books, uint32_t number, const codebook **book, huffman_code *code) {
    *book = codebook_at(books, number);
    if (*book) {
        *code = (*book)->code;
    }
    return *book != NULL;
}

static bool read_class(header_reader *header, codebook_list books, floor1_class *kind) {
    *kind = (floor1_class){.post_count = bpki_header_field(header, 3) + 1, .chooser = bpki_huffman_always_zero};
    kind->choice_bits = bpki_header_field(header, 2);
    if (kind->choice_bits > 0 && !find_code(books, bpki_header_field(header, 8), &kind->chooser_book, &kind->chooser)) {
        return false;
    }
    for (uint32_t i = 0; i < 1u << kind->choice_bits; i++) {
        uint32_t number = bpki_header_field(header, 8);
        kind->choices[i] = bpki_huffman_always_zero;
        if (number > 0 && !find_code(books, number - 1, &kind->books[i], &kind->choices[i])) {
            return false;
        }
    }
    return true;
}

static bpk_result read_classes(header_reader *header, codebook_list books, floor1_setup *floor) {
    uint32_t class_count = 0;
    floor->partition_count = bpki_header_field(header, 5);
    for (uint32_t i = 0; i < floor->partition_count; i++) {
        uint32_t number = bpki_header_field(header, 4);
        floor->class_of_partition[i] = (uint8_t)number;
        if (number >= class_count) {
            class_count = number + 1;
        }
    }
    floor1_class *classes = take_table(header, class_count, sizeof *classes);
    if (!classes) {
        return BPK_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < class_count; i++) {
        if (!read_class(header, books, &classes[i])) {
            return FAIL_VORBIS(header->error);
        }
    }
    floor->classes = classes;
    return BPK_OK;
}

/* `bin` lies below the second post's. Returns false if the floor is full, or has a post there already. */
static bool add_post(floor1_setup *floor, uint32_t bin) {
    if (floor->post_count == MAX_FLOOR1_POSTS) {
        return false;
    }
    uint8_t *sorted = floor->posts_by_bin;
    uint32_t place = 1;
    while (floor->posts[sorted[place]].bin <= bin) {
        place++;
    }
    uint8_t left = sorted[place - 1], right = sorted[place];
    uint32_t left_bin = floor->posts[left].bin, width = floor->posts[right].bin - left_bin;
    if (bin == left_bin) {
        return false;
    }
    uint32_t share = (uint32_t)((((uint64_t)(bin - left_bin) << 32) + width - 1) / width);
    floor->posts[floor->post_count] = (floor1_post){.bin = (uint16_t)bin, .left = left, .right = right, .share = share};
    memmove(sorted + place + 1, sorted + place, floor->post_count - place);
    sorted[place] = (uint8_t)floor->post_count++;
    return true;
}

static void mark_corners(floor1_setup *floor) {
    uint64_t bit_of_post[MAX_FLOOR1_POSTS] = {0};
    for (uint32_t place = 1; place < floor->post_count; place++) {
        bit_of_post[floor->posts_by_bin[place]] = UINT64_C(1) << (place - 1);
    }
    for (uint32_t i = 0; i < floor->post_count; i++) {
        floor1_post *post = &floor->posts[i];
        post->corners = bit_of_post[i] | bit_of_post[post->left] | bit_of_post[post->right];
    }
}

bpk_result bpki_floor1_read(header_reader *header, codebook_list books, floor1_setup *floor) {
    bpk_result result = read_classes(header, books, floor);
    if (result != BPK_OK) {
        return result;
    }
    floor->levels_per_height = bpki_header_field(header, 2) + 1;
    floor->height_range = (FLOOR1_LEVELS + floor->levels_per_height - 1) / floor->levels_per_height;
    floor->height_bits = bit_width(floor->height_range - 1);

    uint32_t bin_bits = bpki_header_field(header, 4);
    floor->posts[0] = (floor1_post){.bin = 0};
    floor->posts[1] = (floor1_post){.bin = (uint16_t)(1u << bin_bits)};
    floor->posts_by_bin[0] = 0;
    floor->posts_by_bin[1] = 1;
    floor->post_count = 2;
    for (uint32_t partition = 0; partition < floor->partition_count; partition++) {
        for (uint32_t i = 0; i < floor->classes[floor->class_of_partition[partition]].post_count; i++) {
            if (!add_post(floor, bpki_header_field(header, bin_bits))) {
                return FAIL_VORBIS(header->error);
            }
        }
    }
    mark_corners(floor);
    return BPK_OK;
}

void bpki_floor1_make_gains(floor1_gains *gains) {
    for (int digit = 0; digit < 8; digit++) {
        /* The top level is 0377, where each factor is 1. */
        gains->of_digit[0][digit] = (float)bpki_gain_of_decibels((digit - 7) * DECIBELS_PER_LEVEL);
        gains->of_digit[1][digit] = (float)bpki_gain_of_decibels((digit - 7) * 8 * DECIBELS_PER_LEVEL);
        gains->of_digit[2][digit] = (float)bpki_gain_of_decibels((digit - 3) * 64 * DECIBELS_PER_LEVEL);
    }
    for (uint32_t level = 0; level < FLOOR1_LEVELS; level++) {
        float lower = gains->of_digit[0][level % 8] * gains->of_digit[1][level / 8 % 8];
        gains->of_level[level] = lower * gains->of_digit[2][level / 64];
    }
}
