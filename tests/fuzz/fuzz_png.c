/* PNG files into the runtime's own decoder of ordinary ones. stb_image never sees them. */
#include "runtime/codecs/image_file/png.h"
#include "tests/fuzz/target.h"
#include "tests/images/random_png.h"

#define MAX_PIXELS (1u << 20)

bool fuzz_one(byte_cursor input) {
    png_header header;
    if (!bpki_png_read_header(input, &header)) {
        return false;
    }
    uint64_t pixel_count = (uint64_t)header.width * header.height;
    if (pixel_count > MAX_PIXELS) {
        return false;
    }
    uint8_t *pixels = bpki_allocate(NULL, pixel_count, 4, NULL);
    bpk_result result = bpki_png_decode(NULL, input, header.width, header.height, pixels, NULL);
    free(pixels);
    require(result == BPK_OK || result == BPK_ERROR_UNSUPPORTED);
    return result == BPK_OK;
}

void fuzz_seeds(seed_taker take) {
    for (uint32_t i = 0; i < 2 * PNG_KIND_COUNT; i++) {
        take(make_random_png(png_kinds[i / 2], 5, 6, i % 2, i));
    }
}
