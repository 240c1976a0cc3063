/* Images that stb_image reads as they are. They are decoded once here, so that a broken one is known at pack time. */
#include "packer/codecs/store.h"
#include "runtime/codecs/image_file.h"
#include "runtime/codecs/png.h"

#include <stdlib.h>

static bool is_compressed_image(byte_cursor bytes) {
    return starts_with(bytes, 0, "\x89PNG") || starts_with(bytes, 0, "\xFF\xD8\xFF") || starts_with(bytes, 0, "GIF8");
}

bool bpki_looks_like_image(byte_cursor bytes) {
    return is_compressed_image(bytes) || starts_with(bytes, 0, "BM");
}

/* stb_image refuses the header of a very large PNG, which would hide the real cause. */
static bool find_size(byte_cursor bytes, uint32_t *width, uint32_t *height) {
    if (!starts_with(bytes, 0, "\x89PNG") || !starts_with(bytes, 12, "IHDR") || bytes.left < 24) {
        return bpki_image_file_size(bytes, width, height);
    }
    *width = *height = 0;
    for (size_t i = 0; i < 4; i++) {
        *width = *width << 8 | bytes.at[16 + i];
        *height = *height << 8 | bytes.at[20 + i];
    }
    return true;
}

static bpk_result try_decoding(byte_cursor bytes, const file_record *image, bpk_error *error) {
    byte_buffer inflated = {0};
    uint8_t *pixels = bpki_allocate(NULL, (uint64_t)image->width * image->height, 4, error);
    bpk_result result =
        pixels ? bpki_png_inflate(&bytes, image->width, image->height, &inflated, error) : BPK_ERROR_MEMORY;
    if (result == BPK_OK) {
        result = bpki_image_file_decode(bytes, image->width, image->height, pixels, error);
    }
    bpki_buffer_free(&inflated);
    free(pixels);
    return result;
}

bpk_result bpki_encode_image(const encode_job *job) {
    byte_cursor bytes = job->original;
    if (starts_with(bytes, 0, "BM")) {
        return bpki_encode_bmp(job);
    }
    uint32_t width, height;
    if (!find_size(bytes, &width, &height)) {
        return FAIL(job->error, BPK_ERROR_SOURCE, "%s",
                    is_compressed_image(bytes) ? "its header is damaged" : "it is not BMP, PNG, JPEG, GIF or TGA");
    }
    bpk_result result = bpki_start_image(job->file, CODEC_IMAGE_FILE, width, height, bytes.left, job->error);
    if (result == BPK_OK && !job->is_draft) {
        result = try_decoding(bytes, &job->file->record, job->error);
    }
    if (result == BPK_OK) {
        bpki_add_media(job->file, bytes, is_compressed_image(bytes) ? LEVEL_STORE : job_level(job));
    }
    return result == BPK_ERROR_CORRUPT ? BPK_ERROR_SOURCE : result;
}
