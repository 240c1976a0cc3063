/* A paletted picture: a BMP of up to 8 bits whose pixels are coded with a model. */
#ifndef BPKI_PICTURE_H
#define BPKI_PICTURE_H

#include "chunkspec/base/sink.h"
#include "runtime/codecs/paletted/wavefront.h"
#include "runtime/codecs/raster.h"

enum picture_block { PICTURE_HEAD, PICTURE_PIXELS, PICTURE_BLOCK_COUNT };

/* A row's padding is coded as further pixels, since programs leave rubbish there. */
static inline wavefront wave_of(uint32_t width, uint32_t height, uint32_t bits) {
    return (wavefront){(size_t)(raster_stride(width, bits) * 8 / bits), height, NULL};
}

static inline bool is_wave(const wavefront *wave) {
    return wave->width >= LEAST_WAVE_WIDTH && wave->height >= WAVE_ROWS;
}

typedef struct decoded_picture {
    wavefront wave;
    uint32_t bits;
    uint8_t index_of_pixel[256];
} decoded_picture;

/* `block` is the one of the pixels, and the record is valid. The wave's memory is the caller's to release, after a
 * failure too. */
bpk_result bpki_picture_decode(const memory_heap *heap, const paletted_path *path, const file_record *record,
                               const entropy_model *model, byte_cursor block, decoded_picture *picture,
                               bpk_error *error);

/* Writes a row as the BMP had it, with its padding. */
void bpki_picture_restore_row(const decoded_picture *picture, size_t y, uint8_t *row);

#endif
