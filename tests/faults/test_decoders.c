/* Media that is crafted to make a decoder misbehave, which our code has to prevent. */
#include "chunkspec/base/deflate.h"
#include "chunkspec/records/ogg.h"
#include "packer/encode/encode.h"
#include "packer/song/media/store.h"
#include "runtime/codecs/image_file.h"
#include "tests/faults/forge.h"

#include <ogg/ogg.h>

static void a_short_tga_shows_nothing_of_the_heap(void **state) {
    (void)state;
    enum { SIDE = 8, SIZE = SIDE * SIDE * 4 };
    uint8_t tga[18 + SIZE] = {[2] = 2, [12] = SIDE, [14] = SIDE, [16] = 32}, pixels[SIZE];
    static const uint8_t blank[SIZE] = {0};
    /* The whole one leaves its pixels in freed memory of the size that the short one asks for. */
    memset(tga + 18, 0x5A, SIZE);
    assert_ok(bpki_image_file_decode(NULL, cursor_over(tga, sizeof tga), SIDE, SIDE, pixels, &error));
    assert_ok(bpki_image_file_decode(NULL, cursor_over(tga, 18), SIDE, SIDE, pixels, &error));
    assert_memory_equal(pixels, blank, SIZE);
}

/* stb_image checks no checksum, so they are all 0. */
static bpk_result decode_png_pixel(size_t inflated_size) {
    static const char start[] = "\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\x08\6\0\0\0\0\0\0\0";
    static const char end[] = "\0\0\0\0\0\0\0\0\0\0\0\0IEND\0\0\0\0";
    byte_buffer stream = {0}, png = {0};
    uint8_t *zeroes = calloc(inflated_size, 1), pixel[4];
    put_bytes(&stream, "\x78\x9C", 2);
    require(zeroes && bpki_deflate(&stream, zeroes, inflated_size, 60000, 1));
    put_bytes(&png, start, sizeof start - 1);
    put_u32(&png, __builtin_bswap32((uint32_t)stream.size + 4));
    put_bytes(&png, "IDAT", 4);
    put_buffer(&png, &stream);
    put_bytes(&png, end, sizeof end - 1);
    bpk_result result = bpki_image_file_decode(NULL, buffer_cursor(&png), 1, 1, pixel, NULL);
    free(zeroes);
    bpki_buffer_free(&stream);
    bpki_buffer_free(&png);
    return result;
}

static void a_png_of_one_pixel_cannot_take_megabytes(void **state) {
    (void)state;
    assert_int_equal(decode_png_pixel(1000), BPK_OK);
    assert_int_equal(decode_png_pixel(8u << 20), BPK_ERROR_CORRUPT);
}

static void put_huffman_table(byte_buffer *jpeg, uint8_t name, uint8_t one_bit_codes, uint8_t codes_of_other_lengths) {
    unsigned symbols = one_bit_codes + 15u * codes_of_other_lengths;
    put_bytes(jpeg, "\xFF\xC4", 2);
    put_u16(jpeg, __builtin_bswap16((uint16_t)(19 + symbols)));
    put_u8(jpeg, name);
    put_u8(jpeg, one_bit_codes);
    for (unsigned i = 0; i < 15 + symbols; i++) {
        put_u8(jpeg, i < 15 ? codes_of_other_lengths : 0);
    }
}

/* One grey pixel, with a comment that only looks like a huge table, and a real table after the scan. */
static bpk_result decode_jpeg_pixel(uint8_t codes_of_each_length, uint8_t pixel[4]) {
    static const char frame[] =
        "\xFF\xD8\xFF\xFE\0\x0A\xFF\xC4\0\xFF\0\xFF\xFF\xFF\xFF\xC0\0\x0B\x08\0\1\0\1\1\1\x11\0";
    static const char scan[] = "\xFF\xDA\0\x08\1\1\0\0\x3F\0\x3F";
    byte_buffer jpeg = {0};
    put_bytes(&jpeg, frame, sizeof frame - 1);
    put_huffman_table(&jpeg, 0x00, 1, 0);
    put_huffman_table(&jpeg, 0x10, 1, 0);
    put_bytes(&jpeg, scan, sizeof scan - 1);
    put_huffman_table(&jpeg, 0x13, 0, codes_of_each_length);
    put_bytes(&jpeg, "\xFF\xD9", 2);
    bpk_result result = bpki_image_file_decode(NULL, buffer_cursor(&jpeg), 1, 1, pixel, NULL);
    bpki_buffer_free(&jpeg);
    return result;
}

static void a_jpeg_huffman_table_of_over_256_symbols_is_refused(void **state) {
    (void)state;
    uint8_t pixel[4];
    assert_int_equal(decode_jpeg_pixel(1, pixel), BPK_OK);
    assert_memory_equal(pixel, "\x80\x80\x80\xFF", sizeof pixel);
    assert_int_equal(decode_jpeg_pixel(255, pixel), BPK_ERROR_CORRUPT);
}

/* An ordered codebook whose codewords all have one length, with no lookup table. */
static void write_codebook(oggpack_buffer *out, unsigned dimensions, unsigned entries_log2) {
    oggpack_write(out, 0x564342, 24);
    oggpack_write(out, dimensions, 16);
    oggpack_write(out, 1u << entries_log2, 24);
    oggpack_write(out, 1, 1);
    oggpack_write(out, entries_log2 - 1, 5);
    oggpack_write(out, 1u << entries_log2, (int)entries_log2 + 1);
    oggpack_write(out, 0, 4);
}

