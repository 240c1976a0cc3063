/* bench_generate FOLDER SOUNDS IMAGES .ogg|.wav .bmp|.png SEED: fills a folder with a song of two minutes. */
#include "packer/song/base/path.h"
#include "tests/support/support.h"

#include <stdio.h>

#define MEASURES 64u

static void put_line(byte_buffer *chart, char *line) {
    require(line);
    put_bytes(chart, line, strlen(line));
    free(line);
}

static void put_id(byte_buffer *chart, uint32_t id) {
    static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    put_u8(chart, (uint8_t)digits[id / 62 % 62]);
    put_u8(chart, (uint8_t)digits[id % 62]);
}

/* New ids come in steadily through the song, as they do in real ones. */
static void put_measures(byte_buffer *chart, const char *channel, uint32_t id_count, uint32_t one_in, uint64_t *seed) {
    for (uint32_t measure = 0; measure < MEASURES && id_count > 0; measure++) {
        put_line(chart, bpki_format("#%03u%s:", measure, channel));
        for (int slot = 0; slot < 16; slot++) {
            uint32_t id = 1 + (measure * id_count / MEASURES + random_below(seed, id_count / 32 + 1)) % id_count;
            put_id(chart, random_below(seed, one_in) == 0 ? id : 0);
        }
        put_u8(chart, '\n');
    }
}

int main(int count, char **words) {
    require(count == 7);
    test_song song = {0};
    (void)snprintf(song.folder, sizeof song.folder, "%s", words[1]);
    uint32_t sounds = (uint32_t)strtoul(words[2], NULL, 10), images = (uint32_t)strtoul(words[3], NULL, 10);
    uint64_t seed = strtoull(words[6], NULL, 10);
    byte_buffer chart = {0};
    put_line(&chart, bpki_format("#TITLE Generated %s\n#BPM 128\n#BASE 62\n", words[6]));
    for (uint32_t i = 0; i < sounds + images; i++) {
        bool is_sound = i < sounds;
        char name[32];
        (void)snprintf(name, sizeof name, "%u%s", i, words[is_sound ? 4 : 5]);
        if (is_sound) {
            uint32_t frames = i % 100 == 0 ? 20 * 44100 : 4000 + random_below(&seed, 40000);
            song_add_sound(&song, name, frames, 2, random_below(&seed, UINT32_MAX));
        } else {
            song_add_image(&song, name, 256, 256, random_below(&seed, UINT32_MAX));
        }
        put_bytes(&chart, is_sound ? "#WAV" : "#BMP", 4);
        put_id(&chart, is_sound ? i + 1 : i + 1 - sounds);
        put_line(&chart, bpki_format(" %s\n", name));
    }
    const char *channels[] = {"01", "01", "01", "01", "11", "12", "13", "14", "15", "18", "19"};
    for (size_t i = 0; i < COUNT_OF(channels); i++) {
        put_measures(&chart, channels[i], sounds, 4, &seed);
    }
    put_measures(&chart, "04", images, 2, &seed);
    song_add_file(&song, "chart.bms", chart);
    return 0;
}
