/* The pixels of an uncompressed BMP, whose header the packer has already made sense of. */
#ifndef BPKI_RASTER_H
#define BPKI_RASTER_H

#include "chunkspec/records/file.h"

static inline uint64_t raster_stride(uint32_t width, uint32_t bits) {
    return ((uint64_t)width * bits + 31) / 32 * 4;
}

/* Whether the layout is valid and `size` bytes hold it. The last row needs no padding. */
bool bpki_raster_fits(const raster_layout *layout, uint32_t width, uint32_t height, uint64_t size);

#endif
