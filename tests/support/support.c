#include "tests/support/support.h"

#include "packer/input/packed_file.h"
#include "packer/input/png_writer.h"
#include "packer/song/base/path.h"

#include <ftw.h>
#include <math.h>
#include <sndfile.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

void assert_near_at(double value, double expected, double tolerance, const char *file, int line) {
    if (!(fabs(value - expected) <= tolerance)) {
        print_error("%.17g is not within %g of %.17g\n", value, tolerance, expected);
        _fail(file, line);
    }
}

uint32_t random_below(uint64_t *state, uint32_t limit) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((*state >> 32) * limit >> 32);
}

byte_buffer read_whole_file(const char *path) {
    FILE *file = fopen(path, "rb");
    require(file);
    byte_buffer bytes = {0};
    for (size_t got = 1; got > 0; bytes.size += got) {
        got = fread(bpki_buffer_reserve(&bytes, 1 << 16), 1, 1 << 16, file);
    }
    assert_int_equal(fclose(file), 0);
    return bytes;
}

void write_whole_file(const char *path, const void *data, size_t size) {
    FILE *file = fopen(path, "wb");
    require(file);
    assert_true(size == 0 || fwrite(data, 1, size, file) == size);
    assert_int_equal(fclose(file), 0);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

void remove_tree(const char *path) {
    assert_int_equal(nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS), 0);
}

byte_buffer make_samples(uint32_t frame_count, uint32_t channels, uint64_t seed) {
    byte_buffer samples = {0};
    double pitch = 0.02 + 0.0001 * random_below(&seed, 2000);
    for (uint32_t frame = 0; frame < frame_count; frame++) {
        for (uint32_t channel = 0; channel < channels; channel++) {
            double tone = 9000 * sin(pitch * frame + channel) + 3000 * sin(2.7 * pitch * frame);
            put_u16(&samples, (uint16_t)(int16_t)(tone + random_below(&seed, 200)));
        }
    }
    return samples;
}

byte_buffer make_sound_file(const byte_buffer *samples, uint32_t sample_rate, uint32_t channels, int format) {
    int descriptor = memfd_create("sound", 0);
    SF_INFO info = {.samplerate = (int)sample_rate, .channels = (int)channels, .format = format};
    SNDFILE *sound = sf_open_fd(descriptor, SFM_WRITE, &info, SF_FALSE);
    require(sound);
    sf_command(sound, SFC_SET_SCALE_INT_FLOAT_WRITE, NULL, SF_TRUE);
    /* In pieces, since libvorbis takes as much stack as it is given frames. */
    for (size_t done = 0, total = ITEM_COUNT(*samples, int16_t), count; done < total; done += count) {
        count = total - done < 4096 * channels ? total - done : 4096 * channels;
        assert_int_equal(sf_write_short(sound, ITEMS(*samples, int16_t) + done, (sf_count_t)count), count);
    }
    sf_close(sound);
    char path[48];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    byte_buffer bytes = read_whole_file(path);
    close(descriptor);
    return bytes;
}

byte_buffer make_pixels(uint32_t width, uint32_t height, uint64_t seed) {
    byte_buffer pixels = {0};
    uint32_t tint = random_below(&seed, 1u << 24);
    for (uint32_t i = 0; i < width * height; i++) {
        uint32_t shade = (i % width / 2 << 16 | i / width / 2 << 8 | random_below(&seed, 2)) + tint;
        put_u32(&pixels, 0xFF000000u | (i ? shade | 0x10 : 0));
    }
    return pixels;
}

byte_buffer make_bmp(const byte_buffer *pixels, uint32_t width, uint32_t height) {
    require(pixels->data);
    byte_buffer bmp = {0};
    uint32_t stride = (3 * width + 3) / 4 * 4;
    const uint32_t header[] = {54 + stride * height, 0, 54, 40, width, height, 1 | 24 << 16, 0, 0, 0, 0, 0, 0};
    put_bytes(&bmp, "BM", 2);
    put_bytes(&bmp, header, sizeof header);
    for (size_t y = height; y-- > 0;) {
        for (size_t x = 0; x < stride; x++) {
            put_u8(&bmp, x < 3 * width ? pixels->data[4 * (y * width + x / 3) + 2 - x % 3] : 0);
        }
    }
    return bmp;
}

byte_buffer make_png(const byte_buffer *pixels, uint32_t width, uint32_t height) {
    byte_buffer png = {0};
    assert_ok(bpki_send_png(pixels->data, width, height, bpki_buffer_sink(&png), &error));
    return png;
}

test_song song_create(void) {
    test_song song = {0};
    (void)snprintf(song.root, sizeof song.root, "%s/bmspack-test-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    require(mkdtemp(song.root));
    (void)snprintf(song.folder, sizeof song.folder, "%.255s/song", song.root);
    (void)snprintf(song.pack_path, sizeof song.pack_path, "%.255s/song.ck", song.root);
    assert_int_equal(mkdir(song.folder, 0777), 0);
    return song;
}

void song_remove(test_song *song) {
    remove_tree(song->root);
    bpki_buffer_free(&song->warnings);
}

void song_add_file(const test_song *song, const char *name, byte_buffer bytes) {
    char *path = bpki_path_join(song->folder, name);
    write_whole_file(path, bytes.data, bytes.size);
    free(path);
    bpki_buffer_free(&bytes);
}

void song_add_text(const test_song *song, const char *name, const char *text) {
    byte_buffer bytes = {0};
    put_bytes(&bytes, text, strlen(text));
    song_add_file(song, name, bytes);
}

void song_add_sound(const test_song *song, const char *name, uint32_t frame_count, uint32_t channels, uint64_t seed) {
    const char *extension = bpki_extension(name);
    int format = strcmp(extension, ".ogg") == 0    ? SF_FORMAT_OGG | SF_FORMAT_VORBIS
                 : strcmp(extension, ".flac") == 0 ? SF_FORMAT_FLAC | SF_FORMAT_PCM_16
                                                   : SF_FORMAT_WAV | SF_FORMAT_PCM_16;
    byte_buffer samples = make_samples(frame_count, channels, seed);
    song_add_file(song, name, make_sound_file(&samples, 44100, channels, format));
    bpki_buffer_free(&samples);
}

void song_add_image(const test_song *song, const char *name, uint32_t width, uint32_t height, uint64_t seed) {
    byte_buffer pixels = make_pixels(width, height, seed);
    song_add_file(song, name,
                  (strcmp(bpki_extension(name), ".png") == 0 ? make_png : make_bmp)(&pixels, width, height));
    bpki_buffer_free(&pixels);
}

static void keep_warning(void *user, const bpk_finding *finding) {
    if (!finding->is_warning) {
        return;
    }
    const char *file = bpki_base_name(*finding->file ? finding->file : finding->source);
    char *text = bpki_format("%s:%u: %s\n", file, finding->line, finding->message);
    require(text);
    put_bytes(user, text, strlen(text));
    free(text);
}

bpk_pack *song_pack(test_song *song, bpk_profile profile, bpk_layout layout) {
    song->warnings.size = 0;
    bpk_packer_options options = {.struct_size = sizeof options,
                                  .profile = profile,
                                  .layout = layout,
                                  .hear = keep_warning,
                                  .user = &song->warnings};
    assert_ok(bpk_packer_pack(song->folder, song->pack_path, &options, &error));
    put_u8(&song->warnings, 0);
    bpk_pack *pack;
    assert_ok(bpk_pack_open_file(song->pack_path, NULL, &pack, &error));
    return pack;
}
