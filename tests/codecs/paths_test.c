/* Each codec gives back what went in, and the same on every path. */
#include "packer/encode/codecs.h"
#include "packer/encode/encode.h"
#include "runtime/codecs/lanes/block.h"
#include "runtime/codecs/paletted/picture.h"
#include "runtime/codecs/vorbis/packets.h"
#include "tests/faults/forge.h"
#include "tests/faults/recoded.h"
#include "tests/vorbis/generate.h"

typedef struct open_file {
    byte_buffer bytes;
    bpk_pack *pack;
    const pack_file *file;
} open_file;

static open_file open_alone(const stored_file *stored) {
    open_file opened = {.bytes = forge_pack_of(stored)};
    assert_ok(bpk_pack_open_memory(opened.bytes.data, opened.bytes.size, NULL, &opened.pack, &error));
    opened.file = opened.pack->files;
    return opened;
}

static void close_alone(open_file *opened) {
    bpk_pack_close(opened->pack);
    bpki_buffer_free(&opened->bytes);
}

static byte_cursor block_of(const open_file *opened, uint32_t number) {
    byte_cursor block;
    assert_ok(bpki_blocks_view(opened->pack->reader, opened->file->entry, number, 1, NULL, &block, &error));
    return block;
}

static void assert_restores(const open_file *opened, byte_cursor original) {
    uint8_t *restored = malloc(original.left + 1);
    assert_ok(bpk_file_read(opened->pack, 0, restored, original.left, &error));
    assert_memory_equal(restored, original.at, original.left);
    free(restored);
}

/* Whole, and in pieces from places that come in no order. */
static void assert_plays(const open_file *opened, const int16_t *expected) {
    const bpk_file_info *info = &opened->file->info;
    int16_t *samples = malloc((size_t)info->decoded_size + 1);
    assert_ok(bpk_sound_decode(opened->pack, 0, BPK_SAMPLES_S16, samples, (size_t)info->decoded_size, &error));
    assert_memory_equal(samples, expected, info->decoded_size);
    bpk_stream *stream;
    assert_ok(bpk_stream_open(opened->pack, 0, BPK_SAMPLES_S16, &stream, &error));
    for (uint64_t seed = 1, i = 0; i < 6 && info->frame_count > 0; i++) {
        size_t first = random_below(&seed, (uint32_t)info->frame_count), count;
        size_t wanted = 1 + random_below(&seed, (uint32_t)(info->frame_count - first));
        bpk_stream_seek(stream, first);
        assert_ok(bpk_stream_read(stream, samples, wanted, &count, &error));
        assert_int_equal(count, wanted);
        assert_memory_equal(samples, expected + first * info->channels, count * info->channels * sizeof *samples);
    }
    bpk_stream_close(stream);
    free(samples);
}

/* ---- Lanes. */

enum signal { TONES, NOISE, SQUARE, SILENCE, TWINS, CLICKS, COARSE, SIGNAL_COUNT };

static byte_buffer make_signal(enum signal signal, uint32_t frame_count, uint32_t channels, uint32_t type) {
    byte_buffer bytes = make_samples(frame_count, channels, frame_count);
    int16_t *samples = ITEMS(bytes, int16_t);
    uint64_t seed = 3;
    for (size_t i = 0; i < (size_t)frame_count * channels; i++) {
        int noise = (int)random_below(&seed, 65536) - 32768;
        const int values[] = {[TONES] = samples[i],
                              [NOISE] = noise,
                              [SQUARE] = i / 37 % 2 ? INT16_MAX : INT16_MIN,
                              [TWINS] = samples[i - i % channels],
                              [CLICKS] = noise % 200 == 0 ? noise : 0,
                              [COARSE] = samples[i] & ~7};
        samples[i] = (int16_t)(values[signal] & (type == PCM_U8 ? ~255 : ~0));
    }
    return bytes;
}

