/* Decoding an image. */
#include "runtime/media/image.h"

#include "runtime/codecs/codec.h"
#include "runtime/codecs/image_file.h"
#include "runtime/codecs/raster.h"

#include <inttypes.h>

void bpki_make_black_transparent(uint8_t *pixels, size_t size) {
    for (size_t i = 0; i < size; i += 4) {
        pixels[i + 3] = pixels[i] | pixels[i + 1] | pixels[i + 2] ? pixels[i + 3] : 0;
    }
}

static bpk_result decode_image_file(const bpk_pack *pack, const file_record *record, byte_cursor media, uint8_t *pixels,
                                    bpk_error *error) {
#ifdef BPK_HAVE_STB_IMAGE
    return bpki_image_file_decode(&pack->heap, media, record->width, record->height, pixels, error);
#else
    (void)pack, (void)record, (void)media, (void)pixels;
    return FAIL_LEFT_OUT(error, "PNG, JPEG, GIF or TGA");
#endif
}

static bpk_result decode_media(const bpk_pack *pack, const file_record *record, byte_cursor media, uint8_t *pixels,
                               bpk_error *error) {
    switch (record->codec) {
    case CODEC_RASTER:
        if (!bpki_raster_fits(&record->parameters.raster, record->width, record->height, media.left)) {
            return FAIL(error, BPK_ERROR_CORRUPT, "the image's pixels lie outside its data");
        }
        bpki_raster_decode(&record->parameters.raster, record->width, record->height, media.at, pixels);
        return BPK_OK;
    case CODEC_IMAGE_FILE:
        return decode_image_file(pack, record, media, pixels, error);
    default:
        return FAIL_NEWER_CODEC(error);
    }
}

static bpk_result decode_image(const bpk_pack *pack, const pack_file *file, uint8_t *pixels, bpk_error *error) {
    const file_record *record = &file->record;
    if (record->codec == CODEC_RGBA) {
        return bpki_blocks_read(pack->reader, file->entry, 0, record->media_blocks, pixels, error);
    }
    byte_buffer scratch = {.heap = &pack->heap};
    byte_cursor media;
    bpk_result result = bpki_blocks_view(pack->reader, file->entry, 0, record->media_blocks, &scratch, &media, error);
    if (result == BPK_OK) {
        result = decode_media(pack, record, media, pixels, error);
    }
    bpki_buffer_free(&scratch);
    return result;
}

bpk_result bpk_image_decode(const bpk_pack *pack, bpk_file_id image, uint32_t flags, void *pixels, size_t capacity,
                            bpk_error *error) {
    const pack_file *file;
    bpk_result result = bpki_pack_media(pack, image, BPK_FILE_IMAGE, &file, error);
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
