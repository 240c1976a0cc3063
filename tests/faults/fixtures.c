#include "tests/faults/fixtures.h"

#include "chunkspec/writer.h"
#include "tests/faults/forge.h"
#include "tests/faults/recoded.h"

#include <sndfile.h>

#define VORBIS (SF_FORMAT_OGG | SF_FORMAT_VORBIS)

enum text_variant { PLAIN_CHART, BRANCHING_CHART, JSON_CHART, VIDEO };

static byte_buffer text_file(int variant) {
    static const char *const texts[] = {
        [PLAIN_CHART] = "#BPM 480\n#WAV01 s16.wav\n#WAV02 v.ogg\n#WAV03 long.wav\n#WAV04 long.ogg\n#BMP01 24.bmp\n"
                        "#00001:0102\n#00001:0304\n#00007:01\n",
        [BRANCHING_CHART] =
            "#TITLE \x83\x5C\x83\x8D\n#ARTIST a\n#PLAYLEVEL 3\n#BPM 240\n#TOTAL 200\n#RANK 2\n#LNOBJ ZZ\n#VOLWAV 90\n"
            "#STAGEFILE p.png\n#WAV01 s16.wav\n#EXWAV02 pvf -10 -20 9000 V.wav\n#BMP01 24.bmp\n"
            "#EXBMP02 255,0,0,0 p.png\n#BGA03 01 0 0 2 2 1 1\n#BPM01 133.3\n#STOP01 48\n#SCROLL01 -1\n#SPEED01 2\n"
            "#STP 001.500 20\n#00002:0.75\n#00001:0102\n#00003:0078\n#00108:01\n#00109:0001\n#001SC:0001\n#001SP:01\n"
            "#00004:0103\n#00007:02\n#0000B:80\n#00097:80\n#00011:01ZZ\n#00152:0102\n#001D3:0A\n#00134:01\n"
            "#RANDOM 2\n#IF 1\n#00116:010101\n#ELSE\n#00121:02\n#SWITCH 2\n#CASE 1\n#00218:01\n#SKIP\n#DEF\n"
            "#00219:01\n#ENDSW\n#ENDIF\n#ENDRANDOM\n",
        [JSON_CHART] =
            "{\"version\":\"1.0.0\",\"info\":{\"title\":\"j\",\"init_bpm\":240,\"resolution\":4,"
            "\"mode_hint\":\"beat-7k\"},\"lines\":[{\"y\":0},{\"y\":16}],\"bpm_events\":[{\"y\":4,\"bpm\":120}],"
            "\"stop_events\":[{\"y\":8,\"duration\":2}],\"scroll_events\":[{\"y\":8,\"rate\":2}],"
            "\"sound_channels\":[{\"name\":\"s16.wav\",\"notes\":[{\"x\":1,\"y\":0,\"l\":4,\"t\":2},"
            "{\"x\":0,\"y\":1,\"c\":true}]},{\"name\":\"v.ogg\",\"notes\":[{\"x\":1,\"y\":0,\"l\":4},"
            "{\"x\":1,\"y\":4,\"up\":true}]}],\"mine_channels\":[{\"notes\":[{\"x\":2,\"y\":3,\"damage\":5}]}],"
            "\"key_channels\":[{\"name\":\"v.ogg\",\"notes\":[{\"x\":3,\"y\":2}]}],"
            "\"bga\":{\"bga_header\":[{\"id\":1,\"name\":\"24.bmp\"}],\"bga_events\":[{\"y\":0,\"id\":1}],"
            "\"layer_events\":[{\"y\":2,\"id\":1}],\"poor_events\":[]}}",
        [VIDEO] = "FLV\1 is how a video starts",
    };
    byte_buffer bytes = {0};
    put_bytes(&bytes, texts[variant], strlen(texts[variant]));
    return bytes;
}

/* Frees `samples`. */
static byte_buffer sound_file(byte_buffer samples, uint32_t channels, int format) {
    byte_buffer bytes = make_sound_file(&samples, 8000, channels, format);
    bpki_buffer_free(&samples);
    /* libsndfile takes Ogg serial numbers from the clock, and stamps a float WAV with it. */
    forge_ogg_pages(&bytes, true);
    uint8_t *peak = memmem(bytes.data, bytes.size, "PEAK", 4);
    if (peak) {
        memset(peak + 12, 0, 4);
    }
    return bytes;
}