static void check_lanes(enum signal signal, uint32_t frame_count, uint32_t channels, uint32_t type) {
    byte_buffer samples = make_signal(signal, frame_count, channels, type), narrow = {0};
    for (size_t i = 1; type == PCM_U8 && i < samples.size; i += 2) {
        put_u8(&narrow, samples.data[i] ^ 0x80);
    }
    pcm_sound sound = {buffer_cursor(type == PCM_U8 ? &narrow : &samples), type, 8000, channels};
    stored_file stored = {0};
    assert_ok(bpki_store_lanes(&sound, &stored, &error));
    stored.record.restore = RESTORE_DECODED;
    stored.record.size = (uint32_t)sound.samples.left;
    open_file opened = open_alone(&stored);
    assert_restores(&opened, sound.samples);
    assert_plays(&opened, ITEMS(samples, int16_t));
    for (size_t i = 0; bpki_lanes_path(i); i++) {
        size_t frames = frames_in_block(&opened.file->record, 0), size = frames * channels * sizeof(int16_t);
        int16_t *decoded = malloc(size); /* exactly, for the sanitizers */
        assert_true(bpki_lanes_decode(bpki_lanes_path(i), block_of(&opened, 0), frames, channels, decoded));
        assert_memory_equal(decoded, samples.data, size);
        free(decoded);
    }
    close_alone(&opened);
    bpki_stored_free(&stored);
    bpki_buffer_free(&samples);
    bpki_buffer_free(&narrow);
}

static void lanes_hold_any_signal_of_any_length(void **state) {
    (void)state;
    /* Around the ends of the leads, of a row of low bits, and of a step. */
    static const uint32_t lengths[] = {1, 2, 13, 95, 96, 97, 192, 193, 224, 225, 449, 1120, 1121, 2241, 5000};
    for (enum signal signal = 0; signal < SIGNAL_COUNT; signal++) {
        for (size_t i = 0; i < 4 * COUNT_OF(lengths); i++) {
            check_lanes(signal, lengths[i / 4], 1 + i % 2, i & 2 ? PCM_U8 : PCM_S16);
        }
    }
}

static void lanes_of_several_blocks_are_read_from_anywhere(void **state) {
    (void)state;
    check_lanes(TONES, 32864, 2, PCM_S16);
    check_lanes(TWINS, 70001, 2, PCM_S16);
    check_lanes(NOISE, 65472, 1, PCM_S16);
    check_lanes(SILENCE, 65473, 1, PCM_U8);
}

/* ---- Vorbis. */

static void compare_paths(const open_file *opened, const recoded_file *recoded, const test_stream *stream) {
    const vorbis_setup *setup = recoded->family.setup;
    for (size_t i = 0; bpki_vorbis_path(i); i++) {
        vorbis_decoder *plain, *decoder;
        vorbis_recoder *player, *rebuilder;
        assert_ok(bpki_vorbis_decoder_open(NULL, setup, bpki_vorbis_path(0), &plain, &error));
        assert_ok(bpki_vorbis_decoder_open(NULL, setup, bpki_vorbis_path(i), &decoder, &error));
        assert_ok(bpki_recoder_open(NULL, setup->plan, recoded->family.model, decoder->scratch, &player, &error));
        assert_ok(bpki_recoder_open(NULL, setup->plan, recoded->family.model, NULL, &rebuilder, &error));
        byte_cursor block = block_of(opened, 0), packet;
        assert_true(bpki_recoder_start(player, block, block.left) && bpki_recoder_start(rebuilder, block, block.left));
        for (size_t number = FIRST_AUDIO_PACKET; player->packets_left > 0; number++) {
            byte_cursor expected = packet_at(stream, number);
            assert_true(bpki_recoder_rebuild(rebuilder, bpki_vorbis_path(i), &packet) && packet.left == expected.left);
            assert_memory_equal(packet.at, expected.at, expected.left);
            assert_true(bpki_recoder_next(player, decoder->path, &packet));
            uint32_t frames = player->head == RAW_HEAD ? decode_vorbis_packet(decoder, packet)
                                                       : decoder->path->decode_symbols(decoder, player);
            assert_int_equal(frames, decode_vorbis_packet(plain, expected));
            for (uint32_t channel = 0; channel < setup->format.channels; channel++) {
                assert_memory_equal(decoder->planes[channel], plain->planes[channel], frames * sizeof(float));
            }
        }
        bpki_recoder_close(player);
        bpki_recoder_close(rebuilder);
        bpki_vorbis_decoder_close(plain);
        bpki_vorbis_decoder_close(decoder);
    }
}

