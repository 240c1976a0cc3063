/* Images that stb_image reads as they are. They are decoded once here, so that a broken one is known at pack time. */
#include "packer/media/encode.h"
#include "runtime/media/image_file.h"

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
        uint8_t *pixels = bpki_allocate(NULL, job->file->decoded_size, 1, job->error);
        result = pixels ? bpki_image_file_decode(bytes, width, height, pixels, job->error) : BPK_ERROR_MEMORY;
        free(pixels);
    }
    if (result == BPK_OK) {
        bpki_add_media(job->file, bytes, is_compressed_image(bytes) ? LEVEL_STORE : job_level(job));
    }
    return result == BPK_ERROR_CORRUPT ? BPK_ERROR_SOURCE : result;
}
