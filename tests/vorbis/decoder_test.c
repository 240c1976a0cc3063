/* The decoder by itself, packet for packet, against libvorbis and on each path. */
#include "chunkspec/base/deflate.h"
#include "runtime/codecs/vorbis/exact_math.h"
#include "tests/vorbis/compare.h"
#include "tests/vorbis/generate.h"

#include <math.h>

#define SEEDS 12u

static const stream_recipe ordinary = {.channels = 2,
                                       .block_exponents = {8, 10},
                                       .floor_type = 1,
                                       .residue_type = 2,
                                       .submap_count = 1,
                                       .packet_count = 12};

/* Random streams are far louder than full scale, so the tolerance is taken from their peak: what half a 16-bit step
 * would be if that were full scale. Returns whether there was anything to hear. */
static bool check_generated(const stream_recipe *recipe, uint64_t seed) {
    test_stream stream = stream_generate(recipe, seed);
    add_silent_ending(&stream);
    decoded_stream ours = decode_on_every_path(&stream);
    stream_difference difference = compare_with_libvorbis(&stream, &ours);
    if (!isfinite(difference.peak) || difference.largest_gap > difference.peak / 65536) {
        fail_msg("seed %u is %g from libvorbis, at a peak of %g", (unsigned)seed, difference.largest_gap,
                 difference.peak);
    }
    decoded_free(&ours);
    stream_free(&stream);
    return difference.peak > 0;
}

static void check_recipe(stream_recipe recipe, uint32_t seed_count) {
    static uint64_t next_seed;
    uint32_t audible = 0;
    for (uint32_t i = 0; i < seed_count; i++) {
        audible += check_generated(&recipe, next_seed++);
    }
    assert_true(audible > 0);
}

static void encoded_streams_are_within_two_steps_of_libvorbis(void **state) {
    (void)state;
    static const struct {
        uint32_t channels, rate;
        float quality;
    } encodings[] = {{2, 44100, -0.1f}, {2, 44100, 0.1f}, {2, 44100, 0.4f}, {2, 48000, 0.7f},
                     {2, 44100, 1},     {1, 44100, 0.3f}, {1, 8000, 0},     {2, 11025, 0.5f},
                     {1, 16000, 1},     {2, 22050, 0.2f}, {2, 32000, 0.6f}, {2, 96000, 0.5f},
                     {3, 44100, 0.4f},  {6, 48000, 0.1f}, {6, 44100, 0.6f}, {8, 48000, 0.3f}};
    for (size_t i = 0; i < COUNT_OF(encodings); i++) {
        test_stream stream = stream_encode(encodings[i].channels, encodings[i].rate, encodings[i].quality, 30000);
        decoded_stream ours = decode_on_every_path(&stream);
        stream_difference difference = compare_with_libvorbis(&stream, &ours);
        assert_true(difference.peak > 0.5f);
        assert_in_range(difference.largest_gap_in_steps, 0, 2);
        decoded_free(&ours);
        stream_free(&stream);
    }
}

static void every_pair_of_block_sizes_decodes(void **state) {
    (void)state;
    stream_recipe recipe = ordinary;
    for (recipe.block_exponents[0] = 6; recipe.block_exponents[0] <= 13; recipe.block_exponents[0]++) {
        for (recipe.block_exponents[1] = recipe.block_exponents[0]; recipe.block_exponents[1] <= 13;
             recipe.block_exponents[1]++) {
            check_recipe(recipe, 2);
        }
    }
}

static void every_floor_and_residue_decodes_with_any_channels(void **state) {
    (void)state;
    stream_recipe recipe = ordinary;
    for (recipe.floor_type = 0; recipe.floor_type <= 1; recipe.floor_type++) {
        for (recipe.residue_type = 0; recipe.residue_type <= 2; recipe.residue_type++) {
            for (recipe.channels = 1; recipe.channels <= MAX_SOUND_CHANNELS; recipe.channels++) {
                check_recipe(recipe, 3);
            }
        }
    }
}