/* The least that a setup header needs after its codebooks, as pairs of a value and its width. */
static void write_rest_of_setup(oggpack_buffer *out) {
    static const uint8_t fields[][2] = {
        {0, 6}, {0, 16},                                                    /* time */
        {0, 6}, {1, 16}, {0, 5},  {0, 2},  {4, 4},                          /* floor */
        {0, 6}, {0, 16}, {0, 24}, {0, 24}, {0, 24}, {0, 6}, {0, 8}, {0, 4}, /* residue */
        {0, 6}, {0, 16}, {0, 4},  {0, 24},                                  /* mapping */
        {0, 6}, {0, 1},  {0, 32}, {0, 8},  {1, 1},                          /* mode, and the framing bit */
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        oggpack_write(out, fields[i][0], fields[i][1]);
    }
}

static bpk_result open_vorbis_with(unsigned book_count, unsigned dimensions, unsigned entries_log2, bpk_error *error) {
    static const uint8_t identification[30] = {1, 'v', 'o', 'r', 'b', 'i', 's', [11] = 1, 0x40, 0x1F, [28] = 0x88, 1};
    oggpack_buffer setup;
    oggpack_writeinit(&setup);
    oggpack_writecopy(&setup, "\5vorbis", 7 * 8);
    oggpack_write(&setup, book_count - 1, 8);
    for (unsigned i = 0; i < book_count; i++) {
        write_codebook(&setup, dimensions, entries_log2);
    }
    write_rest_of_setup(&setup);
    packet_writer headers = {0};
    put_packet(&headers, identification, sizeof identification);
    put_packet(&headers, oggpack_get_buffer(&setup), (size_t)oggpack_bytes(&setup));
    oggpack_writeclear(&setup);
    stored_file file = {0};
    require(bpki_start_sound(&file, CODEC_VORBIS, 8000, 1, NULL) == BPK_OK);
    move_packets(&file.vorbis_setup, &headers);
    byte_buffer bytes = forge_pack_of(&file);
    bpki_stored_free(&file);
    bpk_pack *pack;
    require(bpk_pack_open_memory(bytes.data, bytes.size, NULL, &pack, NULL) == BPK_OK);
    bpk_stream *stream;
    bpk_result result = bpk_stream_open(pack, 0, BPK_SAMPLES_S16, &stream, error);
    bpk_stream_close(stream);
    bpk_pack_close(pack);
    bpki_buffer_free(&bytes);
    return result;
}

static void vorbis_codebooks_up_to_the_limits_are_taken(void **state) {
    (void)state;
    assert_ok(open_vorbis_with(4, 8, 15, &error));
}

static void a_vorbis_codebook_that_would_overflow_the_stack_is_refused_by_name(void **state) {
    (void)state;
    bpk_error refusal;
    assert_int_equal(open_vorbis_with(1, 1, 22, &refusal), BPK_ERROR_CORRUPT);
    assert_non_null(strstr(refusal.message, "32768 entries"));
}

static void many_vorbis_codebooks_cannot_add_up_to_gigabytes(void **state) {
    (void)state;
    bpk_error refusal;
    assert_int_equal(open_vorbis_with(5, 8, 15, &refusal), BPK_ERROR_CORRUPT);
    assert_non_null(strstr(refusal.message, "1048576 values"));
}

/* libFLAC reports an application block that is shorter than its id as a failed allocation. */
static void damaged_flac_metadata_is_no_lack_of_memory(void **state) {
    (void)state;
    static const uint8_t flac[32] = {'f', 'L', 'a', 'C', 2};
    stored_file file = {0};
    bpk_error fault;
    assert_ok(
        bpki_store_file(cursor_over(flac, sizeof flac), EXPECT_SOUND, BPK_PROFILE_COMPACT, &file, &fault, &error));
    assert_int_equal(file.type, CHUNK_FILE);
    assert_int_equal(fault.result, BPK_ERROR_SOURCE);
    bpki_stored_free(&file);
}

static void a_flac_without_frames_is_silence_at_any_depth(void **state) {
    (void)state;
    /* One channel of one bit, at 8000 Hz. */
    static const uint8_t flac[42] = {'f', 'L', 'a', 'C', 0x80, 0, 0, 34, [18] = 0x01, 0xF4};
    stored_file file = {0};
    bpk_error fault;
    assert_ok(
        bpki_store_file(cursor_over(flac, sizeof flac), EXPECT_SOUND, BPK_PROFILE_INSTANT, &file, &fault, &error));
    assert_int_equal(file.type, CHUNK_SOUND);
    assert_int_equal(file.decoded_size, 0);
    bpki_stored_free(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_short_tga_shows_nothing_of_the_heap),
        cmocka_unit_test(a_png_of_one_pixel_cannot_take_megabytes),
        cmocka_unit_test(a_jpeg_huffman_table_of_over_256_symbols_is_refused),
        cmocka_unit_test(vorbis_codebooks_up_to_the_limits_are_taken),
        cmocka_unit_test(a_vorbis_codebook_that_would_overflow_the_stack_is_refused_by_name),
        cmocka_unit_test(many_vorbis_codebooks_cannot_add_up_to_gigabytes),
        cmocka_unit_test(damaged_flac_metadata_is_no_lack_of_memory),
        cmocka_unit_test(a_flac_without_frames_is_silence_at_any_depth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
