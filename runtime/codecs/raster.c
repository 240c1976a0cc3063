#include "runtime/codecs/raster.h"

#include "runtime/codecs/codec.h"
#include "runtime/codecs/palette.h"

bool bpki_raster_fits(const raster_layout *layout, uint32_t width, uint32_t height, uint64_t size) {
    uint32_t bits = layout->bits;
    if ((bits != 1 && bits != 2 && bits != 4 && bits != 8 && bits != 24 && bits != 32) || layout->palette_count > 256 ||
        (layout->palette_count > 0 && layout->palette_entry_size < 3)) {
        return false;
    }
    uint64_t palette_end = layout->palette_offset + (uint64_t)layout->palette_count * layout->palette_entry_size;
    uint64_t pixels_end =
        layout->pixel_offset + raster_stride(width, bits) * (height - 1) + ((uint64_t)width * bits + 7) / 8;
    return palette_end <= size && pixels_end <= size;
}

static uint32_t rgba_of(const uint8_t *bgr) {
    return opaque_pixel(bgr[2], bgr[1], bgr[0]);
}

static void decode_true_colour_row(const uint8_t *restrict row, size_t width, size_t pixel_size,
                                   uint8_t *restrict out) {
    /* Four bytes at a time, which compilers turn into a load and a byte swap. The last pixel may have only three. */
    for (size_t x = 0; x + 1 < width; x++, row += pixel_size) {
        uint32_t pixel = ((uint32_t)row[0] << 24 | (uint32_t)row[1] << 16 | (uint32_t)row[2] << 8 | row[3]);
        pixel = (pixel >> 8 | pixel << 24) | OPAQUE_BLACK;
        memcpy(out + 4 * x, &pixel, sizeof pixel);
    }
    uint32_t last = rgba_of(row);
    memcpy(out + 4 * (width - 1), &last, sizeof last);
}

/* Converts a raster that fits to opaque RGBA8. */
static void convert_raster(const raster_layout *layout, uint32_t width, uint32_t height, const uint8_t *data,
                           uint8_t *pixels) {
    const uint8_t *top_row = data + layout->pixel_offset;
    ptrdiff_t stride = (ptrdiff_t)raster_stride(width, layout->bits);
    if (!layout->top_down) {
        top_row += stride * (ptrdiff_t)(height - 1);
        stride = -stride;
    }
    if (layout->bits > 8) {
        for (size_t y = 0; y < height; y++) {
            decode_true_colour_row(top_row + (ptrdiff_t)y * stride, width, layout->bits / 8, pixels + y * width * 4);
        }
        return;
    }
    pixel_palette palette = {.index_bits = layout->bits};
    for (size_t i = 0; i < PALETTE_SIZE; i++) {
        palette.colours[i] = OPAQUE_BLACK;
        if (i < layout->palette_count) {
            palette.colours[i] = rgba_of(data + layout->palette_offset + i * layout->palette_entry_size);
        }
    }
    bpki_palette_expand(&palette, top_row, stride, width, height, pixels);
}

static bool validate_raster(const bpk_pack *pack, const pack_file *file) {
    (void)pack;
    const file_record *record = &file->record;
    uint64_t size = bpki_blocks_size(file->entry, 0, record->media_blocks);
    return bpki_raster_fits(&record->parameters.raster, record->width, record->height, size);
}

static bpk_result decode_raster(const bpk_pack *pack, const pack_file *file, uint8_t *pixels, bpk_error *error) {
    const file_record *record = &file->record;
    byte_buffer scratch = {.heap = &pack->heap};
    byte_cursor media;
    bpk_result result = view_media(pack, file, &scratch, &media, error);
    if (result == BPK_OK) {
        convert_raster(&record->parameters.raster, record->width, record->height, media.at, pixels);
    }
    bpki_buffer_free(&scratch);
    return result;
}

const codec_descriptor bpki_raster_codec = {
    .name = "raster", .kind = BPK_FILE_IMAGE, .validate = validate_raster, .decode = decode_raster};
