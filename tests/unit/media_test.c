/* Decoding, streaming and viewing sounds and images. */
#include "packer/song/base/path.h"
#include "tests/support/support.h"

#include <math.h>
#include <sndfile.h>

#define FRAMES 300000u

static void *decode(const bpk_pack *pack, const char *name, bpk_sample_format format) {
    bpk_file_id sound = bpk_file_find(pack, name);
    size_t size = bpk_file_get_info(pack, sound)->decoded_size * (format == BPK_SAMPLES_F32 ? 2 : 1);
    void *samples = malloc(size);
    assert_int_equal(bpk_sound_decode(pack, sound, format, samples, size - 1, NULL), BPK_ERROR_ARGUMENT);
    assert_ok(bpk_sound_decode(pack, sound, format, samples, size, &error));
    return samples;
}

static float *decode_with_sndfile(const test_song *song, const char *name, uint32_t channels) {
    char *path = bpki_path_join(song->folder, name);
    SNDFILE *sound = sf_open(path, SFM_READ, &(SF_INFO){0});
    float *samples = malloc(sizeof(float) * FRAMES * channels);
    assert_int_equal(sf_readf_float(sound, samples, FRAMES), FRAMES);
    sf_close(sound);
    free(path);
    return samples;
}

static void assert_seeks_match(const bpk_pack *pack, const char *name, const int16_t *whole, uint32_t channels) {
    bpk_stream *stream;
    assert_ok(bpk_stream_open(pack, bpk_file_find(pack, name), BPK_SAMPLES_S16, &stream, &error));
    static int16_t piece[3 * 20000];
    uint64_t seed = 1, frame = 0;
    for (int turn = 0; turn < 40; turn++) {
        if (turn % 3) {
            bpk_stream_seek(stream, frame = random_below(&seed, FRAMES));
        }
        size_t wanted = random_below(&seed, 20000), got;
        assert_ok(bpk_stream_read(stream, piece, wanted, &got, &error));
        assert_int_equal(got, wanted < FRAMES - frame ? wanted : FRAMES - frame);
        assert_memory_equal(piece, whole + frame * channels, got * channels * sizeof *piece);
        frame += got;
    }
    size_t got;
    bpk_stream_seek(stream, UINT64_MAX);
    assert_ok(bpk_stream_read(stream, piece, 10, &got, &error));
    assert_int_equal(got, 0);
    bpk_stream_close(stream);
}

static void sounds_match_libsndfile_whole_or_streamed_in_both_profiles(void **state) {
    (void)state;
    static const struct {
        const char *name;
        uint32_t channels;
        int format;
    } sounds[] = {
        {"stereo.ogg", 2, SF_FORMAT_OGG | SF_FORMAT_VORBIS}, {"mono.ogg", 1, SF_FORMAT_OGG | SF_FORMAT_VORBIS},
        {"16.wav", 2, SF_FORMAT_WAV | SF_FORMAT_PCM_16},     {"8.wav", 1, SF_FORMAT_WAV | SF_FORMAT_PCM_U8},
        {"24.wav", 3, SF_FORMAT_WAV | SF_FORMAT_PCM_24},     {"float.wav", 1, SF_FORMAT_WAV | SF_FORMAT_FLOAT},
        {"own.flac", 2, SF_FORMAT_FLAC | SF_FORMAT_PCM_16}};
    test_song song = song_create();
    song_add_text(&song, "a.bms", "#BPM 120");
    for (size_t i = 0; i < COUNT_OF(sounds); i++) {
        byte_buffer samples = make_samples(FRAMES, sounds[i].channels, i);
        song_add_file(&song, sounds[i].name, make_sound_file(&samples, 44100, sounds[i].channels, sounds[i].format));
        bpki_buffer_free(&samples);
    }
    bpk_pack *compact = song_pack(&song, BPK_PROFILE_COMPACT, BPK_LAYOUT_NESTED),
             *instant = song_pack(&song, BPK_PROFILE_INSTANT, BPK_LAYOUT_NESTED);
    for (size_t i = 0; i < COUNT_OF(sounds); i++) {
        const char *name = sounds[i].name;
        size_t count = (size_t)FRAMES * sounds[i].channels;
        float *expected = decode_with_sndfile(&song, name, sounds[i].channels),
              *floats = decode(compact, name, BPK_SAMPLES_F32);
        int16_t *shorts = decode(compact, name, BPK_SAMPLES_S16);
        assert_int_equal(bpk_file_get_info(compact, bpk_file_find(compact, name))->frame_count, FRAMES);
        /* libsndfile's Vorbis is libvorbis, whose arithmetic rounds otherwise than ours. */
        float tolerance = strstr(name, ".ogg") ? 1.0f / 32768 : 0;
        for (size_t sample = 0; sample < count; sample++) {
            require(fabsf(floats[sample] - expected[sample]) <= tolerance &&
                    shorts[sample] == (int16_t)fmaxf(-32768, fminf(32767, rintf(floats[sample] * 32768))));
        }
        const void *view;
        assert_int_equal(bpk_media_view(compact, bpk_file_find(compact, name), &view, NULL), BPK_ERROR_UNSUPPORTED);
        assert_ok(bpk_media_view(instant, bpk_file_find(instant, name), &view, &error));
        assert_int_equal((uintptr_t)view % 64, 0);
        assert_memory_equal(view, shorts, count * sizeof *shorts);
        assert_seeks_match(compact, name, shorts, sounds[i].channels);
        assert_seeks_match(instant, name, shorts, sounds[i].channels);
        free(expected);
        free(floats);
        free(shorts);
    }
    bpk_pack_close(compact);
    bpk_pack_close(instant);
    song_remove(&song);
}