static void check_with_each_residue(stream_recipe recipe) {
    for (recipe.residue_type = 0; recipe.residue_type <= 2; recipe.residue_type++) {
        check_recipe(recipe, SEEDS);
    }
}

static void submaps_decode(void **state) {
    (void)state;
    stream_recipe recipe = ordinary;
    recipe.channels = 5;
    for (recipe.submap_count = 2; recipe.submap_count <= 16; recipe.submap_count *= 8) {
        check_with_each_residue(recipe);
    }
}

static void fractional_books_and_odd_partitions_decode(void **state) {
    (void)state;
    stream_recipe recipe = ordinary;
    recipe.has_fractional_books = true;
    check_with_each_residue(recipe);
}

static void books_of_one_word_or_none_decode(void **state) {
    (void)state;
    stream_recipe recipe = ordinary;
    recipe.has_tiny_books = true;
    check_with_each_residue(recipe);
}

static void short_packets_give_what_they_hold(void **state) {
    (void)state;
    stream_recipe recipe = ordinary;
    recipe.has_short_packets = true;
    recipe.packet_count = 40;
    check_with_each_residue(recipe);
}

static void mixtures_of_rare_features_decode(void **state) {
    (void)state;
    uint64_t seed = 1;
    uint32_t audible = 0;
    for (uint32_t i = 0; i < 300; i++) {
        stream_recipe recipe = random_recipe(i % 4 != 0, 12, &seed);
        audible += check_generated(&recipe, i);
    }
    assert_true(audible > 200);
}

/* The checksum has no meaning but to be the same on every processor, compiler and system: an instant pack's bytes
 * depend on it. The tests above say that the samples are right. */
static void the_samples_are_the_same_everywhere(void **state) {
    (void)state;
    uint64_t seed = 2;
    uint32_t checksum = 0;
    for (uint32_t i = 0; i < 60; i++) {
        stream_recipe recipe = random_recipe(i % 2, 8, &seed);
        test_stream stream = stream_generate(&recipe, i);
        decoded_stream ours = decode_on_every_path(&stream);
        checksum = bpki_crc32(checksum, ours.samples.data, ours.samples.size);
        decoded_free(&ours);
        stream_free(&stream);
    }
    assert_int_equal(checksum, 0xFC483682);
}

static void the_quickest_path_is_one_with_vectors(void **state) {
    (void)state;
    const char *expected[4] = {0};
    size_t count = 0;
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
        expected[count++] = "AVX2";
    }
    expected[count++] = "SSE2";
#elif defined(__aarch64__)
    expected[count++] = "NEON";
#endif
    expected[count++] = "plain";
    for (size_t i = 0; i < count; i++) {
        require(bpki_vorbis_path(i));
        assert_string_equal(bpki_vorbis_path(i)->name, expected[i]);
    }
    assert_null(bpki_vorbis_path(count));
}

static void the_exact_functions_agree_with_the_c_library(void **state) {
    (void)state;
    for (int i = -1000; i <= 1000; i++) {
        double value = i * 0.0173;
        assert_near(bpki_cosine(value), cos(value * 2 * M_PI), 1e-13);
        assert_near(bpki_arctangent(value * 5), atan(value * 5), 1e-14);
        assert_near(bpki_gain_of_decibels(value * 10) / exp(0.11512925 * value * 10), 1, 1e-13);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(encoded_streams_are_within_two_steps_of_libvorbis),
        cmocka_unit_test(every_pair_of_block_sizes_decodes),
        cmocka_unit_test(every_floor_and_residue_decodes_with_any_channels),
        cmocka_unit_test(submaps_decode),
        cmocka_unit_test(fractional_books_and_odd_partitions_decode),
        cmocka_unit_test(books_of_one_word_or_none_decode),
        cmocka_unit_test(short_packets_give_what_they_hold),
        cmocka_unit_test(mixtures_of_rare_features_decode),
        cmocka_unit_test(the_samples_are_the_same_everywhere),
        cmocka_unit_test(the_quickest_path_is_one_with_vectors),
        cmocka_unit_test(the_exact_functions_agree_with_the_c_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