static byte_buffer ogg_of(const test_stream *stream) {
    vorbis_format format;
    vorbis_setup *setup;
    vorbis_decoder *decoder;
    require(bpki_vorbis_identify(packet_at(stream, IDENTIFICATION_PACKET), &format));
    assert_ok(bpki_vorbis_setup_open(NULL, &format, packet_at(stream, SETUP_PACKET), &setup, &error));
    assert_ok(bpki_vorbis_decoder_open(NULL, setup, bpki_vorbis_path(0), &decoder, &error));
    byte_buffer counts = {0};
    for (size_t i = FIRST_AUDIO_PACKET; i < packet_count(stream); i++) {
        put_u32(&counts, decode_vorbis_packet(decoder, packet_at(stream, i)));
    }
    byte_buffer ogg = stream_to_ogg(stream, ITEMS(counts, uint32_t));
    bpki_buffer_free(&counts);
    bpki_vorbis_decoder_close(decoder);
    bpki_vorbis_setup_close(setup);
    return ogg;
}

/* Frees the stream, and returns its count of blocks if it was re-coded, or else 0. */
static uint32_t check_vorbis(test_stream stream) {
    byte_buffer ogg = ogg_of(&stream);
    recoded_file recoded;
    uint32_t block_count = recode_alone(buffer_cursor(&ogg), 30, &recoded) ? recoded.stored.record.media_blocks : 0;
    if (block_count > 0) {
        stored_file decoded = {0};
        assert_ok(bpki_store_file(buffer_cursor(&ogg), 0, BPK_PROFILE_INSTANT, &decoded, &(bpk_error){0}, &error));
        open_file opened = open_alone(&recoded.stored);
        assert_restores(&opened, buffer_cursor(&ogg));
        assert_plays(&opened, ITEMS(decoded.payload.bytes, int16_t));
        compare_paths(&opened, &recoded, &stream);
        close_alone(&opened);
        bpki_stored_free(&decoded);
    }
    recoded_free(&recoded);
    bpki_buffer_free(&ogg);
    stream_free(&stream);
    return block_count;
}

static void what_libvorbis_writes_is_recoded_with_the_same_samples(void **state) {
    (void)state;
    assert_true(check_vorbis(stream_encode(2, 44100, 0.9f, 120000)) > 1);
    assert_true(check_vorbis(stream_encode(2, 48000, -0.1f, 30000)));
    assert_true(check_vorbis(stream_encode(1, 44100, 0.4f, 30000)));
    assert_true(check_vorbis(stream_encode(2, 22050, 0.3f, 20000)));
    assert_true(check_vorbis(stream_encode(1, 8000, 0.2f, 20000)));
    assert_false(check_vorbis(stream_encode(3, 44100, 0.2f, 5000)));
}

static void packets_that_are_cut_padded_or_not_audio_are_kept_as_they_came(void **state) {
    (void)state;
    test_stream whole = stream_encode(2, 44100, 0.4f, 60000), odd = {0};
    for (size_t i = 0; i < packet_count(&whole); i++) {
        byte_buffer packet = {0};
        put_bytes(&packet, packet_at(&whole, i).at, packet_at(&whole, i).left);
        if (i % 16 == 5) {
            put_u8(&packet, 0);
        }
        packet.size /= i % 16 == 9 ? 2 : 1;
        if (i % 16 == 11 && packet.size > 0) {
            packet.data[packet.size - 1] |= 0x80;
        }
        stream_add(&odd, buffer_cursor(&packet));
        if (i % 16 == 13) {
            stream_add(&odd, cursor_over("\1", i % 32 / 16));
        }
        bpki_buffer_free(&packet);
    }
    stream_free(&whole);
    assert_true(check_vorbis(odd));
}

/* ---- Pictures. */

