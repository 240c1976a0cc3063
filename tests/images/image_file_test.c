/* The quick ways to decode PNG and JPEG, against stb_image. */
#include "runtime/codecs/image_file.h"
#include "runtime/codecs/image_file/png.h"
#include "runtime/codecs/image_file/stb.h"
#include "tests/images/random_png.h"

#ifndef __clang_analyzer__
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#endif
#include <stb_image_write.h>

#define WIDTH 37u
#define HEIGHT 24u
#define SIZE (WIDTH * HEIGHT * 4)

static const png_kind rgb = {2, 8, 3};

static bpk_result decode_ordinary(byte_cursor png, uint8_t *pixels) {
    return bpki_png_decode(NULL, png, WIDTH, HEIGHT, pixels, NULL);
}

static void every_kind_of_png_gives_the_pixels_of_stb_image(void **state) {
    (void)state;
    static const uint32_t widths[] = {1, 2, 7, 8, 9, WIDTH};
    for (uint32_t i = 0; i < PNG_KIND_COUNT * COUNT_OF(widths) * 4; i++) {
        uint32_t width = widths[i / PNG_KIND_COUNT % COUNT_OF(widths)];
        bool has_transparency = i / (PNG_KIND_COUNT * COUNT_OF(widths)) % 2;
        byte_buffer png = make_random_png(png_kinds[i % PNG_KIND_COUNT], width, HEIGHT, has_transparency, i);
        uint8_t ours[SIZE], expected[SIZE];
        assert_ok(bpki_stb_decode(buffer_cursor(&png), width, HEIGHT, expected, &error));
        assert_int_equal(bpki_png_decode(NULL, buffer_cursor(&png), width, HEIGHT, ours, NULL), BPK_OK);
        assert_memory_equal(ours, expected, width * HEIGHT * 4);
        bpki_buffer_free(&png);
    }
}

static void a_png_needs_no_end_but_all_its_data(void **state) {
    (void)state;
    byte_buffer png = make_random_png(rgb, WIDTH, HEIGHT, false, 1);
    uint8_t ours[SIZE], expected[SIZE];
    assert_ok(bpki_stb_decode(buffer_cursor(&png), WIDTH, HEIGHT, expected, &error));
    const size_t size_of_end = 12;
    assert_ok(bpki_image_file_decode(NULL, cursor_over(png.data, png.size - size_of_end), WIDTH, HEIGHT, ours, &error));
    assert_memory_equal(ours, expected, SIZE);
    for (size_t size = 0; size < png.size - size_of_end; size++) {
        assert_int_equal(bpki_image_file_decode(NULL, cursor_over(png.data, size), WIDTH, HEIGHT, ours, NULL),
                         BPK_ERROR_CORRUPT);
    }
    bpki_buffer_free(&png);
}

/* Whatever we took and stb_image did not would make a pack that version 1.0.0 cannot show. */
static void what_is_not_ordinary_is_left_to_stb_image(void **state) {
    (void)state;
    static const struct {
        const char *chunk;
        int offset; /* from its type */
        uint8_t value;
    } changes[] = {
        {"IHDR", 7, WIDTH - 1}, {"IHDR", 12, 3}, {"IHDR", 12, 4},  {"IHDR", 13, 1}, {"IHDR", 13, 7}, {"IHDR", 14, 1},
        {"IHDR", 15, 1},        {"IHDR", 16, 1}, {"tEXt", 0, 'T'}, {"tRNS", -1, 2}, {"IDAT", 11, 5},
    };
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        byte_buffer png = make_random_png(rgb, WIDTH, HEIGHT, true, 1);
        uint8_t pixels[SIZE], *chunk = memmem(png.data, png.size, changes[i].chunk, 4);
        require(chunk && decode_ordinary(buffer_cursor(&png), pixels) == BPK_OK);
        chunk[changes[i].offset] = changes[i].value;
        assert_int_equal(decode_ordinary(buffer_cursor(&png), pixels), BPK_ERROR_UNSUPPORTED);
        bpki_buffer_free(&png);
    }
}

static void the_first_data_chunk_may_be_empty(void **state) {
    (void)state;
    byte_buffer png = make_random_png(rgb, WIDTH, HEIGHT, false, 1), padded = {0};
    const uint8_t *type = memmem(png.data, png.size, "IDAT", 4);
    require(type);
    size_t before = (size_t)(type - png.data) - 4;
    put_bytes(&padded, png.data, before);
    put_bytes(&padded, "\0\0\0\0IDAT\x35\xAF\x06\x1E", 12);
    put_bytes(&padded, png.data + before, png.size - before);
    uint8_t expected[SIZE], pixels[SIZE];
    assert_ok(bpki_stb_decode(buffer_cursor(&png), WIDTH, HEIGHT, expected, &error));
    assert_ok(bpki_stb_decode(buffer_cursor(&padded), WIDTH, HEIGHT, pixels, &error));
    assert_memory_equal(pixels, expected, sizeof pixels);
    assert_ok(decode_ordinary(buffer_cursor(&padded), pixels));
    assert_memory_equal(pixels, expected, sizeof pixels);
    bpki_buffer_free(&padded);
    bpki_buffer_free(&png);
}

static void append_to_file(void *file, void *data, int size) {
    put_bytes(file, data, (size_t)size);
}

static byte_buffer make_jpeg(int quality) {
    byte_buffer jpeg = {0}, pixels = make_pixels(WIDTH, HEIGHT, 1);
    require(stbi_write_jpg_to_func(append_to_file, &jpeg, WIDTH, HEIGHT, 4, pixels.data, quality));
    bpki_buffer_free(&pixels);
    return jpeg;
}

static void a_jpeg_is_within_rounding_of_stb_image(void **state) {
    (void)state;
    /* The writer halves the colour's resolution up to a quality of 90. */
    for (int quality = 80; quality <= 100; quality += 20) {
        byte_buffer jpeg = make_jpeg(quality);
        uint8_t ours[SIZE], expected[SIZE];
        assert_ok(bpki_stb_decode(buffer_cursor(&jpeg), WIDTH, HEIGHT, expected, &error));
        assert_ok(bpki_image_file_decode_quickly(NULL, buffer_cursor(&jpeg), WIDTH, HEIGHT, ours, &error));
        for (size_t i = 0; i < SIZE; i++) {
            assert_in_range(abs(ours[i] - expected[i]), 0, 3);
        }
        bpki_buffer_free(&jpeg);
    }
}

static void a_jpeg_that_is_cut_short_or_of_another_size_is_refused(void **state) {
    (void)state;
    byte_buffer jpeg = make_jpeg(80);
    uint8_t pixels[SIZE];
    assert_int_equal(bpki_image_file_decode_quickly(NULL, buffer_cursor(&jpeg), WIDTH - 1, HEIGHT, pixels, NULL),
                     BPK_ERROR_CORRUPT);
    for (size_t size = 0; size < jpeg.size - 20; size += 7) {
        assert_int_equal(
            bpki_image_file_decode_quickly(NULL, cursor_over(jpeg.data, size), WIDTH, HEIGHT, pixels, NULL),
            BPK_ERROR_CORRUPT);
    }
    bpki_buffer_free(&jpeg);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_png_gives_the_pixels_of_stb_image),
        cmocka_unit_test(a_png_needs_no_end_but_all_its_data),
        cmocka_unit_test(what_is_not_ordinary_is_left_to_stb_image),
        cmocka_unit_test(the_first_data_chunk_may_be_empty),
        cmocka_unit_test(a_jpeg_is_within_rounding_of_stb_image),
        cmocka_unit_test(a_jpeg_that_is_cut_short_or_of_another_size_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
