/* bench_images as-is|rgb|jpeg FILE.png...: decodes the files to RGBA8 on one thread with each decoder, as they are or
 * saved again in that form. Prints the count of pixels, and a line with the seconds and the name of each decoder. */
#include "runtime/codecs/image_file.h"
#include "runtime/codecs/image_file/stb.h"
#include "tests/bench/clock.h"
#include "tests/support/support.h"

#include <stdio.h>

#ifndef __clang_analyzer__
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#endif
#include <stb_image_write.h>

#ifdef BENCH_HAVE_SPNG
#include <spng.h>
#endif

#define ROUNDS 3
#define JPEG_QUALITY 90

typedef struct bench_image {
    byte_buffer file;
    uint32_t width, height;
    uint8_t *pixels;
} bench_image;

static size_t size_of_pixels(const bench_image *image) {
    return (size_t)image->width * image->height * 4;
}

static bool decode_by_stb(const bench_image *image) {
    return bpki_stb_decode(buffer_cursor(&image->file), image->width, image->height, image->pixels, NULL) == BPK_OK;
}

#ifdef BENCH_HAVE_SPNG
static bool decode_by_spng(const bench_image *image) {
    spng_ctx *context = spng_ctx_new(SPNG_CTX_IGNORE_ADLER32);
    spng_set_crc_action(context, SPNG_CRC_USE, SPNG_CRC_USE);
    spng_set_png_buffer(context, image->file.data, image->file.size);
    int failure = spng_decode_image(context, image->pixels, size_of_pixels(image), SPNG_FMT_RGBA8, SPNG_DECODE_TRNS);
    spng_ctx_free(context);
    return !failure;
}
#endif

static bool decode_by_runtime(const bench_image *image) {
    return bpki_image_file_decode_quickly(NULL, buffer_cursor(&image->file), image->width, image->height, image->pixels,
                                          NULL) == BPK_OK;
}

static const struct {
    const char *name;
    bool (*decode)(const bench_image *image);
} decoders[] = {{"stb_image", decode_by_stb},
#ifdef BENCH_HAVE_SPNG
                {"libspng", decode_by_spng},
#endif
                {"The runtime", decode_by_runtime}};

static void append_to_file(void *file, void *data, int size) {
    put_bytes(file, data, (size_t)size);
}

/* Drops the alpha. */
static void save_again(bench_image *image, bool as_jpeg) {
    for (size_t i = 0; i < size_of_pixels(image) / 4; i++) {
        memmove(image->pixels + 3 * i, image->pixels + 4 * i, 3);
    }
    int width = (int)image->width, height = (int)image->height;
    image->file.size = 0;
    require(as_jpeg
                ? stbi_write_jpg_to_func(append_to_file, &image->file, width, height, 3, image->pixels, JPEG_QUALITY)
                : stbi_write_png_to_func(append_to_file, &image->file, width, height, 3, image->pixels, 0));
}

static bench_image load_image(const char *path, const char *form) {
    bench_image image = {.file = read_whole_file(path)};
    require(bpki_image_file_size(buffer_cursor(&image.file), &image.width, &image.height));
    image.pixels = malloc(size_of_pixels(&image));
    require(image.pixels && decode_by_runtime(&image));
    if (strcmp(form, "as-is") != 0) {
        save_again(&image, strcmp(form, "jpeg") == 0);
    }
    return image;
}

int main(int count, char **words) {
    require(count > 1);
    size_t pixel_count = 0;
    double seconds[COUNT_OF(decoders)] = {0};
    bool refuses[COUNT_OF(decoders)] = {0};
    for (int word = 2; word < count; word++) {
        bench_image image = load_image(words[word], words[1]);
        for (size_t i = 0; i < COUNT_OF(decoders); i++) {
            double best = 1e9;
            for (int round = 0; round < ROUNDS; round++) {
                double start = now();
                refuses[i] |= !decoders[i].decode(&image);
                best = least(best, start);
            }
            seconds[i] += best;
        }
        pixel_count += size_of_pixels(&image) / 4;
        bpki_buffer_free(&image.file);
        free(image.pixels);
    }
    printf("%zu\n", pixel_count);
    for (size_t i = 0; i < COUNT_OF(decoders); i++) {
        if (!refuses[i]) {
            printf("%g %s\n", seconds[i], decoders[i].name);
        }
    }
    return 0;
}
