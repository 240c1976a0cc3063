/* Decoding an image. */
#include "runtime/media/image.h"

#include "runtime/codecs/codec.h"

#include <inttypes.h>

void bpki_make_black_transparent(uint8_t *pixels, size_t size) {
    for (size_t i = 0; i < size; i += 4) {
        pixels[i + 3] = pixels[i] | pixels[i + 1] | pixels[i + 2] ? pixels[i + 3] : 0;
    }
}

static bpk_result decode_image(open_media media, uint8_t *pixels, size_t capacity, bpk_error *error) {
    if (capacity < media.file->info.decoded_size) {
        return FAIL(error, BPK_ERROR_ARGUMENT, "the buffer needs %" PRIu64 " bytes", media.file->info.decoded_size);
    }
    const codec_descriptor *codec;
    bpk_result result = bpki_codec_find(media.pack, media.file, &codec, error);
    return result == BPK_OK ? codec->decode(media.pack, media.file, pixels, error) : result;
}

bpk_result bpk_image_decode(const bpk_pack *pack, bpk_file_id image, uint32_t flags, void *pixels, size_t capacity,
                            bpk_error *error) {
    open_media media;
    bpk_result result = require_known_flags(flags, BPK_IMAGE_BLACK_TRANSPARENT, "BPK_IMAGE_", error);
    if (result == BPK_OK) {
        result = bpki_media_open(pack, image, BPK_FILE_IMAGE, &media, error);
    }
    if (result != BPK_OK) {
        return result;
    }
    result = blame_chunk(decode_image(media, pixels, capacity, error), media.file->entry, error);
    if (result == BPK_OK && (flags & BPK_IMAGE_BLACK_TRANSPARENT)) {
        bpki_make_black_transparent(pixels, (size_t)media.file->info.decoded_size);
    }
    bpk_pack_close(media.single);
    return result;
}
