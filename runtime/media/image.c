/* Decoding an image. */
#include "runtime/media/image.h"

#include "runtime/codecs/codec.h"

#include <inttypes.h>

void bpki_make_black_transparent(uint8_t *pixels, size_t size) {
    for (size_t i = 0; i < size; i += 4) {
        pixels[i + 3] = pixels[i] | pixels[i + 1] | pixels[i + 2] ? pixels[i + 3] : 0;
    }
}

static bpk_result decode_image(const bpk_pack *pack, const pack_file *file, uint8_t *pixels, bpk_error *error) {
    const codec_descriptor *codec;
    bpk_result result = bpki_codec_find(pack, file, &codec, error);
    return result == BPK_OK ? codec->decode(pack, file, pixels, error) : result;
}

bpk_result bpk_image_decode(const bpk_pack *pack, bpk_file_id image, uint32_t flags, void *pixels, size_t capacity,
                            bpk_error *error) {
    const pack_file *file;
    bpk_result result = require_known_flags(flags, BPK_IMAGE_BLACK_TRANSPARENT, "BPK_IMAGE_", error);
    if (result == BPK_OK) {
        result = bpki_pack_media(pack, image, BPK_FILE_IMAGE, &file, error);
    }
    if (result != BPK_OK) {
        return result;
    }
    uint64_t size = file->info.decoded_size;
    result = capacity < size ? FAIL(error, BPK_ERROR_ARGUMENT, "the buffer needs %" PRIu64 " bytes", size)
                             : decode_image(pack, file, pixels, error);
    if (result == BPK_OK && (flags & BPK_IMAGE_BLACK_TRANSPARENT)) {
        bpki_make_black_transparent(pixels, (size_t)size);
    }
    return blame_chunk(result, file->entry, error);
}
