#include "runtime/codecs/image_file/png_rows.h"

#include <stdlib.h>

enum png_filter { FILTER_NONE, FILTER_LEFT, FILTER_ABOVE, FILTER_AVERAGE, FILTER_PAETH };

/* Whichever neighbour is nearest to left + above - corner. */
static inline int paeth_prediction(int left, int above, int corner) {
    int from_left = abs(above - corner), from_above = abs(left - corner), from_corner = abs(left + above - 2 * corner);
    int nearer = from_above <= from_corner ? above : corner;
    int its_distance = from_above <= from_corner ? from_above : from_corner;
    return from_left <= its_distance ? left : nearer;
}

/* `step` is the distance to the byte on the left. The first row has zeroes above it, and so a NULL `above`. */
static inline void unfilter_row(uint8_t filter, uint8_t *restrict row, const uint8_t *restrict above, size_t size,
                                size_t step) {
    if (filter == FILTER_LEFT || (filter == FILTER_PAETH && !above)) {
        for (size_t i = step; i < size; i++) {
            row[i] = (uint8_t)(row[i] + row[i - step]);
        }
    } else if (filter == FILTER_ABOVE && above) {
        for (size_t i = 0; i < size; i++) {
            row[i] = (uint8_t)(row[i] + above[i]);
        }
    } else if (filter == FILTER_AVERAGE) {
        for (size_t i = 0; i < size; i++) {
            row[i] = (uint8_t)(row[i] + ((i < step ? 0 : row[i - step]) + (above ? above[i] : 0)) / 2);
        }
    } else if (filter == FILTER_PAETH) {
        for (size_t i = 0; i < step; i++) {
            row[i] = (uint8_t)(row[i] + above[i]);
        }
        for (size_t i = step; i < size; i++) {
            row[i] = (uint8_t)(row[i] + paeth_prediction(row[i - step], above[i], above[i - step]));
        }
    }
}

bool bpki_png_unfilter(const png_image *image, uint8_t *rows) {
    size_t size = (size_t)png_row_size(image), step = (image->channels * image->header.bit_depth + 7) / 8;
    const uint8_t *above = NULL;
    for (uint32_t y = 0; y < image->header.height; y++, rows += 1 + size) {
        uint8_t filter = rows[0], *row = rows + 1;
        if (filter > FILTER_PAETH) {
            return false;
        }
        /* The usual steps as constants, with which the pixel on the left stays in registers. */
        if (step == 3) {
            unfilter_row(filter, row, above, size, 3);
        } else if (step == 4) {
            unfilter_row(filter, row, above, size, 4);
        } else {
            unfilter_row(filter, row, above, size, step);
        }
        above = row;
    }
    return true;
}

static void make_indexed_palette(const png_image *image, pixel_palette *palette) {
    for (size_t i = 0; i < PALETTE_SIZE; i++) {
        palette->colours[i] = OPAQUE_BLACK;
        if (i < image->palette.left / 3) {
            palette->colours[i] |= (uint32_t)load_little_endian(image->palette.at + 3 * i, 3);
        }
        if (i < image->transparency.left) {
            palette->colours[i] = (palette->colours[i] & ~OPAQUE_BLACK) | (uint32_t)image->transparency.at[i] << 24;
        }
    }
}

static void make_grey_palette(const png_image *image, pixel_palette *palette) {
    uint32_t scale = 255 / ((1u << palette->index_bits) - 1);
    for (uint32_t i = 0; i < PALETTE_SIZE; i++) {
        uint8_t grey = (uint8_t)(i * scale);
        palette->colours[i] = opaque_pixel(grey, grey, grey);
        if (image->transparency.left > 0 && grey == (uint8_t)(image->transparency.at[1] * scale)) {
            palette->colours[i] &= ~OPAQUE_BLACK;
        }
    }
}

/* The transparent colour has two bytes for each sample, whatever the depth. */
static bool is_transparent_colour(const png_image *image, const uint8_t *samples, size_t sample_size) {
    for (size_t i = 0; i < image->channels; i++) {
        if (memcmp(samples + i * sample_size, image->transparency.at + 2 * (i + 1) - sample_size, sample_size) != 0) {
            return false;
        }
    }
    return true;
}

static void expand_any_row(const png_image *image, const uint8_t *row, uint8_t *out) {
    size_t sample_size = image->header.bit_depth / 8, pixel_size = image->channels * sample_size;
    size_t colour_step = image->channels >= 3 ? sample_size : 0;
    for (uint32_t x = 0; x < image->header.width; x++, row += pixel_size, out += 4) {
        out[0] = row[0];
        out[1] = row[colour_step];
        out[2] = row[2 * colour_step];
        out[3] = image->channels % 2 == 0 ? row[pixel_size - sample_size] : 255;
        if (image->transparency.left > 0 && is_transparent_colour(image, row, sample_size)) {
            out[3] = 0;
        }
    }
}

static void expand_rgb_row(const uint8_t *restrict row, size_t width, uint8_t *restrict out) {
    /* Four bytes are taken at a time, which for the last pixel would be one too many. */
    for (size_t x = 0; x + 1 < width; x++, row += 3, out += 4) {
        uint32_t pixel;
        memcpy(&pixel, row, sizeof pixel);
        pixel |= OPAQUE_BLACK;
        memcpy(out, &pixel, sizeof pixel);
    }
    store_little_endian(out, opaque_pixel(row[0], row[1], row[2]), 4);
}

void bpki_png_expand(const png_image *image, const uint8_t *rows, uint8_t *pixels) {
    const png_header *header = &image->header;
    size_t stride = 1 + (size_t)png_row_size(image), width = header->width;
    if (image->channels == 1 && header->bit_depth <= 8) {
        pixel_palette palette = {.index_bits = header->bit_depth};
        (header->colour_type == PNG_INDEXED ? make_indexed_palette : make_grey_palette)(image, &palette);
        bpki_palette_expand(&palette, rows + 1, (ptrdiff_t)stride, width, header->height, pixels);
        return;
    }
    for (size_t y = 0; y < header->height; y++, pixels += width * 4) {
        const uint8_t *row = rows + y * stride + 1;
        if (header->bit_depth == 8 && header->colour_type == PNG_RGBA) {
            memcpy(pixels, row, width * 4);
        } else if (header->bit_depth == 8 && header->colour_type == PNG_RGB && image->transparency.left == 0) {
            expand_rgb_row(row, width, pixels);
        } else {
            expand_any_row(image, row, pixels);
        }
    }
}