static void black_is_transparent_only_when_asked(void **state) {
    (void)state;
    test_song song = song_create();
    song_add_text(&song, "a.bms", "#BPM 120");
    song_add_image(&song, "i.bmp", 7, 5, 1);
    song_add_image(&song, "i.png", 7, 5, 1);
    for (int profile = BPK_PROFILE_COMPACT; profile <= BPK_PROFILE_INSTANT; profile++) {
        bpk_pack *pack = song_pack(&song, (bpk_profile)profile, BPK_LAYOUT_NESTED);
        uint8_t pixels[7 * 5 * 4];
        for (bpk_file_id image = 1; image <= 2; image++) {
            byte_buffer expected = make_pixels(7, 5, 1);
            assert_ok(bpk_image_decode(pack, image, 0, pixels, sizeof pixels, &error));
            assert_memory_equal(pixels, expected.data, sizeof pixels);
            assert_ok(bpk_image_decode(pack, image, BPK_IMAGE_BLACK_TRANSPARENT, pixels, sizeof pixels, &error));
            expected.data[3] = 0;
            assert_memory_equal(pixels, expected.data, sizeof pixels);
            bpki_buffer_free(&expected);
        }
        assert_int_equal(bpk_image_decode(pack, 1, 0, pixels, sizeof pixels - 1, NULL), BPK_ERROR_ARGUMENT);
        assert_int_equal(bpk_image_decode(pack, 0, 0, pixels, sizeof pixels, NULL), BPK_ERROR_ARGUMENT);
        assert_int_equal(bpk_sound_decode(pack, 1, BPK_SAMPLES_S16, pixels, sizeof pixels, NULL), BPK_ERROR_ARGUMENT);
        static uint8_t original[4096];
        assert_int_equal(bpk_file_read(pack, 1, original, sizeof original, NULL),
                         profile == BPK_PROFILE_INSTANT ? BPK_ERROR_UNSUPPORTED : BPK_OK);
        bpk_pack_close(pack);
    }
    song_remove(&song);
}

static void a_large_png_decodes_exactly(void **state) {
    (void)state;
    test_song song = song_create();
    song_add_text(&song, "a.bms", "#BPM 120");
    song_add_image(&song, "i.png", 301, 200, 1);
    bpk_pack *pack = song_pack(&song, BPK_PROFILE_COMPACT, BPK_LAYOUT_NESTED);
    byte_buffer expected = make_pixels(301, 200, 1);
    static uint8_t pixels[301 * 200 * 4];
    assert_ok(bpk_image_decode(pack, 1, 0, pixels, sizeof pixels, &error));
    assert_memory_equal(pixels, expected.data, sizeof pixels);
    bpki_buffer_free(&expected);
    bpk_pack_close(pack);
    song_remove(&song);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sounds_match_libsndfile_whole_or_streamed_in_both_profiles),
        cmocka_unit_test(black_is_transparent_only_when_asked),
        cmocka_unit_test(a_large_png_decodes_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