static void check_picture(uint32_t width, int32_t height, uint32_t bits, uint32_t colour_count) {
    byte_buffer bmp = make_paletted_bmp(width, height, bits, colour_count, width);
    recoded_file recoded;
    stored_file decoded = {0};
    assert_true(recode_alone(buffer_cursor(&bmp), 30, &recoded));
    assert_ok(bpki_store_file(buffer_cursor(&bmp), 0, BPK_PROFILE_INSTANT, &decoded, &(bpk_error){0}, &error));
    open_file opened = open_alone(&recoded.stored);
    assert_restores(&opened, buffer_cursor(&bmp));
    uint8_t *pixels = malloc(decoded.payload.bytes.size);
    assert_ok(bpk_image_decode(opened.pack, 0, 0, pixels, decoded.payload.bytes.size, &error));
    assert_memory_equal(pixels, decoded.payload.bytes.data, decoded.payload.bytes.size);
    size_t stride = (size_t)raster_stride(width, bits);
    for (size_t i = 0; bpki_paletted_path(i); i++) {
        decoded_picture picture;
        assert_ok(bpki_picture_decode(NULL, bpki_paletted_path(i), &opened.file->record, recoded.family.model,
                                      block_of(&opened, PICTURE_PIXELS), &picture, &error));
        for (size_t y = 0; y < picture.wave.height; y++) {
            bpki_picture_restore_row(&picture, y, pixels);
            assert_memory_equal(pixels, bmp.data + 54 + (4u << bits) + y * stride, stride);
        }
        free(picture.wave.memory);
    }
    free(pixels);
    close_alone(&opened);
    bpki_stored_free(&decoded);
    recoded_free(&recoded);
    bpki_buffer_free(&bmp);
}

static void pictures_of_any_depth_and_shape_are_the_same_as_rasters(void **state) {
    (void)state;
    check_picture(64, 32, 8, 256);
    check_picture(61, 33, 8, 3);
    check_picture(67, -95, 8, 40);
    check_picture(255, 65, 4, 16);
    check_picture(57, -64, 4, 1);
    check_picture(130, 47, 2, 4);
    check_picture(500, 100, 1, 2);
}

static void a_picture_too_narrow_or_low_for_the_wavefront_stays_a_raster(void **state) {
    (void)state;
    for (int is_low = 0; is_low < 2; is_low++) {
        byte_buffer bmp = make_paletted_bmp(is_low ? 200 : 60, is_low ? 31 : 200, 8, 9, 1);
        recoded_file recoded;
        assert_false(recode_alone(buffer_cursor(&bmp), 1, &recoded));
        recoded_free(&recoded);
        bpki_buffer_free(&bmp);
    }
}

/* ---- Models. */

static void a_model_that_breaks_a_rule_is_refused(void **state) {
    (void)state;
    static const struct {
        uint8_t bytes[12];
        uint32_t size;
        bpk_result result;
    } models[] = {
        {{1, 2, 1, 2, 0, 1, 0x80, 4, 7}, 9, BPK_OK},
        {{1, 2, 1, 2, 0, 2, 0x80, 4, 7}, 9, BPK_ERROR_CORRUPT}, /* a table that it lacks */
        {{1, 2, 1, 2, 0, 1, 0x81, 4, 7}, 9, BPK_ERROR_CORRUPT}, /* 513 states */
        {{1, 2, 1, 2, 0, 1, 0x80, 4}, 8, BPK_ERROR_CORRUPT},    /* cut short */
        {{1, 2, 0, 0}, 4, BPK_ERROR_CORRUPT},                   /* no symbols */
        {{1, 2, 0x81, 16, 0}, 5, BPK_ERROR_CORRUPT},            /* 2049 of them */
    };
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        entropy_model *model;
        assert_int_equal(bpki_model_open(NULL, cursor_over(models[i].bytes, models[i].size), &model, NULL),
                         models[i].result);
        bpki_model_close(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lanes_hold_any_signal_of_any_length),
        cmocka_unit_test(lanes_of_several_blocks_are_read_from_anywhere),
        cmocka_unit_test(what_libvorbis_writes_is_recoded_with_the_same_samples),
        cmocka_unit_test(packets_that_are_cut_padded_or_not_audio_are_kept_as_they_came),
        cmocka_unit_test(pictures_of_any_depth_and_shape_are_the_same_as_rasters),
        cmocka_unit_test(a_picture_too_narrow_or_low_for_the_wavefront_stays_a_raster),
        cmocka_unit_test(a_model_that_breaks_a_rule_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