static byte_buffer short_sound(int format) {
    uint32_t frame_count = format == VORBIS ? 700 : format == (SF_FORMAT_WAV | SF_FORMAT_FLOAT) ? 8 : 48;
    uint32_t channels = format == (SF_FORMAT_WAV | SF_FORMAT_PCM_16) ? 2 : 1;
    return sound_file(make_samples(frame_count, channels, 1), channels, format);
}

/* Mostly silence, which keeps it small. The tone at its end runs across the border of two blocks. */
static byte_buffer long_sound(int format) {
    byte_buffer samples = {0}, tone = make_samples(1200, 1, 2);
    for (uint32_t i = 0; i < (1u << 18) - 400; i++) {
        put_u16(&samples, 0);
    }
    put_buffer(&samples, &tone);
    bpki_buffer_free(&tone);
    return sound_file(samples, 1, format);
}

static byte_buffer recodable_sound(int format) {
    return sound_file(make_samples(format == VORBIS ? 1500 : 250, 2, 1), 2, format);
}

static byte_buffer paletted_file(int bits) {
    return make_paletted_bmp(64, 33, (uint32_t)bits, 4, 1);
}

static byte_buffer png_file(int side) {
    byte_buffer pixels = make_pixels((uint32_t)side, (uint32_t)side, 3);
    byte_buffer png = make_png(&pixels, (uint32_t)side, (uint32_t)side);
    bpki_buffer_free(&pixels);
    return png;
}

enum bmp_variant { BMP_1_BIT, BMP_24_BITS, BMP_MASKED, BMP_RLE4, BMP_RLE8 };

/* 4 x 2 pixels. */
static byte_buffer bmp_file(int variant) {
    static const struct {
        uint32_t bits, compression, table_size, table[3], data_size;
        uint8_t data[24];
    } kinds[] = {
        [BMP_1_BIT] = {1, 0, 8, {0, 0xFF8040}, 8, {0xA0, 0, 0, 0, 0x50}},
        [BMP_24_BITS] = {24, 0, 0, {0}, 24, {1, 2, 3, 4, 5, 6, 0, 0, 0, 7, 8, 9, 10, 11, 12}},
        [BMP_MASKED] = {16, 3, 12, {0xF800, 0x07E0, 0x001F}, 16, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10}},
        [BMP_RLE4] = {4, 2, 8, {0, 0xFF8040}, 12, {4, 0x01, 0, 0, 0, 4, 0x10, 0x01, 0, 0, 0, 1}},
        [BMP_RLE8] = {8, 1, 8, {0, 0xFF8040}, 16, {4, 1, 0, 0, 0, 2, 1, 0, 0, 3, 1, 0, 1, 0, 0, 1}},
    };
    uint32_t start = 54 + kinds[variant].table_size, size = start + kinds[variant].data_size;
    const uint32_t header[13] = {size, 0, start, 40, 4, 2, 1 | kinds[variant].bits << 16, kinds[variant].compression};
    byte_buffer bmp = {0};
    put_bytes(&bmp, "BM", 2);
    put_bytes(&bmp, header, sizeof header);
    put_bytes(&bmp, kinds[variant].table, kinds[variant].table_size);
    put_bytes(&bmp, kinds[variant].data, kinds[variant].data_size);
    return bmp;
}

