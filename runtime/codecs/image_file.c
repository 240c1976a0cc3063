#include "runtime/codecs/image_file.h"

#include "runtime/codecs/codec.h"
#include "runtime/codecs/image_file/jpeg.h"
#include "runtime/codecs/image_file/png.h"
#include "runtime/codecs/image_file/stb.h"

bool bpki_image_file_size(byte_cursor file, uint32_t *width, uint32_t *height) {
    /* stb_image refuses the header of a very large PNG, which would hide the real cause. */
    png_header png;
    if (!bpki_png_read_header(file, &png)) {
        return bpki_stb_size(file, width, height);
    }
    *width = png.width;
    *height = png.height;
    return true;
}

bpk_result bpki_image_file_decode(const memory_heap *heap, byte_cursor file, uint32_t width, uint32_t height,
                                  uint8_t *pixels, bpk_error *error) {
    bpk_result result = bpki_png_decode(heap, file, width, height, pixels, error);
    return result == BPK_ERROR_UNSUPPORTED ? bpki_stb_decode(file, width, height, pixels, error) : result;
}

bpk_result bpki_image_file_decode_quickly(const memory_heap *heap, byte_cursor file, uint32_t width, uint32_t height,
                                          uint8_t *pixels, bpk_error *error) {
#ifdef BPK_HAVE_LIBJPEG_TURBO
    if (bpki_jpeg_decode(file, width, height, pixels)) {
        return BPK_OK;
    }
#endif
    return bpki_image_file_decode(heap, file, width, height, pixels, error);
}

static bpk_result decode_stored_file(const bpk_pack *pack, const pack_file *file, uint8_t *pixels, bpk_error *error) {
    byte_buffer scratch = {.heap = &pack->heap};
    byte_cursor media;
    bpk_result result = view_media(pack, file, &scratch, &media, error);
    if (result == BPK_OK) {
        result =
            bpki_image_file_decode_quickly(&pack->heap, media, file->record.width, file->record.height, pixels, error);
    }
    bpki_buffer_free(&scratch);
    return result;
}

const codec_descriptor bpki_image_file_codec = {
    .name = "image file", .kind = BPK_FILE_IMAGE, .decode = decode_stored_file};
