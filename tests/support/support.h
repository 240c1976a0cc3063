/* What the C tests share: scratch songs, media made up on the spot, and checks. Anything that goes wrong in here fails
 * the running test. */
#ifndef TEST_SUPPORT_H
#define TEST_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include <bmspack/bmspack.h>
#include <bmspack/packer.h>

#include "chunkspec/base/buffer.h"

/* cmocka's failures do not return, which only this tells static analysis. */
#define require(condition) ((condition) ? (void)0 : (_assert_true(0, #condition, __FILE__, __LINE__), abort()))

/* For a call whose last argument is `&error`. */
#define assert_ok(call)                                                                                                \
    do {                                                                                                               \
        bpk_error error;                                                                                               \
        if ((call) != BPK_OK) {                                                                                        \
            fail_msg("%s: %s: %s", #call, error.name, error.message);                                                  \
            abort();                                                                                                   \
        }                                                                                                              \
    } while (0)

#define assert_near(value, expected, tolerance) assert_near_at(value, expected, tolerance, __FILE__, __LINE__)
void assert_near_at(double value, double expected, double tolerance, const char *file, int line);

/* A seeded generator for test data. Returns 0 to limit - 1. */
uint32_t random_below(uint64_t *state, uint32_t limit);

/* ---- Files. Each byte_buffer that is returned is the caller's to free. */

byte_buffer read_whole_file(const char *path);
void write_whole_file(const char *path, const void *data, size_t size);
void remove_tree(const char *path);

/* Two sine waves and a little noise, different for each seed. */
byte_buffer make_samples(uint32_t frame_count, uint32_t channels, uint64_t seed);

/* `format` is libsndfile's: SF_FORMAT_OGG | SF_FORMAT_VORBIS, say. `samples` are 16-bit. */
byte_buffer make_sound_file(const byte_buffer *samples, uint32_t sample_rate, uint32_t channels, int format);

/* Opaque RGBA8 that differs for each seed, and whose first pixel is black. */
byte_buffer make_pixels(uint32_t width, uint32_t height, uint64_t seed);
byte_buffer make_bmp(const byte_buffer *pixels, uint32_t width, uint32_t height);
byte_buffer make_png(const byte_buffer *pixels, uint32_t width, uint32_t height);

/* ---- A song in a scratch folder of its own. */

typedef struct test_song {
    char root[256], folder[272], pack_path[272];
    byte_buffer warnings; /* of the last packing: "name:line: message" lines, then a NUL */
} test_song;

test_song song_create(void);
void song_remove(test_song *song);
void song_add_text(const test_song *song, const char *name, const char *text);

/* Frees `bytes`. */
void song_add_file(const test_song *song, const char *name, byte_buffer bytes);

/* Adds a tone as WAV, Vorbis or FLAC, or a picture as BMP or PNG, going by the name's extension. */
void song_add_sound(const test_song *song, const char *name, uint32_t frame_count, uint32_t channels, uint64_t seed);
void song_add_image(const test_song *song, const char *name, uint32_t width, uint32_t height, uint64_t seed);

/* Writes the pack to `pack_path`, and opens it. */
bpk_pack *song_pack(test_song *song, bpk_profile profile, bpk_layout layout);

#endif
