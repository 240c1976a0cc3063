/* Usage: binding_songs FOLDER. Writes the songs that the bindings are tested on, each into a folder of its own. */
#include "tests/vorbis/compare.h"
#include "tests/vorbis/generate.h"

#include <sndfile.h>
#include <stdio.h>
#include <sys/stat.h>

#define GENERATED_STREAMS 60u
#define LONG_SONG_MEASURES 40u

/* Every field of every table has a value of its own here, so that two fields which change places show. */
static const char rich_bms[] =
    "#TITLE 全部入り\n#SUBTITLE [sub]\n#ARTIST one\n#SUBARTIST two\n#GENRE test\n"
    "#PLAYLEVEL 12\n#DIFFICULTY 4\n#RANK 3\n#DEFEXRANK 80\n#TOTAL 321\n#VOLWAV 90\n#BPM 150\n"
    "#LNMODE 2\n#STAGEFILE stage.png\n#BANNER base.bmp\n#BACKBMP layer.bmp\n"
    "#PREVIEW mono.ogg\n#OWNHEADER kept\n"
    "#WAV01 stereo.ogg\n#WAV02 mono.ogg\n#WAV03 鍵.wav\n#WAV04 slow.wav\n#WAV05 absent.wav\n"
    "#EXWAV06 pvf -3000 -600 32000 鍵.wav\n#WAV07 long.ogg\n"
    "#BMP01 base.bmp\n#BMP02 layer.bmp\n#BMP00 stage.png\n#BGA03 01 1 2 14 13 5 6\n"
    "#EXBMP04 255,1,2,3 stage.png\n"
    "#BPM01 222.5\n#STOP01 48\n#SCROLL01 0.5\n#SPEED01 2\n"
    "#00001:07\n#00011:01000200\n#00016:0003\n#00004:0103\n#00007:0204\n"
    "#00102:0.75\n#00108:0001\n#00109:000001\n#00152:0304\n#00113:060005\n#0010B:0080\n"
    "#002SC:0001\n#002SP:01\n#002D4:001E\n#00235:02\n#00218:01020304\n#00201:04\n"
    "#RANDOM 3\n#IF 1\n#00311:01\n#ENDIF\n#IF 2\n#00312:0202\n#ENDIF\n"
    "#IF 3\n#00313:030303\n#ENDIF\n#ENDRANDOM\n#00404:02\n";

static const char rich_bmson[] =
    "{\"version\": \"1.0.0\", \"info\": {\"title\": \"slices\", \"init_bpm\": 130, \"mode_hint\": \"beat-14k\"},"
    " \"sound_channels\": ["
    "  {\"name\": \"long.ogg\", \"notes\": [{\"x\": 1, \"y\": 0}, {\"x\": 10, \"y\": 240, \"l\": 120, \"c\": true},"
    "                                     {\"x\": 16, \"y\": 720, \"c\": true}]},"
    "  {\"name\": \"stereo.ogg\", \"notes\": [{\"x\": 1, \"y\": 0}]},"
    "  {\"name\": \"mono.ogg\", \"notes\": [{\"x\": 1, \"y\": 0}, {\"x\": 0, \"y\": 960}]}]}";

static test_song song_in(const char *parent, const char *name) {
    test_song song = {0};
    (void)snprintf(song.folder, sizeof song.folder, "%s/%s", parent, name);
    require(mkdir(song.folder, 0777) == 0);
    return song;
}

static void write_rich_song(const test_song *song) {
    song_add_text(song, "all.bms", rich_bms);
    song_add_text(song, "slices.bmson", rich_bmson);
    song_add_text(song, "readme.txt", "Carried as it is.\n");
    song_add_sound(song, "stereo.ogg", 30000, 2, 1);
    song_add_sound(song, "mono.ogg", 20000, 1, 2);
    song_add_sound(song, "long.ogg", 300000, 2, 3);
    song_add_sound(song, "鍵.wav", 15000, 2, 4);
    byte_buffer samples = make_samples(12000, 1, 5);
    song_add_file(song, "slow.wav", make_sound_file(&samples, 22050, 1, SF_FORMAT_WAV | SF_FORMAT_PCM_16));
    bpki_buffer_free(&samples);
    song_add_image(song, "base.bmp", 32, 24, 6);
    song_add_image(song, "layer.bmp", 16, 20, 7);
    song_add_image(song, "stage.png", 40, 30, 8);
}

/* Streams with each rare feature of Vorbis, which take every branch of a decoder's path. */
static void write_vorbis_song(const test_song *song) {
    song_add_text(song, "a.bms", "#BPM 120\n");
    uint64_t seed = 1;
    for (uint32_t i = 0; i < GENERATED_STREAMS; i++) {
        stream_recipe recipe = random_recipe(i % 2, 12, &seed);
        recipe.has_short_packets = false;
        test_stream stream = stream_generate(&recipe, i);
        decoded_stream decoded = decode_on_every_path(&stream);
        char name[16];
        (void)snprintf(name, sizeof name, "%02u.ogg", i);
        song_add_file(song, name, stream_to_ogg(&stream, ITEMS(decoded.frame_counts, uint32_t)));
        decoded_free(&decoded);
        stream_free(&stream);
    }
}

/* Each measure brings a new sound and a new image, so that most of the pack is not needed at the start. */
static void write_long_song(const test_song *song) {
    char chart[4096] = "#TITLE Long\n#BPM 120\n";
    for (uint32_t id = 1; id <= LONG_SONG_MEASURES; id++) {
        char name[16];
        (void)snprintf(name, sizeof name, "%02u.wav", id);
        song_add_sound(song, name, 44100, 2, id);
        (void)snprintf(name, sizeof name, "%02u.bmp", id);
        song_add_image(song, name, 32, 32, id);
        size_t length = strlen(chart);
        (void)snprintf(chart + length, sizeof chart - length,
                       "#WAV%02u %02u.wav\n#BMP%02u %02u.bmp\n#%03u11:%02u\n#%03u04:%02u\n", id, id, id, id, id - 1, id,
                       id - 1, id);
    }
    song_add_text(song, "a.bms", chart);
}

int main(int argc, char **argv) {
    require(argc == 2);
    test_song rich = song_in(argv[1], "rich");
    test_song vorbis = song_in(argv[1], "vorbis");
    test_song long_song = song_in(argv[1], "long");
    write_rich_song(&rich);
    write_vorbis_song(&vorbis);
    write_long_song(&long_song);
    return 0;
}