const fixture *fixture_at(size_t index) {
    static const fixture fixtures[] = {
        {"1.bmp", bmp_file, BMP_1_BIT, WITH_IMAGES},
        {"24.bmp", bmp_file, BMP_24_BITS, 0},
        {"a.bms", text_file, PLAIN_CHART, 0},
        {"adpcm.wav", short_sound, SF_FORMAT_WAV | SF_FORMAT_IMA_ADPCM, WITH_LONG_SOUNDS},
        {"b.bms", text_file, BRANCHING_CHART, WITH_CHARTS},
        {"c.bmson", text_file, JSON_CHART, WITH_CHARTS},
        {"copy.wav", short_sound, SF_FORMAT_WAV | SF_FORMAT_PCM_U8, WITH_SOUNDS},
        {"f.flac", short_sound, SF_FORMAT_FLAC | SF_FORMAT_PCM_24, WITH_SOUNDS},
        {"f32.wav", short_sound, SF_FORMAT_WAV | SF_FORMAT_FLOAT, WITH_SOUNDS},
        {"lanes.wav", recodable_sound, SF_FORMAT_WAV | SF_FORMAT_PCM_16, WITH_MODELS},
        {"long.flac", long_sound, SF_FORMAT_FLAC | SF_FORMAT_PCM_16, WITH_LONG_SOUNDS},
        {"long.ogg", long_sound, VORBIS, WITH_LONG_SOUNDS},
        {"masked.bmp", bmp_file, BMP_MASKED, WITH_IMAGES},
        {"movie.flv", text_file, VIDEO, WITH_IMAGES},
        {"p.png", png_file, 3, WITH_IMAGES},
        {"paletted.bmp", paletted_file, 2, WITH_MODELS},
        {"recoded.ogg", recodable_sound, VORBIS, WITH_MODELS},
        {"rle4.bmp", bmp_file, BMP_RLE4, WITH_IMAGES},
        {"rle8.bmp", bmp_file, BMP_RLE8, WITH_IMAGES},
        {"s16.wav", short_sound, SF_FORMAT_WAV | SF_FORMAT_PCM_16, 0},
        {"u8.wav", short_sound, SF_FORMAT_WAV | SF_FORMAT_PCM_U8, WITH_SOUNDS},
        {"v.ogg", short_sound, VORBIS, WITH_VORBIS},
    };
    return index < COUNT_OF(fixtures) ? &fixtures[index] : NULL;
}

byte_buffer fixture_file(const char *name) {
    const fixture *file;
    for (size_t i = 0; (file = fixture_at(i)) && strcmp(file->name, name) != 0; i++) {
    }
    require(file);
    return file->make(file->variant);
}

static void add_game_chunks(bpk_writer *writer) {
    static const char script[] = "wave wave wave wave wave wave wave wave wave wave wave wave";
    assert_ok(bpk_writer_begin(writer, BPK_GAME_CONTAINER(1), "stage", &error));
    assert_ok(bpk_writer_add(writer, BPK_GAME_LEAF(2), "script", script, sizeof script, BPK_WRITE_DEFLATE, &error));
    assert_ok(bpk_writer_add(writer, BPK_GAME_LEAF(3), "empty", NULL, 0, 0, &error));
    assert_ok(bpk_writer_end(writer, &error));
}

const pack_recipe *swept_recipe(size_t index) {
    static const pack_recipe recipes[] = {
        {WITH_CHARTS, BPK_PROFILE_COMPACT, BPK_LAYOUT_NESTED},
        {WITH_SOUNDS | WITH_IMAGES, BPK_PROFILE_COMPACT, BPK_LAYOUT_LINEAR},
        {WITH_VORBIS, BPK_PROFILE_COMPACT, BPK_LAYOUT_NESTED},
        {WITH_MODELS, BPK_PROFILE_COMPACT, BPK_LAYOUT_LINEAR},
        {WITH_CHARTS, BPK_PROFILE_INSTANT, BPK_LAYOUT_LINEAR},
        {WITH_SOUNDS | WITH_IMAGES, BPK_PROFILE_INSTANT, BPK_LAYOUT_NESTED},
    };
    return index < COUNT_OF(recipes) ? &recipes[index] : NULL;
}

byte_buffer fixture_pack(pack_recipe recipe) {
    test_song song = song_create();
    const fixture *file;
    for (size_t i = 0; (file = fixture_at(i)); i++) {
        if (file->group == 0 || (file->group & recipe.groups)) {
            song_add_file(&song, file->name, file->make(file->variant));
        }
    }
    bpk_pack *pack = song_pack(&song, recipe.profile, recipe.layout);
    byte_buffer bytes = {0};
    bpk_writer *writer;
    assert_ok(bpk_writer_open(bpki_write_to_buffer, &bytes, NULL, &writer, &error));
    if (recipe.groups & WITH_MODELS) {
        copy_with_models(pack, writer);
    } else {
        assert_ok(bpk_writer_copy(writer, bpk_pack_reader(pack), NULL, &error));
    }
    if (recipe.groups & WITH_CHARTS) {
        add_game_chunks(writer);
    }
    assert_ok(bpk_writer_finish(writer, &error));
    bpk_writer_close(writer);
    bpk_pack_close(pack);
    song_remove(&song);
    return bytes;
}
